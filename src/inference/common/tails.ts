import { chisqCdf, normalCdf, tCdf } from "../../distributions/index.js";
import type { Tails } from "./sides.js";

export function normalTails(z: number): Tails {
  return { lower: normalCdf(z), upper: normalCdf(-z) };
}

export function tTails(t: number, df: number): Tails {
  return { lower: tCdf(t, df), upper: tCdf(-t, df) };
}

/** The findings of a test that rejects for a large statistic, which is chi-squared under the null hypothesis. */
export function chiSquared(statistic: number, df: number): { statistic: number; df: number; pValue: number } {
  return { statistic, df, pValue: chisqCdf(statistic, df, false) };
}
