import { clouds, labels, normal, series } from "../growth/inputs.js";
import * as e from "../library.js";

const LONG = [60, 20_000];
const WIDE = [20, 3000];

const classified = (n) => ({ x: clouds(n, 10, 3), y: labels(n, 3) });
const wide = (n) => ({ x: clouds(60, n), y: labels(60, 2) });
const measured = (n) => ({ x: clouds(n, 10, 3), y: normal(n, 5).map((noise, row) => noise / 2 + (row % 3)) });

/** Three levels of each of `n` variables, each of which follows the one before it. */
function chain(n) {
  const values = new Float64Array(1000);
  const next = (j) =>
    Array.from(
      normal(1000, j + 1),
      (noise, row) => `l${Math.sign(Math.round((values[row] = 0.7 * values[row] + noise)))}`,
    );
  return { d: Object.fromEntries(series(n, (j) => [`v${j}`, next(j)])) };
}

const CLASSES = "y <- factor(y)";
const accuracy = ({ classes }, { y }) => classes.filter((label, row) => label === y[row]).length / y.length;
const ACCURACY = {
  key: (fit, inputs) => accuracy(e.predict(fit, inputs.x), inputs),
  rKey: "mean(predict(result, x) == y)",
  setup: CLASSES,
  tolerance: 0.05,
};
const predicting = (name, fit) => ({
  prepare: ({ x, y }) => ({ fit: e[name](x, y) }),
  setup: `${CLASSES}; fit <- ${fit}`,
  key: accuracy,
  rKey: "mean(result == y)",
  tolerance: 0.05,
});
const COEFFICIENTS = { key: (fit) => e.sum(fit.r2X), rKey: "sum(cumsum(pls::explvar(result))) / 100" };

// svm always fits its probabilities, by five more machines, so R's is asked for them too.
// prettier-ignore
export const CASES = [
  ["lda", LONG, classified, ({ x, y }) => e.lda(x, y).svd, "MASS::lda(x, y)$svd", { setup: CLASSES }],
  ["naiveBayes", LONG, classified, ({ x, y }) => e.naiveBayes(x, y), "e1071::naiveBayes(x, y)", ACCURACY],
  ["svm", [60, 2000], classified, ({ x, y }) => e.svm(x, y), "e1071::svm(x, y, probability = TRUE)", ACCURACY],
  ["svm/linear", [60, 2000], classified, ({ x, y }) => e.svm(x, y, { kernel: "linear" }), "e1071::svm(x, y, kernel = 'linear', probability = TRUE)", ACCURACY],
  ["svm/columns", WIDE, wide, ({ x, y }) => e.svm(x, y), "e1071::svm(x, y, probability = TRUE)", ACCURACY],
  ["randomForest", [60, 1000], classified, ({ x, y }) => e.randomForest(x, y), "randomForest::randomForest(x, y)", ACCURACY],
  ["randomForest/columns", WIDE, wide, ({ x, y }) => e.randomForest(x, y), "randomForest::randomForest(x, y)", ACCURACY],
  ["randomForest/regression", [60, 500], measured, ({ x, y }) => e.randomForest(x, y).oobError, "randomForest::randomForest(x, y)$mse[500]", { tolerance: 0.1 }],
  ["neuralNet", [60, 2000], classified, ({ x, y }) => e.neuralNet(x, y, { hidden: 5, decay: 0.1, maxIter: 100 }), "nnet::nnet(scale(x), nnet::class.ind(y), size = 5, decay = 0.1, softmax = TRUE)", { ...ACCURACY, rKey: "mean(predict(result, scale(x), 'class') == y)", tolerance: 0.1 }],
  ["predict/lda", LONG, classified, ({ fit, x }) => e.predict(fit, x), "predict(fit, x)$class", predicting("lda", "MASS::lda(x, y)")],
  ["predict/naiveBayes", [60, 1000], classified, ({ fit, x }) => e.predict(fit, x), "predict(fit, x)", predicting("naiveBayes", "e1071::naiveBayes(x, y)")],
  ["predict/svm", [60, 2000], classified, ({ fit, x }) => e.predict(fit, x), "predict(fit, x)", predicting("svm", "e1071::svm(x, y)")],
  ["predict/randomForest", [60, 1000], classified, ({ fit, x }) => e.predict(fit, x), "predict(fit, x)", predicting("randomForest", "randomForest::randomForest(x, y)")],
  ["pls", LONG, measured, ({ x, y }) => e.pls(x, y, { folds: 7 }), "pls::plsr(y ~ x, 2, scale = TRUE, validation = 'CV', segments = 7)", COEFFICIENTS],
  ["plsda", WIDE, wide, ({ x, y }) => e.plsda(x, y, { folds: 7 }), "pls::plsr(y ~ x, 2, scale = TRUE, validation = 'CV', segments = 7)", { ...COEFFICIENTS, setup: "y <- as.numeric(factor(y))" }],
  ["glmnet", LONG, measured, ({ x, y }) => e.glmnet(x, y).table[20].devianceExplained, "glmnet::glmnet(x, y)$dev.ratio[21]", { tolerance: 1e-3 }],
  ["glmnet/columns", WIDE, wide, ({ x, y }) => e.glmnet(x, y).table[20].devianceExplained, "glmnet::glmnet(x, y, 'binomial')$dev.ratio[21]", { setup: CLASSES, tolerance: 1e-3 }],
  ["cvGlmnet", LONG, measured, ({ x, y }) => e.cvGlmnet(x, y).table[20].error, "glmnet::cv.glmnet(x, y)$cvm[21]", { tolerance: 0.2 }],
  ["factanal", [8, 60], (n) => ({ x: clouds(500, n, 4) }), ({ x }) => e.factanal(x, { factors: 2 }).uniquenesses, "factanal(x, 2, scores = 'regression')$uniquenesses", { tolerance: 1e-3 }],
  ["crossValidate", [60, 5000], classified, ({ x, y }) => e.crossValidate("lda", x, y, { folds: 10 }).accuracy, "caret::train(x, y, 'lda', trControl = caret::trainControl('cv', 10))$results$Accuracy", { setup: CLASSES, tolerance: 0.15 }],
  ["bayesNet", [5, 60], chain, ({ d }) => e.bayesNet(d).edges.from.length, "fit <- bnlearn::bn.fit(bnlearn::hc(d), d); bnlearn::narcs(fit)", { setup: "d[] <- lapply(d, factor)", tolerance: 0.05 }],
];

export const UNRACED = {
  "R has no such function": ["oplsda", "simca", "testFeatures"],
  "R's is an estimate by sampling": ["query"],
  "it only calls one of the models above": ["trainModel"],
};
