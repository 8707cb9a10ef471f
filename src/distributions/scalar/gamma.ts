// The gamma distribution with rate 1, and the chi-squared distribution.
import { positiveQuantile } from "../solve/quantile.js";
import { gammaCdf, logGammaKernel } from "../special/incomplete-gamma.js";
import { densityAtZero, fromLog } from "../special/tails.js";

export function gammaDensity(x: number, shape: number, log = false): number {
  if (x === 0) return densityAtZero(shape, 1, log);
  return fromLog(x < 0 ? -Infinity : logGammaKernel(x, shape) - Math.log(x), log);
}

export function gammaQuantile(p: number, shape: number, lowerTail = true, log = false): number {
  return positiveQuantile((x, lower) => gammaCdf(x, shape, lower, true), shape, p, lowerTail, log);
}

export function chisqDensity(x: number, df: number, log = false): number {
  return fromLog(gammaDensity(x / 2, df / 2, true) - Math.LN2, log);
}

export function chisqCdf(x: number, df: number, lowerTail = true, log = false): number {
  return gammaCdf(x / 2, df / 2, lowerTail, log);
}

export function chisqQuantile(p: number, df: number, lowerTail = true, log = false): number {
  return 2 * gammaQuantile(p, df / 2, lowerTail, log);
}
