// The gamma distribution with rate 1, and the chi-squared distribution.
import { type Smooth, smoothQuantile } from "../solve/quantile.js";
import { gammaCdf, logGammaKernel } from "../special/incomplete-gamma.js";
import { logGamma } from "../special/log-gamma.js";
import { normalQuantile } from "../special/normal.js";
import { densityAtZero, fromLog, toLogTail } from "../special/tails.js";

export function gammaDensity(x: number, shape: number, log = false): number {
  if (x === 0) return densityAtZero(shape, 1, log);
  return fromLog(x < 0 ? -Infinity : logGammaKernel(x, shape) - Math.log(x), log);
}

export function gammaQuantile(p: number, shape: number, lowerTail = true, log = false): number {
  const curve: Smooth = {
    logTail: (x, lower) => gammaCdf(x, shape, lower, true),
    logKernel: (x) => logGammaKernel(x, shape),
    slope: (x) => shape - x,
  };
  // Wilson and Hilferty (1931): the cube root is nearly normal. Near 0 the first terms of the series are better.
  const root = 1 - 1 / (9 * shape) + normalQuantile(p, lowerTail, log) / (3 * Math.sqrt(shape));
  let guess = shape * root * root * root;
  if (guess < (shape + 1) / 5) {
    const leading = Math.exp((toLogTail(p, lowerTail, log) + logGamma(shape + 1)) / shape);
    guess = leading * (1 + leading / (shape + 1));
  }
  return smoothQuantile(curve, guess, p, lowerTail, log);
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
