export type { ClassPrediction, RegressionPrediction } from "./common/prediction.js";
export type { Scaling } from "./common/scaling.js";

export { naiveBayes, type NaiveBayesModel, type NaiveBayesOptions } from "./bayes/naive-bayes.js";
export { bayesNet, type BayesNet, type BayesNetOptions, type BayesNode } from "./bayes/network.js";
export { type BayesQuery, query } from "./bayes/query.js";
export { randomForest, type RandomForestModel, type RandomForestOptions } from "./forest/forest.js";
export type { DecisionTree } from "./forest/grow.js";
export { type FeatureTests, testFeatures, type TestFeaturesOptions } from "./test-features.js";
export type { Survival } from "./common/follow-up.js";
export { cvGlmnet, type CvGlmnetFit, type CvGlmnetOptions, type PanelRow, type ValidatedRow } from "./net/cv-glmnet.js";
export { glmnet, type GlmnetFit, type NetPath, type PathRow } from "./net/glmnet.js";
export type { PredictGlmnetOptions } from "./net/predict.js";
export type { GlmnetOptions, NetFamily } from "./net/problem.js";
export { neuralNet, type NeuralNetModel, type NeuralNetOptions } from "./neural-net.js";
export { svm, type SvmModel, type SvmOptions, type SvmPrediction } from "./svm/svm.js";
export { factanal, type FactanalModel, type FactanalOptions } from "./latent/factanal.js";
export type { LatentModel } from "./latent/fit.js";
export { lda, type LdaModel, type LdaOptions } from "./latent/lda.js";
export {
  oplsda,
  type OplsdaOptions,
  pls,
  plsda,
  type PlsdaModel,
  type PlsModel,
  type PlsOptions,
} from "./latent/pls.js";
export { simca, type SimcaModel, type SimcaOptions } from "./latent/simca.js";
export {
  type ClassValidation,
  crossValidate,
  type CrossValidation,
  type FormulaValidationOptions,
  type RegressionValidation,
  type SurvivalValidation,
  type Validated,
} from "./validation/cross-validate.js";
export type { Verdict } from "./validation/chance.js";
export type { FoldOptions, ValidationOptions } from "./validation/folds.js";
export type { GroupOptions } from "./validation/groups.js";
export { type TrainedModel, trainModel } from "./validation/train-model.js";
export type { NamedMethod } from "./validation/trainers.js";
export type { Preparation } from "./preparation/preparation.js";
export type { PreparationOptions } from "./preparation/recipe.js";
