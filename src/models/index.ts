export * from "./public.js";

// For `predict`.
export { predictGlm } from "./generalized/methods/inference.js";
export { predictMultinom } from "./generalized/multinomial/methods.js";
export { predictLm } from "./linear/methods.js";
export { predictLmer } from "./mixed/methods.js";
export { predictNls } from "./nonlinear/methods.js";

// For callers that await long work.
export { differentialExpressionSteps } from "./expression/differential-expression.js";
