// Quantiles of any distribution, from its distribution function.
import { isBelowHalf, toLogTail } from "../special/tails.js";
import { findPositiveRoot, type RealFunction } from "./root.js";

export type Cdf = (x: number, lowerTail: boolean, log: boolean) => number;

/** A probability within this share of a step's height counts as reaching it, since both have been rounded. */
const STEP_SLACK = 2e-14;

/** The quantile of a continuous distribution on the positive numbers. It is solved in the smaller tail's logarithm. */
export function positiveQuantile(cdf: Cdf, guess: number, p: number, lowerTail: boolean, log: boolean): number {
  const isSmaller = isBelowHalf(p, log);
  const inLowerTail = isSmaller === lowerTail;
  const target = toLogTail(p, isSmaller, log);
  if (target === -Infinity) return inLowerTail ? 0 : Infinity;
  const excess: RealFunction = (x) => (inLowerTail ? cdf(x, true, true) - target : target - cdf(x, false, true));
  return findPositiveRoot(excess, guess);
}

/** Where the counts of a discrete distribution lie. */
export interface CountRange {
  min: number;
  max: number;
  mean: number;
  sd: number;
}

/** The least count whose lower tail is at least `p`, or whose upper tail is at most `p`. */
export function countQuantile(cdf: Cdf, range: CountRange, p: number, lowerTail: boolean, log: boolean): number {
  const { min, max, mean, sd } = range;
  if (Number.isNaN(p)) return NaN;
  if (toLogTail(p, lowerTail, log) === -Infinity) return min;
  if (toLogTail(p, !lowerTail, log) === -Infinity) return mean === 0 && max === Infinity ? 0 : max;
  if (sd === 0) return mean;

  const slack = STEP_SLACK * (log ? -p : Math.min(p, 1 - p));
  const reaches = (count: number): boolean =>
    lowerTail ? cdf(count, true, log) >= p - slack : cdf(count, false, log) <= p + slack;

  let below = min - 1;
  let above = Math.min(Math.ceil(mean), max, Number.MAX_VALUE);
  for (let step = Math.ceil(sd); above < max && !reaches(above); step *= 2) {
    below = above;
    above = Math.min(above + step, max);
  }
  for (;;) {
    const middle = Math.floor(below / 2 + above / 2);
    if (!(middle > below && middle < above)) return above;
    if (reaches(middle)) above = middle;
    else below = middle;
  }
}
