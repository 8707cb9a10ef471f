import {
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  type ModelData,
  type ProgressListener,
  readOptions,
  type Rules,
} from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import { fCdf } from "../../distributions/index.js";
import { euclideanLength } from "../../linalg/index.js";
import { designColumns } from "../design/design.js";
import { type Model, numericResponse, readModel } from "../design/model.js";
import { ALIAS_TOLERANCE } from "../fit/aliasing.js";
import { aliasWarnings, type Coefficient, coefficientTable } from "../fit/coefficients.js";
import { exactnessWarnings, type GaussianSummary, summarizeResiduals, weighted } from "../fit/gaussian.js";
import { leastSquares, type LeastSquares, type Triangle } from "../fit/least-squares.js";
import { FIT_OPTIONS, type FitOptions } from "../fit/options.js";
import { linearPredictor, standardErrors } from "../fit/triangle.js";
import { joinResponses, type MlmFit, splitResponses } from "./responses.js";

export interface LmOptions extends FitOptions {
  /**
   * A column is aliased if those before it leave less than this share of its length. Lower it to keep nearly collinear
   * columns, such as high powers, at the cost of their digits. By default 1e-7, and then a column that only lies far
   * from zero, such as a time in Unix seconds, is kept.
   */
  tol?: number;
}

/** What `lm` and `aov` both give. */
export interface LinearModel extends GaussianSummary, Diagnosed {
  coefficients: Coefficient[];
  /** The share of the variance that is explained: about the mean or, without an intercept, about 0. */
  rSquared: number;
  adjRSquared: number;
  /** The test of all terms but the intercept, where there are any. */
  fTest?: { statistic: number; df: [number, number]; pValue: number };
  /** One for each complete row. */
  fitted: Float64Array;
  /** The observed less the fitted values, without weights. */
  residuals: Float64Array;
  /** @internal */
  model: Model;
  /** @internal */
  triangle: Triangle & { effects: Float64Array; tolerance: number };
}

export interface LmFit extends LinearModel {
  kind: "lm";
}

/** What `lm` gives for a formula. One that is not known until it runs is typed as having one response. */
export type LmResult<Formula extends string> = Formula extends `cbind(${string},${string}~${string}` ? MlmFit : LmFit;

export const LM_OPTIONS = {
  ...FIT_OPTIONS,
  tol: is.number({ min: 1e-15, below: 1 }).or(ALIAS_TOLERANCE),
} satisfies Rules<LmOptions>;

/** A response less the offset and, where an intercept takes it up, less its mean, which would swamp small effects. */
export function shiftResponse({ design, frame }: Model, y: Float64Array): { shifted: Float64Array; shift: number } {
  const { offset } = frame;
  const shifted = offset ? y.map((value, row) => value - offset[row]) : y.slice();
  const counted = frame.weights ? shifted.filter((_, row) => frame.weights?.[row]) : shifted;
  const shift = design.intercept ? meanOf(counted) : 0;
  for (let row = 0; row < shifted.length; row++) shifted[row] -= shift;
  return { shifted, shift };
}

function explainedShare(
  explained: Float64Array,
  residualLength: number,
  { sigma, dfResidual }: GaussianSummary,
): Pick<LinearModel, "rSquared" | "adjRSquared" | "fTest"> {
  const df = explained.length;
  if (df === 0) return { rSquared: 0, adjRSquared: 0 };
  const length = euclideanLength(explained);
  const total = Math.hypot(length, residualLength);
  const statistic = (length / sigma) ** 2 / df;
  return {
    rSquared: (length / total) ** 2,
    adjRSquared: 1 - (sigma / total) ** 2 * (df + dfResidual),
    fTest: { statistic, df: [df, dfResidual], pValue: fCdf(statistic, df, dfResidual, false) },
  };
}

/** Fits models that differ only in their responses, from one factorisation. */
function fitLinearModels(
  caller: string,
  models: Model[],
  tolerance: number,
  onProgress?: ProgressListener,
): LinearModel[] {
  const [{ design, frame }] = models;
  const responses = models.map((model) => {
    const y = numericResponse(caller, model);
    return { y, ...shiftResponse(model, y) };
  });
  const columns = designColumns(caller, design, frame);
  const shifted = responses.map((response) => response.shifted);
  const solution = leastSquares(caller, columns, shifted, { weights: frame.weights, tolerance, onProgress });
  return models.map((model, k) => summarizeResponse(caller, model, responses[k], { columns, solution, tolerance }, k));
}

export function fitLinearModel(
  caller: string,
  model: Model,
  tolerance: number,
  onProgress?: ProgressListener,
): LinearModel {
  return fitLinearModels(caller, [model], tolerance, onProgress)[0];
}

/** The fit of the response at `place` in the solution. Its shifted values become the residuals. */
function summarizeResponse(
  caller: string,
  model: Model,
  { y, shifted, shift }: { y: Float64Array; shifted: Float64Array; shift: number },
  { columns, solution, tolerance }: { columns: Float64Array[]; solution: LeastSquares; tolerance: number },
  place: number,
): LinearModel {
  const { design, frame } = model;
  const { rows, weights } = frame;
  const { kept, reduced, inverse } = solution;
  const [estimates, effects] = [solution.coefficients[place], solution.effects[place]];
  const stray = kept.findLast((column) => !Number.isFinite(estimates[column]));
  if (stray !== undefined) {
    const message = `the coefficient of ${design.columnNames[stray]} is too large for floating point.`;
    throw new EigengeneError("non-finite", caller, `${message} Bring the variables to like scales.`);
  }

  const fitted = linearPredictor(columns, estimates, { rows });
  const residuals = shifted;
  for (let row = 0; row < rows; row++) {
    residuals[row] -= fitted[row];
    fitted[row] = y[row] - residuals[row];
  }
  if (design.intercept) estimates[0] += shift;

  const residualLength = euclideanLength(solution.remainders[place]);
  const summary = summarizeResiduals(frame, kept.length, residualLength);
  const errors = standardErrors(solution, summary.sigma);
  const coefficients = coefficientTable(design.columnNames, estimates, errors, summary.dfResidual);
  return {
    coefficients,
    ...summary,
    ...explainedShare(effects.subarray(Number(design.intercept)), residualLength, summary),
    fitted,
    residuals,
    ...diagnosed([
      ...model.diagnostics,
      ...aliasWarnings(coefficients),
      ...exactnessWarnings(summary, euclideanLength(weighted(y, weights))),
    ]),
    model,
    triangle: { kept, reduced, inverse, effects, tolerance },
  };
}

/**
 * Fits a linear model by least squares, like R's `lm` with its `summary`. `cbind(a, b) ~ x` fits several responses from
 * one factorisation, and gives an `MlmFit`.
 *
 * Incomplete rows are left out and counted in `omitted`. A column that earlier ones determine is aliased: its
 * coefficient is `NaN`, a warning names it, and degrees of freedom follow the rank. It also warns of a perfect fit, and
 * throws if the response is neither numbers nor booleans.
 *
 * @example
 * lm("y ~ dose + sex", { y: [3, 5, 4, 9, 7, 12], dose: [1, 2, 3, 1, 2, 3], sex: ["f", "f", "f", "m", "m", "m"] }).coefficients
 */
export function lm<Formula extends string>(formula: Formula, data: ModelData, options?: LmOptions): LmResult<Formula>;
export function lm(formula: string, data: ModelData, options?: LmOptions): LmFit | MlmFit {
  const { weights, contrasts, tol, onProgress } = readOptions("lm", options, LM_OPTIONS);
  const model = readModel("lm", formula, data, { weights, contrasts });
  const several = splitResponses(model);
  const models = several.size > 0 ? [...several.values()] : [model];
  const fits = fitLinearModels("lm", models, tol, onProgress).map((fit): LmFit => ({ kind: "lm", ...fit }));
  return several.size > 0 ? joinResponses([...several.keys()], fits) : fits[0];
}
