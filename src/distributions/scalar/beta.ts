import { type Smooth, smoothQuantile } from "../solve/quantile.js";
import { incompleteBeta, logBetaKernel } from "../special/incomplete-beta.js";
import { normalQuantile } from "../special/normal.js";
import { densityAtZero, fromLog } from "../special/tails.js";
import { roughF } from "./f.js";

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
  const curve: Smooth = {
    logTail: (odds, lower) => incompleteBeta(odds / (1 + odds), 1 / (1 + odds), a, b, lower, true),
    logKernel: (odds) => logBetaKernel(odds / (1 + odds), 1 / (1 + odds), a, b),
    slope: (odds) => (a - b * odds) / (1 + odds),
  };
  const guess = (a / b) * roughF(normalQuantile(p, lowerTail, log), 2 * a, 2 * b);
  const odds = smoothQuantile(curve, guess, p, lowerTail, log);
  return odds < 1 ? odds / (1 + odds) : 1 - 1 / (1 + odds);
}
