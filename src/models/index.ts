export * from "./public.js";

// For the tables of kinds.
export type { AnyFit, Entries, FitKind, Fits, KindWith, WithShared } from "./kinds.js";
export type { Comparisons } from "./methods.js";
export { type IntervalPrediction, predictFit, type PredictorOf } from "./fit/prediction.js";
export { predictMultinom } from "./generalized/multinomial/methods.js";
export { predictMlm } from "./linear/responses.js";
export { predictLmer } from "./mixed/methods.js";

// For callers that write formulas.
export { type FactorOfFit, factorsOf } from "./contrasts/grid.js";
export { spellName } from "./formula/expression.js";
export { bareColumns } from "./formula/slopes.js";

// For plots of a fit over its data.
export { valuesOf } from "./design/frame.js";
export { type Categorical, numbersOf } from "./design/values.js";
export { requireIntact } from "./fit/intact.js";
export { namesIn } from "./formula/expression.js";
export { readOutcomes } from "./generalized/response.js";
export { chooseScale } from "./expression/scale.js";
export { EXPRESSION_METHODS } from "./expression/options.js";

// For cross-validation, which fits a model again to some of its rows.
export { designColumns } from "./design/design.js";
export { type Model, readModel, responseOf } from "./design/model.js";

// For studies of cells, which test the sums of each sample.
export { differentialExpressionSteps } from "./expression/differential-expression.js";
export { type Question, QUESTION_OPTIONS, type QuestionOptions, readQuestion } from "./expression/question.js";
export { parseFormula } from "./formula/parse.js";
