export type { Contrasts } from "./design/design.js";
export { modelMatrix, type ModelMatrixOptions } from "./design/model-matrix.js";
export type { Coefficient, CoefficientInterval } from "./fit/coefficients.js";
