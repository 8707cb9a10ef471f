// Quantiles of any distribution, from its distribution function.
import { isBelowHalf, toLogTail } from "../special/tails.js";
import { findPositiveRoot, type RealFunction } from "./root.js";

export type Cdf = (x: number, lowerTail: boolean, log: boolean) => number;

/** A distribution on the positive numbers whose density is known. */
export interface Smooth {
  logTail(x: number, lowerTail: boolean): number;
  /** The logarithm of x times the density. */
  logKernel(x: number): number;
  /** The derivative of that with respect to log x. */
  slope(x: number): number;
}

/** One of Halley's steps cubes the error, so after a step this small there is none left. */
const LAST_STEP = 1e-5;

/** Enough to halve the distance from the target across all floating-point numbers, and then to bisect them. */
const MOST_STEPS = 2200;

/** The quantile of a continuous distribution on the positive numbers. It is solved in the smaller tail's logarithm. */
export function positiveQuantile(cdf: Cdf, guess: number, p: number, lowerTail: boolean, log: boolean): number {
  const isSmaller = isBelowHalf(p, log);
  const inLowerTail = isSmaller === lowerTail;
  const target = toLogTail(p, isSmaller, log);
  if (target === -Infinity) return inLowerTail ? 0 : Infinity;
  const excess: RealFunction = (x) => (inLowerTail ? cdf(x, true, true) - target : target - cdf(x, false, true));
  return findPositiveRoot(excess, guess);
}

/** The same in one or two evaluations: Halley's method in log x, with bisection wherever a step does not help. */
export function smoothQuantile(curve: Smooth, guess: number, p: number, lowerTail: boolean, log: boolean): number {
  const isSmaller = isBelowHalf(p, log);
  const inLowerTail = isSmaller === lowerTail;
  const target = toLogTail(p, isSmaller, log);
  if (target === -Infinity) return inLowerTail ? 0 : Infinity;

  const sign = inLowerTail ? 1 : -1;
  let low = 0;
  let high = Infinity;
  let nearest = Infinity;
  let x = guess > low && guess < high ? guess : 1;
  for (let i = 0; i < MOST_STEPS; i++) {
    const logTail = curve.logTail(x, inLowerTail);
    const excess = sign * (logTail - target);
    if (excess > 0) high = x;
    else if (excess < 0) low = x;
    else return excess === 0 ? x : NaN;

    const rate = Math.exp(curve.logKernel(x) - logTail);
    const newton = -excess / rate;
    const bend = (newton * (curve.slope(x) - sign * rate)) / 2;
    const step = Math.abs(bend) < 0.5 ? newton / (1 + bend) : newton;
    const distance = Math.abs(excess);
    x *= Math.exp(step);
    if (Math.max(distance, Math.abs(step)) < LAST_STEP) return x;

    if (!(x > low && x < high && distance < nearest / 2)) {
      const middle = Math.sqrt(low || Number.MIN_VALUE) * Math.sqrt(Math.min(high, Number.MAX_VALUE));
      x = high < 2 * low && high < Infinity ? low + (high - low) / 2 : middle;
      if (!(x > low && x < high)) return low && high;
    }
    nearest = Math.min(nearest, distance);
  }
  return NaN;
}
