// The F distribution. Either df may be infinite.
import { type Smooth, smoothQuantile } from "../solve/quantile.js";
import { incompleteBeta, logBetaKernel, logLeadingTerm, NEGLIGIBLE } from "../special/incomplete-beta.js";
import { gammaCdf, logGammaKernel } from "../special/incomplete-gamma.js";
import { logBeta } from "../special/log-gamma.js";
import { normalQuantile } from "../special/normal.js";
import { densityAtZero, fromLog, fromLogTail, fromTail } from "../special/tails.js";

/** Outside this and its reciprocal, the odds df1 x / df2 near the end of the floating-point range. */
const TINY_ODDS = 1e-305;

function logOdds(x: number, df1: number, df2: number): number {
  return Math.log(x) + Math.log(df1) - Math.log(df2);
}

function oddsOf(x: number, df1: number, df2: number): number {
  const ratio = df1 / df2;
  return ratio > TINY_ODDS && ratio < 1 / TINY_ODDS ? ratio * x : Math.exp(logOdds(x, df1, df2));
}

/** Whether a df is so large that its mean square is 1, which leaves the other's gamma distribution. */
function isExact(df: number, gammaValue: number): boolean {
  return df === Infinity || (gammaValue > NEGLIGIBLE && gammaValue < df * TINY_ODDS);
}

/** The logarithm of x times the density. */
function logKernel(x: number, df1: number, df2: number): number {
  const [a, b] = [df1 / 2, df2 / 2];
  if (df1 === Infinity && df2 === Infinity) return x === 1 ? Infinity : -Infinity;
  if (isExact(df2, a * x)) return logGammaKernel(a * x, a);
  if (isExact(df1, b / x)) return logGammaKernel(b / x, b);
  const odds = oddsOf(x, df1, df2);
  if (odds < TINY_ODDS || odds > 1 / TINY_ODDS) return (odds < 1 ? a : -b) * logOdds(x, df1, df2) - logBeta(a, b);
  return logBetaKernel(odds / (1 + odds), 1 / (1 + odds), a, b);
}

export function fDensity(x: number, df1: number, df2: number, log = false): number {
  if (x === 0) return densityAtZero(df1 / 2, 1, log);
  return fromLog(x < 0 || x === Infinity ? -Infinity : logKernel(x, df1, df2) - Math.log(x), log);
}

export function fCdf(x: number, df1: number, df2: number, lowerTail = true, log = false): number {
  if (x <= 0 || x === Infinity) return fromTail(0, x <= 0 === lowerTail, log);
  const a = df1 / 2;
  const b = df2 / 2;
  if (df1 === Infinity && df2 === Infinity) return fromTail((1 + Math.sign(x - 1)) / 2, lowerTail, log);
  if (isExact(df2, a * x)) return gammaCdf(a * x, a, lowerTail, log);
  if (isExact(df1, b / x)) return gammaCdf(b / x, b, !lowerTail, log);
  const odds = oddsOf(x, df1, df2);
  if (odds < TINY_ODDS) return fromLogTail(logLeadingTerm(logOdds(x, df1, df2), a, b), lowerTail, log);
  if (odds > 1 / TINY_ODDS) return fromLogTail(logLeadingTerm(-logOdds(x, df1, df2), b, a), !lowerTail, log);
  return incompleteBeta(odds / (1 + odds), 1 / (1 + odds), a, b, lowerTail, log);
}

export function fQuantile(p: number, df1: number, df2: number, lowerTail = true, log = false): number {
  const curve: Smooth = {
    logTail: (x, lower) => fCdf(x, df1, df2, lower, true),
    logKernel: (x) => logKernel(x, df1, df2),
    slope: (x) => (1 - x) / (2 / df1 + (2 * x) / df2),
  };
  return smoothQuantile(curve, roughF(normalQuantile(p, lowerTail, log), df1, df2), p, lowerTail, log);
}

/** About the F that has the tail of a normal z: Abramowitz and Stegun (1964), 26.6.16. */
export function roughF(z: number, df1: number, df2: number): number {
  if (Math.min(df1, df2) < 2) return 1;
  const [first, second] = [1 / (df1 - 1), 1 / (df2 - 1)];
  const harmonic = 2 / (first + second);
  const shift = (z * z - 3) / 6;
  const skew = (first - second) * (shift + 5 / 6 - 2 / (3 * harmonic));
  return Math.exp(2 * ((z * Math.sqrt(harmonic + shift)) / harmonic - skew));
}
