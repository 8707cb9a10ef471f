import { type Diagnostic, fact, listSome, say, warning } from "../../core/index.js";
import { tCdf, tQuantile } from "../../distributions/index.js";

/** A row of a coefficient table. An aliased term has `NaN` throughout. */
export interface Coefficient {
  term: string;
  estimate: number;
  stdError: number;
  /** t or z: the estimate over its standard error. */
  statistic: number;
  pValue: number;
}

/** The confidence limits of one coefficient. */
export interface CoefficientInterval {
  term: string;
  lower: number;
  upper: number;
}

/** An estimate with its two-sided test: by t on `df` degrees of freedom, or by z where `df` is `Infinity`. */
export function coefficientRow(term: string, estimate: number, stdError: number, df: number): Coefficient {
  const statistic = estimate / stdError;
  return { term, estimate, stdError, statistic, pValue: df > 0 ? 2 * tCdf(-Math.abs(statistic), df) : NaN };
}

/** The coefficient table of every model. */
export function coefficientTable(
  terms: readonly string[],
  estimates: ArrayLike<number>,
  stdErrors: ArrayLike<number>,
  df: number,
): Coefficient[] {
  return terms.map((term, k) => coefficientRow(term, estimates[k], stdErrors[k], df));
}

/** A fit's estimates, with 0 for the aliased. */
export function estimatesOf({ coefficients }: { coefficients: readonly Coefficient[] }): Float64Array {
  return Float64Array.from(coefficients, ({ estimate }) => estimate || 0);
}

/** How many standard errors a two-sided interval reaches to either side. */
export function criticalValue(level: number, df: number): number {
  return df > 0 ? tQuantile((1 - level) / 2, df, false) : NaN;
}

/** The warning that names the aliased coefficients, if there are any. */
export function aliasWarnings(coefficients: readonly Coefficient[]): Diagnostic[] {
  const aliased = coefficients.filter(({ estimate }) => Number.isNaN(estimate)).map(({ term }) => term);
  if (aliased.length === 0) return [];
  const terms = fact("terms", aliased, listSome(aliased));
  return [warning("aliased", say`Not estimated, because earlier columns of the design determine them: ${terms}.`)];
}
