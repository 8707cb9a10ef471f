export * from "./public.js";

// For the tables of kinds.
export type { AnyFit, Entries, FitKind, Fits, KindWith, WithShared } from "./kinds.js";
export type { Comparisons } from "./methods.js";
export { type IntervalPrediction, predictFit, type PredictorOf } from "./fit/prediction.js";
export { predictMultinom } from "./generalized/multinomial/methods.js";
export { predictMlm } from "./linear/responses.js";
export { predictDoses } from "./nonlinear/dose-methods.js";
export { predictGlmer, predictLmer } from "./mixed/methods.js";

// For callers that write formulas.
export { type FactorOfFit, factorsOf } from "./contrasts/grid.js";
export { spellName } from "./formula/expression.js";
export { groupsOf } from "./design/groupings.js";
export { bareColumns, columnsIn } from "./formula/slopes.js";

// For the analysis of variance of the command and the workbench.
export { usualType } from "./variance/types.js";

// For plots of a fit over its data.
export { valuesOf } from "./design/frame.js";
export { type Categorical, numbersOf } from "./design/values.js";
export { requireIntact } from "./fit/intact.js";
export { namesReadBy } from "./formula/expression.js";
export { readOutcomes } from "./generalized/response.js";
export { chooseScale } from "./expression/scale.js";
export { EXPRESSION_METHODS } from "./expression/options.js";

// For cross-validation, which fits a model again to some of its rows.
export { designColumns } from "./design/design.js";
export { type Model, numericResponse, readModel, responseOf } from "./design/model.js";

// For studies of cells, which test the sums of each sample.
export { differentialExpressionSteps } from "./expression/differential-expression.js";
export type { QuestionOptions } from "./expression/options.js";
export { type Question, QUESTION_OPTIONS, readQuestion } from "./expression/question.js";
export { parseFormula } from "./formula/parse.js";

// For the lasso, which has Cox's likelihood and the families of a GLM.
export { requireTimes } from "./design/follow-up.js";
export { readStatus } from "./design/status.js";
export { readWeights } from "./design/frame.js";
export { readColumn } from "./design/values.js";
export { invertLink, LINK_CODES, LINKS, VARIANCE_CODES } from "./generalized/irls/families.js";
export { followUpOf, requireEvents } from "./survival/cohort.js";
export { concordanceOf } from "./survival/concordance.js";
export { logRankScores } from "./survival/product-limit.js";
export { riskSetsOf, uploadRiskSets, withoutRounding } from "./survival/risk-sets.js";
export { symbolColumn } from "./expression/annotations.js";
