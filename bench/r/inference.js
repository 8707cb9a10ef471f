import { counts, labels, normal, series, tied, uniform } from "../growth/inputs.js";
import * as e from "../library.js";

const LONG = [20, 500_000];
const RANKED = [20, 50_000];

const pair = (n) => ({ x: normal(n), y: normal(n, 2) });
const tiedPair = (n) => ({ x: tied(n), y: tied(n, 2) });
const grouped = (n) => ({ x: normal(n), g: labels(n, 5) });
const square = (side, mean) => ({ x: counts(side, side, mean) });
const size = (n) => ({ n });

const P = { key: (test) => test.pValue, rKey: "result$p.value" };
const SIMULATED = { key: (test) => 1 + test.pValue, rKey: "1 + result$p.value", tolerance: 0.06 };
const PAIRS = { key: (test) => e.sum(test.pValues.data, { naRm: true }), rKey: "sum(result$p.value, na.rm = TRUE)" };
const SOLVED = { key: (design) => design.n, rKey: "result$n", tolerance: 1e-4 };
const INTERVAL = { key: (test) => test.confInt[1], rKey: "result$conf.int[2]", tolerance: 0.01 };

const GENES = labels(10_000, 10_000);
const geneSets = (n) => ({
  sets: Object.fromEntries(series(n, (i) => [`s${i}`, e.sample(GENES, { size: 50, rng: e.createRng(i) })])),
});

// prettier-ignore
export const CASES = [
  ["tTest", LONG, pair, ({ x, y }) => e.tTest(x, y), "t.test(x, y)", P],
  ["tTest/paired", LONG, pair, ({ x, y }) => e.tTest(x, y, { paired: true }), "t.test(x, y, paired = TRUE)", P],
  ["varTest", LONG, pair, ({ x, y }) => e.varTest(x, y), "var.test(x, y)", P],
  ["onewayTest", RANKED, grouped, ({ x, g }) => e.onewayTest(x, g), "oneway.test(x ~ g)", P],
  ["bartlettTest", RANKED, grouped, ({ x, g }) => e.bartlettTest(x, g), "bartlett.test(x, g)", P],
  ["leveneTest", RANKED, grouped, ({ x, g }) => e.leveneTest(x, g), "car::leveneTest(x, factor(g))", { ...P, rKey: "result[1, 3]" }],
  ["wilcoxTest", [60, 20_000], pair, ({ x, y }) => e.wilcoxTest(x, y), "wilcox.test(x, y)", P],
  ["wilcoxTest/ties", RANKED, tiedPair, ({ x, y }) => e.wilcoxTest(x, y), "wilcox.test(x, y)", P],
  ["wilcoxTest/exact", [8, 45], pair, ({ x, y }) => e.wilcoxTest(x, y), "wilcox.test(x, y)", P],
  ["wilcoxTest/exact-paired", [8, 45], pair, ({ x, y }) => e.wilcoxTest(x, y, { paired: true }), "wilcox.test(x, y, paired = TRUE)", P],
  ["wilcoxTest/interval", [20, 1000], pair, ({ x, y }) => e.wilcoxTest(x, y, { confInt: true }), "wilcox.test(x, y, conf.int = TRUE)", INTERVAL],
  ["kruskalTest", RANKED, grouped, ({ x, g }) => e.kruskalTest(x, g), "kruskal.test(x, g)", P],
  ["friedmanTest", [10, 1000], (n) => ({ x: { rows: n, cols: 4, data: normal(4 * n) } }), ({ x }) => e.friedmanTest(x), "friedman.test(x)", P],
  ["chisqTest", [2, 200], (n) => square(n, 20), ({ x }) => e.chisqTest(x), "chisq.test(x)", P],
  ["chisqTest/simulated", [2, 10], (n) => square(n, 20), ({ x }) => e.chisqTest(x, { simulatePValue: true }), "chisq.test(x, simulate.p.value = TRUE)", SIMULATED],
  ["fisherTest", [8, 5000], (n) => square(2, n), ({ x }) => e.fisherTest(x), "fisher.test(x)", P],
  ["fisherTest/network", [3, 4], (n) => square(n, 4), ({ x }) => e.fisherTest(x), "fisher.test(x, workspace = 2e6)", P],
  ["fisherTest/simulated", [3, 10], (n) => square(n, 5), ({ x }) => e.fisherTest(x, { simulatePValue: true }), "fisher.test(x, simulate.p.value = TRUE)", SIMULATED],
  ["mcnemarTest", [2, 200], (n) => square(n, 20), ({ x }) => e.mcnemarTest(x), "mcnemar.test(x)", P],
  ["binomTest", [100, 100_000], size, ({ n }) => e.binomTest(0.49 * n, n), "binom.test(0.49 * n, n)", P],
  ["propTest", [2, 20_000], (n) => ({ x: counts(n, 1).data, n: series(n, () => 1000) }), ({ x, n }) => e.propTest(x, n), "prop.test(x, n)", P],
  ["corTest", LONG, pair, ({ x, y }) => e.corTest(x, y), "cor.test(x, y)", P],
  ["corTest/spearman", [8, 50_000], pair, ({ x, y }) => e.corTest(x, y, { method: "spearman" }), "cor.test(x, y, method = 'spearman')", P],
  ["corTest/kendall", [20, 2000], pair, ({ x, y }) => e.corTest(x, y, { method: "kendall" }), "cor.test(x, y, method = 'kendall')", P],
  ["shapiroTest", [20, 5000], pair, ({ x }) => e.shapiroTest(x), "shapiro.test(x)", P],
  ["ksTest", RANKED, pair, ({ x, y }) => e.ksTest(x, y), "ks.test(x, y)", { ...P, tolerance: 1e-4 }],
  ["ksTest/one", RANKED, pair, ({ x }) => e.ksTest(x, (q) => e.pnorm(q)), "ks.test(x, pnorm)", { ...P, tolerance: 1e-4 }],
  ...["holm", "BH", "BY", "bonferroni"].map((method) => [`pAdjust/${method}`, [20, 200_000], (n) => ({ p: uniform(n).map((u) => u ** 4) }), ({ p }) => e.pAdjust(p, { method }), `p.adjust(p, '${method}')`]),
  ["pAdjust/hommel", [20, 1000], (n) => ({ p: uniform(n).map((u) => u ** 4) }), ({ p }) => e.pAdjust(p, { method: "hommel" }), "p.adjust(p, 'hommel')"],
  ["pairwiseTTest", RANKED, grouped, ({ x, g }) => e.pairwiseTTest(x, g), "pairwise.t.test(x, g)", PAIRS],
  ["pairwiseWilcoxTest", [50, 10_000], grouped, ({ x, g }) => e.pairwiseWilcoxTest(x, g), "pairwise.wilcox.test(x, g)", PAIRS],
  ["dunnTest", RANKED, grouped, ({ x, g }) => e.dunnTest(x, g), "FSA::dunnTest(x, factor(g))", { key: (test) => e.sum(e.tidy(test).pAdj), rKey: "sum(result$res$P.adj)" }],
  ["powerTTest", [2, 100], size, ({ n }) => e.powerTTest({ delta: 1 / n, power: 0.9 }), "power.t.test(delta = 1 / n, power = 0.9)", SOLVED],
  ["powerTTest/power", [10, 1000], size, ({ n }) => e.powerTTest({ n, delta: 0.2 }).power, "power.t.test(n, 0.2)$power"],
  ["powerPropTest", [5, 100], size, ({ n }) => e.powerPropTest({ p1: 0.4, p2: 0.4 + 1 / n, power: 0.9 }), "power.prop.test(p1 = 0.4, p2 = 0.4 + 1 / n, power = 0.9)", SOLVED],
  ["powerAnovaTest", [3, 30], size, ({ n }) => e.powerAnovaTest({ groups: n, betweenVar: 1, withinVar: 9, power: 0.9 }), "power.anova.test(n, between.var = 1, within.var = 9, power = 0.9)", SOLVED],
  ["cohensD", LONG, pair, ({ x, y }) => e.cohensD(x, y).estimate, "effectsize::cohens_d(x, y)$Cohens_d"],
  ["bootstrap", [20, 1000], pair, ({ x }) => e.bootstrap(x, (values) => e.mean(values)).stdError, "replicates <- boot::boot(x, function(x, rows) mean(x[rows]), 2000); boot::boot.ci(replicates, type = 'perc'); sd(replicates$t)", { tolerance: 0.1 }],
  ["permutationTest", [20, 500], pair, ({ x, y }) => e.permutationTest(x, y), "coin::oneway_test(c(x, y) ~ gl(2, length(x)), distribution = coin::approximate(9999))", { ...SIMULATED, rKey: "1 + coin::pvalue(result)[1]" }],
  ["enrich", [10, 2000], (n) => ({ ...geneSets(n), universe: GENES, genes: GENES.slice(0, 500) }), ({ genes, sets, universe }) => e.enrich(genes, sets, { universe }).pValue, "rows <- matrix(match(unlist(sets, use.names = FALSE), universe), 50); hits <- colSums(matrix((universe %in% genes)[rows], 50)); phyper(hits - 1, 500, length(universe) - 500, 50, lower.tail = FALSE)"],
  ["gsea", [10, 500], (n) => ({ ...geneSets(n), gene: GENES, score: normal(GENES.length) }), ({ gene, score, sets }) => e.gsea({ gene, score }, sets).score, "fgsea::fgsea(sets, score, nproc = 1)$ES", { setup: "sets <- as.list(sets); names(score) <- gene" }],
];

export const UNRACED = {
  "R has no such function": ["oddsRatio", "posteriorBeta", "posteriorGamma", "posteriorNormal"],
  "its draws cost what the user's density does, and R's samplers make other ones": ["mcmc"],
  "it only picks one of the tests above": ["testColumns"],
};
