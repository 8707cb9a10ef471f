import {
  countOf,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  fact,
  findNonFinite,
  is,
  type ModelData,
  type Numbers,
  readOptions,
  type Rules,
  say,
  set,
  warning,
  type Words,
} from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { confLevelRule } from "../../inference/index.js";
import { euclideanLength } from "../../linalg/index.js";
import { readWeights } from "../design/frame.js";
import { restoreRows } from "../design/new-data.js";
import { invertLink, type Link } from "../generalized/irls/families.js";
import { criticalValue } from "./coefficients.js";
import { type DesignAt, type Fit, readFit } from "./contract.js";
import { spreadOverColumns, type Triangle } from "./least-squares.js";
import { times } from "./matrices.js";
import { linearPredictor, unscaledVariances } from "./triangle.js";

/**
 * What `predict` gives for a model: a value for each row of the data, with `NaN` for an incomplete one. With
 * `undefined` for the data, the rows are those of the fit. A warning counts the predictions that aliasing leaves
 * undetermined.
 */
export interface Prediction extends Diagnosed {
  kind: "prediction";
  fit: Float64Array;
  /** The standard error of `fit`. */
  se: Float64Array;
  /** The lower limit, where an `interval` was asked for. */
  lower?: Float64Array;
  /** The upper limit, where an `interval` was asked for. */
  upper?: Float64Array;
}

/** A prediction for which an `interval` was asked. */
export type IntervalPrediction = Prediction & Required<Pick<Prediction, "lower" | "upper">>;

/** A fit with one predictor for each row. */
type Predictable = Fit & { triangle: Triangle };

/** For `predict` of `glm`, `glmNb`, `firth` and `coxph`. */
export interface PredictGlmOptions {
  /**
   * `"link"`, the default, is the scale of the linear predictor. `"response"` is that of the mean or, for `coxph`, of
   * the relative hazard. Without a link the two are the same.
   */
  type?: "link" | "response";
  /** `"confidence"` adds limits for the mean, which are symmetric on the scale of the link. By default `"none"`. */
  interval?: "none" | "confidence";
  /** The confidence level of the `interval`. By default 0.95. */
  level?: number;
}

/** For `predict` of `lm`, `aov`, `nls` and `doseResponse`. */
export interface PredictLmOptions extends Omit<PredictGlmOptions, "interval"> {
  /**
   * `"confidence"` adds limits for the mean, and `"prediction"` the wider ones for one new observation. By default
   * `"none"`.
   */
  interval?: "none" | "confidence" | "prediction";
  /** For a prediction interval, the weight of each new observation. By default 1, or without new data the fit's. */
  weights?: Numbers;
}

/** `predictFit` for one type of fit. Only one with normal errors takes the options for a new observation. */
export type PredictorOf<Own extends Fit> = (
  fit: Own,
  data?: ModelData,
  options?: Own extends { sigma: number } ? PredictLmOptions : PredictGlmOptions,
) => Prediction;

const PREDICT_OPTIONS = {
  type: is.oneOf("link", "response").or("link"),
  interval: is.oneOf("none", "confidence").or("none"),
  level: confLevelRule(),
} satisfies Rules<PredictGlmOptions>;

/** Only where the errors are normal is there an interval for a new observation. */
const NORMAL_OPTIONS = {
  ...PREDICT_OPTIONS,
  interval: is.oneOf("none", "confidence", "prediction").or("none"),
  weights: is.data().optional(),
} satisfies Rules<PredictLmOptions>;

/** How far a new row may depart from a dependency among the fit's columns, as a share of the aliased one's size. */
const ESTIMABLE_TOLERANCE = 1e-6;

/** How many rows break a dependency that held in the fit, so that their predictions depend on which column was dropped. */
function countInestimable({ kept, reduced, inverse }: Triangle, columns: Float64Array[], rows: number): number {
  const inestimable = new Uint8Array(rows);
  for (const aliased of [...columns.keys()].filter((column) => !kept.includes(column))) {
    const image = columnOf(reduced, aliased);
    const size = euclideanLength(image);
    const multiples = times(inverse, image);
    const implied = linearPredictor(columns, spreadOverColumns(kept, columns.length, multiples), { rows });
    columns[aliased].forEach((value, row) => {
      if (Math.abs(value - implied[row]) > ESTIMABLE_TOLERANCE * (size + Math.abs(value))) inestimable[row] = 1;
    });
  }
  return inestimable.reduce((count, mark) => count + mark, 0);
}

/** The means at the limits of a predictor's interval. One that reaches past 0 under a power link ends there. */
export function limitsOfMean(link: Link, center: Float64Array, limits: Float64Array[]): Float64Array[] {
  const isDecreasing = link === "inverse" || link === "1/mu^2";
  const crosses = (value: number, row: number): boolean => (isDecreasing || link === "sqrt") && value * center[row] < 0;
  const means = limits.map((limit) => {
    const ended = limit.map((value, row) => (crosses(value, row) ? 0 * center[row] : value));
    return invertLink("predict", link, ended).means;
  });
  return isDecreasing ? means.reverse() : means;
}

export function outsideLinkWarning(link: Link, ...remedies: Words[]): Diagnostic {
  const problem = say`No mean has a negative predictor under the ${fact("link", link, link)} link, which gives NaN.`;
  return warning("outside-link", problem, ...remedies);
}

/** What to say of predictions that the fit does not settle. */
function doubtsOf(
  { model, triangle }: Predictable,
  design: DesignAt,
  variances: Float64Array,
  isNew: boolean,
): Diagnostic[] {
  const { frame, columns, predictor } = design;
  if ("curve" in model) {
    const isDefined = findNonFinite(predictor) < 0 && findNonFinite(variances) < 0;
    return isDefined
      ? []
      : [warning("undefined-values", "The curve is undefined at some of the rows, or its slope is.")];
  }
  // The rows that took part in the fit keep its dependencies.
  const doubtful = isNew || frame.weights?.includes(0) ? countInestimable(triangle, columns, frame.rows) : 0;
  if (doubtful === 0) return [];
  const problem = `The fit has aliased coefficients, so the data do not determine ${countOf(doubtful, "prediction")}.`;
  return [warning("inestimable", problem)];
}

/** Predicts from any fit, with errors by the tangent plane and intervals that are symmetric on the scale of the link. */
export function predictFit(fit: Predictable, data?: ModelData, options?: PredictLmOptions): Prediction {
  const { sigma, df, link, designAt } = readFit("predict", fit);
  const rules = df < Infinity ? NORMAL_OPTIONS : PREDICT_OPTIONS;
  const { type, interval, level, weights: given } = readOptions("predict", options, rules as typeof NORMAL_OPTIONS);
  const design = designAt(data);
  const { frame, columns, predictor } = design;
  const variances = unscaledVariances("predict", fit.triangle, columns, frame.rows);
  const diagnostics = doubtsOf(fit, design, variances, data !== undefined);
  const [center, unscaled] = [restoreRows(frame, predictor), restoreRows(frame, variances)];
  // An exact fit has no error, even where tiny weights make the unscaled variance overflow.
  const errors = unscaled.map((variance) => (sigma === 0 && variance > 0 ? 0 : sigma * Math.sqrt(variance)));

  let limits: Float64Array[] = [];
  if (interval !== "none") {
    const weights = given === undefined ? frame.weights : readWeights("predict", given, center.length);
    if (interval === "prediction" && fit.model.frame.weights && !weights) {
      const problem = "The fit is weighted, and each new observation is taken to have weight 1.";
      diagnostics.push(warning("unit-weights", problem, say`${set("weights")} to change that`));
    }
    const noise = (row: number): number => (interval === "prediction" ? 1 / (weights?.[row] ?? 1) : 0);
    const multiple = sigma * criticalValue(level, df);
    const reach = unscaled.map((variance, row) => multiple * Math.sqrt(variance + noise(row)));
    limits = [-1, 1].map((side) => center.map((value, row) => value + side * reach[row]));
  }
  if (type === "link" || link === "identity") return predictionOf(center, errors, limits, diagnostics);

  const { means, slopes } = invertLink("predict", link, center);
  if (means.some((mean, row) => Number.isNaN(mean) && !Number.isNaN(center[row]))) {
    diagnostics.push(outsideLinkWarning(link));
  }
  const meanErrors = errors.map((error, row) => error * Math.abs(slopes[row]));
  return predictionOf(means, meanErrors, limitsOfMean(link, center, limits), diagnostics);
}

function predictionOf(
  fit: Float64Array,
  se: Float64Array,
  [lower, upper]: Float64Array[],
  diagnostics: Diagnostic[],
): Prediction {
  return { kind: "prediction", fit, se, ...(lower && { lower, upper }), ...diagnosed(diagnostics) };
}
