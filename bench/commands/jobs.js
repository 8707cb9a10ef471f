// A job for each table command: its name, the files and their two sizes, what follows `data.csv` in our command, and R's
// code. That has the table as `data`, and ends with the table to write. The two answers must have as many rows and, where
// the methods are the same and draw no random numbers, agree in the column `key`.
import { counts, measurements, observations, ranking } from "./tables.js";

const ROWS = [100, 200_000];
const PREDICTORS = "x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + feed";
const MATRIX = "x <- as.matrix(data[-(1:2)]); rownames(x) <- data$sample";
const COEFFICIENTS = "s <- summary(fit); print(s); data.frame(estimate = coef(s)[, 1], coef(s)[, -1])";

export const JOBS = [
  {
    name: "describe",
    files: observations,
    sizes: ROWS,
    ours: [],
    r: `one <- function(x) if (is.numeric(x)) c(quantile(x), mean(x), sd(x)) else c(rep(NA, 6), length(table(x)))
      s <- t(sapply(data, one)); print(s); data.frame(s, median = s[, 3])`,
    key: "median",
  },
  {
    name: "test",
    files: observations,
    sizes: ROWS,
    ours: ["y", "feed", "--method", "kruskal"],
    r: "test <- kruskal.test(y ~ feed, data); print(test); data.frame(statistic = test$statistic, p = test$p.value)",
    key: "statistic",
  },
  {
    name: "lm",
    files: observations,
    sizes: ROWS,
    ours: [`y ~ ${PREDICTORS}`],
    r: `fit <- lm(y ~ ${PREDICTORS}, data); ${COEFFICIENTS}`,
    key: "estimate",
  },
  {
    name: "glm",
    files: observations,
    sizes: ROWS,
    ours: [`ill ~ ${PREDICTORS}`, "--family", "binomial"],
    r: `fit <- glm(ill ~ ${PREDICTORS}, binomial, data); ${COEFFICIENTS}`,
    key: "estimate",
  },
  {
    name: "anova",
    files: observations,
    sizes: ROWS,
    ours: ["y ~ feed", "--tukey"],
    r: "fit <- aov(y ~ feed, data); print(summary(fit)); as.data.frame(TukeyHSD(fit)$feed)",
    key: "diff",
  },
  {
    name: "roc",
    files: observations,
    sizes: ROWS,
    ours: ["ill", "y"],
    r: `curve <- pROC::roc(data$ill, data$y, ci = TRUE, quiet = TRUE); print(curve)
      data.frame(threshold = curve$thresholds, sensitivity = curve$sensitivities, curve$specificities)`,
    key: "sensitivity",
  },
  {
    name: "pca",
    files: measurements(30),
    sizes: [100, 60_000],
    ours: ["--scale"],
    r: `${MATRIX}; fit <- prcomp(x, scale. = TRUE, rank. = 10); print(summary(fit)); data.frame(data[1:2], fit$x)`,
    key: "PC1",
  },
  {
    name: "cluster",
    files: measurements(30),
    sizes: [100, 5000],
    ours: ["--unscaled", "--k", "4"],
    r: `${MATRIX}; tree <- hclust(dist(x)); data.frame(data[1:2], cluster = cutree(tree, 4) - 1, order(tree$order))`,
    key: "cluster",
  },
  {
    name: "tsne",
    files: measurements(30),
    sizes: [100, 5000],
    ours: ["--max-iter", "1000"],
    r: `${MATRIX}; data.frame(data[1:2], Rtsne::Rtsne(x, max_iter = 1000, num_threads = 0)$Y)`,
  },
  {
    name: "de",
    files: counts,
    sizes: [500, 20_000],
    ours: ["~ arm", "--samples", "samples.csv"],
    r: `design <- model.matrix(~ arm, read.csv("samples.csv"))
      y <- edgeR::calcNormFactors(edgeR::DGEList(as.matrix(data[-1]), genes = data[1]))
      test <- edgeR::glmQLFTest(edgeR::glmQLFit(edgeR::estimateDisp(y, design), design))
      edgeR::topTags(test, Inf, sort.by = "none")$table`,
  },
  {
    name: "enrich",
    files: ranking,
    sizes: [1000, 20_000],
    ours: ["--gene-sets", "sets.gmt"],
    r: 'fgsea::fgsea(fgsea::gmtPathways("sets.gmt"), setNames(data$statistic, data$gene))[, 1:7]',
  },
  {
    name: "features",
    files: (folder, cols) => measurements(cols)(folder, 120),
    sizes: [30, 5000],
    ours: ["--class", "arm", "--positive", "treated"],
    r: `isCase <- data$arm == "treated"
      tests <- lapply(data[-(1:2)], function(x) wilcox.test(x[isCase], x[!isCase]))
      p <- sapply(tests, getElement, "p.value")
      data.frame(statistic = sapply(tests, getElement, "statistic"), p, p.adjust(p, "BH"))`,
    key: "statistic",
  },
  {
    name: "classify",
    files: measurements(30),
    sizes: [100, 20_000],
    ours: ["--class", "arm", "--method", "lda", "--folds", "5", "--permutations", "0"],
    r: `${MATRIX}; fold <- sample(rep_len(1:5, nrow(x))); print(MASS::lda(x, data$arm))
      held <- function(k) predict(MASS::lda(x[fold != k, ], data$arm[fold != k]), x[fold == k, ])[1:2]
      do.call(rbind, lapply(1:5, function(k) data.frame(held(k))))`,
  },
];
