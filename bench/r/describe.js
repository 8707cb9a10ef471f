import { clouds, columns, counts, gapped, labels, normal, shuffledLabels, tied } from "../growth/inputs.js";
import * as e from "../library.js";

const LONG = [20, 1e6];
const SORTED = [20, 200_000];
const ROWS = [10, 20_000];

const one = (n) => ({ x: normal(n) });
const rounded = (n) => ({ x: tied(n) });
const pair = (n) => ({ x: normal(n), y: normal(n, 2) });
const grid = (n) => ({ x: clouds(n, Math.min(n / 2, 50)) });
const genes = (n) => ({ x: counts(12, n) });
const classes = (n) => ({ a: shuffledLabels(n, 8), b: labels(n, 3) });
const SQUARES = { key: (result) => e.norm(result.data ?? result), rKey: "sqrt(sum(as.numeric(result)^2))" };
const IN_COLUMNS = { setup: "x <- t(x)" };

// prettier-ignore
export const CASES = [
  ["sum", LONG, one, ({ x }) => e.sum(x), "sum(x)"],
  ["mean", LONG, one, ({ x }) => e.mean(x), "mean(x)"],
  ["mean/array", LONG, (n) => ({ x: Array.from(normal(n)) }), ({ x }) => e.mean(x), "mean(x)"],
  ["mean/trim", SORTED, one, ({ x }) => e.mean(x, { trim: 0.1 }), "mean(x, trim = 0.1)"],
  ["variance", LONG, one, ({ x }) => e.variance(x), "var(x)"],
  ["sd", LONG, one, ({ x }) => e.sd(x), "sd(x)"],
  ["median", SORTED, one, ({ x }) => e.median(x), "median(x)"],
  ["mad", SORTED, one, ({ x }) => e.mad(x), "mad(x)"],
  ["iqr", SORTED, one, ({ x }) => e.iqr(x), "IQR(x)"],
  ["quantile", SORTED, one, ({ x }) => e.quantile(x), "quantile(x)"],
  ["describe", SORTED, one, ({ x }) => e.describe(x), "c(summary(x), sd = sd(x))", { key: ({ q1, sd }) => q1 * sd, rKey: "result[2] * result[7]" }],
  ["rank", SORTED, one, ({ x }) => e.rank(x), "rank(x)", SQUARES],
  ["rank/ties", SORTED, rounded, ({ x }) => e.rank(x), "rank(x)", SQUARES],
  ["ecdf", SORTED, pair, ({ x, y }) => e.ecdf(x, y), "ecdf(x)(y)"],
  ["histogram", LONG, one, ({ x }) => e.histogram(x).counts, "hist(x, plot = FALSE)$counts", SQUARES],
  ["density", LONG, one, ({ x }) => e.density(x).y, "density(x)$y", { tolerance: 0.01 }],
  ["factor", SORTED, classes, ({ a }) => e.factor(a).codes, "factor(a)", { rKey: "sum(as.integer(result) - 1)" }],
  ["factor/levels", [20, 20_000], (n) => ({ a: shuffledLabels(n, n) }), ({ a }) => e.factor(a).levels.length, "nlevels(factor(a))"],
  ["table", SORTED, classes, ({ a, b }) => e.table(a, b), "table(a, b)", SQUARES],
  ["table/numbers", SORTED, rounded, ({ x }) => e.table(x), "table(x)", { ...SQUARES, setup: "x <- as.integer(x)" }],
  ...["rowSums", "colSums", "rowMeans", "colMeans"].map((name) => [name, ROWS, grid, ({ x }) => e[name](x), `${name}(x)`]),
  ...["rowVars", "colVars"].map((name) => [name, ROWS, grid, ({ x }) => e[name](x), `${name}(x)`, { setup: `${name} <- matrixStats::${name}` }]),
  ["scale", ROWS, grid, ({ x }) => e.scale(x), "scale(x)"],
  ["cov", ROWS, grid, ({ x }) => e.cov(x), "cov(x)"],
  ["cor", ROWS, grid, ({ x }) => e.cor(x), "cor(x)"],
  ["cor/vectors", LONG, pair, ({ x, y }) => e.cor(x, y), "cor(x, y)"],
  ["cor/pairwise", [10, 5000], (n) => ({ x: gapped(grid(n).x) }), ({ x }) => e.cor(x, { use: "pairwise.complete.obs" }), "cor(x, use = 'pairwise.complete.obs')"],
  ["cor/spearman", [10, 5000], grid, ({ x }) => e.cor(x, { method: "spearman" }), "cor(x, method = 'spearman')"],
  ["cor/kendall", [20, 2000], pair, ({ x, y }) => e.cor(x, y, { method: "kendall" }), "cor(x, y, method = 'kendall')"],
  ["normalize", ROWS, genes, ({ x }) => e.normalize(x), "x / rowSums(x)", SQUARES],
  ["normalize/quantile", ROWS, genes, ({ x }) => e.normalize(x, { method: "quantile" }), "limma::normalizeQuantiles(x)", IN_COLUMNS],
  ["logCpm", ROWS, genes, ({ x }) => e.logCpm(x), "edgeR::cpm(x, log = TRUE)", IN_COLUMNS],
  ["logCpm/TMM", ROWS, genes, ({ x }) => e.logCpm(x, { normalize: "TMM" }), "edgeR::cpm(x, colSums(x) * edgeR::calcNormFactors(x), log = TRUE)", { ...IN_COLUMNS, tolerance: 1e-3 }],
  ["mostVariable", ROWS, genes, ({ x }) => e.mostVariable(x, 5), "x[, order(-matrixStats::colVars(x))[1:5]]"],
  ["describeColumns", ROWS, (n) => ({ data: columns(n, 5) }), ({ data }) => e.describeColumns(data), "lapply(data, function(x) c(summary(x), sd(x)))", { key: (result) => e.tidy(result).sd[0], rKey: "result$x0[7]" }],
  ["matchRows", ROWS, (n) => ({ data: { id: labels(n, n), x: normal(n) }, ids: labels(n, n).reverse() }), ({ data, ids }) => e.matchRows(data, ids).x, "data[match(ids, data$id), ]$x"],
];

export const UNRACED = {
  "R has no such function": ["modes", "impute", "imputeMeans"],
  "it computes nothing": ["EigengeneError", "explain", "engineInfo", "init", "spellName"],
};
