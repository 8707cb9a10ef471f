// What linear and nonlinear least squares share: the summaries of residuals that are taken to be normal.
import { type Diagnostic, is, readOptions, type Rules, warning } from "../../core/index.js";
import type { ModelFrame } from "../design/frame.js";
import type { Fit } from "./contract.js";
import { requireIntact } from "./intact.js";

export interface GaussianSummary {
  /** The residual standard error. It is `NaN`, with a warning, where there are as many coefficients as rows. */
  sigma: number;
  dfResidual: number;
  logLik: number;
  aic: number;
  bic: number;
  /** The rows that were used and have a positive weight. */
  n: number;
  /** The rows that were left out as incomplete. */
  omitted: number;
}

/** For `residuals` of `lm`, `aov`, `lmer` and `nls`. */
export interface ResidualsOptions {
  /**
   * `"response"`, the default, and `"working"` are the observed less the fitted values. `"pearson"` and `"deviance"`
   * are those times the roots of the weights, which gives them equal variances.
   */
  type?: "response" | "working" | "pearson" | "deviance";
}

const RESIDUALS_OPTIONS = {
  type: is.oneOf("response", "working", "pearson", "deviance").or("response"),
} satisfies Rules<ResidualsOptions>;

/** Residuals this much smaller than the response are rounding errors. */
const PERFECT_FIT = 1e-15;

/** A row of weight 0 is no observation. */
export function countObservations({ rows, weights }: ModelFrame): number {
  return weights ? weights.reduce((count, weight) => count + Number(weight > 0), 0) : rows;
}

/** `length` is that of the weighted residuals, which stays in range where their sum of squares would not. */
export function summarizeResiduals(frame: ModelFrame, rank: number, length: number): GaussianSummary {
  const n = countObservations(frame);
  const logWeights = frame.weights?.reduce((sum, weight) => (weight > 0 ? sum + Math.log(weight) : sum), 0) ?? 0;
  const logLik = (logWeights - n * (Math.log((2 * Math.PI) / n) + 1 + 2 * Math.log(length))) / 2;
  return {
    sigma: n > rank ? length / Math.sqrt(n - rank) : NaN,
    dfResidual: n - rank,
    logLik,
    aic: 2 * (rank + 1) - 2 * logLik,
    bic: Math.log(n) * (rank + 1) - 2 * logLik,
    n,
    omitted: frame.omitted,
  };
}

/** `size` is the length of the weighted response. */
export function exactnessWarnings(
  { sigma, dfResidual, n }: Pick<GaussianSummary, "sigma" | "dfResidual" | "n">,
  size: number,
): Diagnostic[] {
  if (dfResidual === 0) {
    return [warning("saturated", "There are as many coefficients as rows, so their errors cannot be estimated.")];
  }
  const isPerfect = sigma <= (PERFECT_FIT * size) / Math.sqrt(n);
  const problem = "The fit is essentially perfect, so its standard errors and tests mean little.";
  return isPerfect ? [warning("perfect-fit", problem)] : [];
}

/** A copy of the values, each times the root of its weight. */
export function weighted(values: Float64Array, weights?: Float64Array): Float64Array {
  return weights ? values.map((value, row) => value * Math.sqrt(weights[row])) : values.slice();
}

export function gaussianResiduals(fit: Fit & { residuals: Float64Array }, options?: ResidualsOptions): Float64Array {
  requireIntact("residuals", fit);
  const { type } = readOptions("residuals", options, RESIDUALS_OPTIONS);
  return weighted(fit.residuals, type === "pearson" || type === "deviance" ? fit.model.frame.weights : undefined);
}
