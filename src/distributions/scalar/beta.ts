import { positiveQuantile } from "../solve/quantile.js";
import { incompleteBeta, logBetaKernel } from "../special/incomplete-beta.js";
import { densityAtZero, fromLog } from "../special/tails.js";

export function betaDensity(x: number, a: number, b: number, log = false): number {
  if (x === 0) return densityAtZero(a, b, log);
  if (x === 1) return densityAtZero(b, a, log);
  return fromLog(x < 0 || x > 1 ? -Infinity : logBetaKernel(x, 1 - x, a, b) - Math.log(x * (1 - x)), log);
}

export function betaCdf(x: number, a: number, b: number, lowerTail = true, log = false): number {
  return incompleteBeta(x, 1 - x, a, b, lowerTail, log);
}

/** Solved for the odds x / (1 − x), which resolve both ends of the range. */
export function betaQuantile(p: number, a: number, b: number, lowerTail = true, log = false): number {
  const cdf = (odds: number, lower: boolean): number =>
    incompleteBeta(odds / (1 + odds), 1 / (1 + odds), a, b, lower, true);
  const odds = positiveQuantile(cdf, a / b, p, lowerTail, log);
  return odds < 1 ? odds / (1 + odds) : 1 - 1 / (1 + odds);
}
