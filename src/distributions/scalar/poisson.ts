// The Poisson distribution. Counts are whole numbers.
import { gammaCdf, logGammaKernel } from "../special/incomplete-gamma.js";
import { fromLog, fromTail } from "../special/tails.js";

export function poissonDensity(count: number, lambda: number, log = false): number {
  if (count < 0) return fromLog(-Infinity, log);
  return fromLog(count === 0 ? 0 - lambda : logGammaKernel(lambda, count) - Math.log(count), log);
}

export function poissonCdf(count: number, lambda: number, lowerTail = true, log = false): number {
  if (count < 0 || count === Infinity) return fromTail(0, count < 0 === lowerTail, log);
  return gammaCdf(lambda, count + 1, !lowerTail, log);
}
