// The models that learn from `(x, y, options)`, for `predict` and `crossValidate`.
import { naiveBayes, predictNaiveBayes } from "./bayes/naive-bayes.js";
import { predictRandomForest, randomForest } from "./forest/forest.js";
import { predictFactanal } from "./latent/factanal.js";
import { lda, predictLda } from "./latent/lda.js";
import { oplsda, pls, plsda, predictPls, predictPlsda } from "./latent/pls.js";
import { predictSimca, simca } from "./latent/simca.js";
import { cvGlmnet, type CvGlmnetFit } from "./net/cv-glmnet.js";
import { predictNet } from "./net/predict.js";
import { neuralNet, predictNeuralNet } from "./neural-net.js";
import { predictSvm, svm } from "./svm/svm.js";

/** A shrunken probability of a rare class would seldom pass one half, so the classes weigh equally. */
function lasso(...[x, y, options]: Parameters<typeof cvGlmnet>): CvGlmnetFit {
  // A fold of a regression stays one, also where its responses happen to be 0 and 1.
  const family = options?.family ?? (y instanceof Float64Array ? "gaussian" : undefined);
  return cvGlmnet(x, y, { balance: true, ...options, family });
}

/** The function that fits each model, by the name that `crossValidate` takes. */
export const REGRESSIONS = { pls, randomForest, neuralNet, lasso };
export const CLASSIFIERS = { plsda, oplsda, lda, simca, naiveBayes, svm, randomForest, neuralNet, lasso };

/** The function for each `kind` of model. Each takes `(model, x)`. */
export const LEARNT_PREDICTORS = {
  naiveBayes: predictNaiveBayes,
  svm: predictSvm,
  randomForest: predictRandomForest,
  neuralNet: predictNeuralNet,
  pls: predictPls,
  plsda: predictPlsda,
  oplsda: predictPlsda,
  lda: predictLda,
  simca: predictSimca,
  factanal: predictFactanal,
  glmnet: predictNet,
  cvGlmnet: predictNet,
};
