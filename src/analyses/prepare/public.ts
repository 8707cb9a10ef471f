// What `eigengene/io` offers of this folder. It has a list of its own, so that reading a file loads no analysis.
export { type Annotated, type Prepared, usualGroups } from "./annotated.js";
export { type Arrangement, arrangeRows, stackColumns, withColumns } from "./arrange.js";
export { type ClassOptions, prepareClasses, type PreparedClasses } from "./classes.js";
export { type ExpressionOptions, type PreparedExpression, prepareExpression } from "./expression.js";
export { type ObservationOptions, type Observations, prepareObservations } from "./observations.js";
export { type OutcomeOptions, type PreparedOutcome, prepareOutcome } from "./outcome.js";
export { type PreparedRanks, prepareRanks, type PrepareRanksOptions } from "./ranks.js";
export { withBaselines, withoutSamples, withSamples } from "./samples.js";
