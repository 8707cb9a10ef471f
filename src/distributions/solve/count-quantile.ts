// Quantiles of a distribution on the whole numbers, looked for from Cornish and Fisher's (1938) expansion.
import { normalQuantile } from "../special/normal.js";
import type { Cdf } from "./quantile.js";

/** A probability within this share of a step's height counts as reaching it, since both have been rounded. */
const STEP_SLACK = 2e-14;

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
  const z = normalQuantile(p, lowerTail, log);
  if (z === -Infinity) return min;
  if (z === Infinity) return mean === 0 && max === Infinity ? 0 : max;
  if (sd === 0) return mean;

  // The third cumulant over the second: exactly so but for the hypergeometric.
  const skew = 2 * sd * (sd / mean) - 1;
  const guess = Math.floor(mean + sd * z + (skew * (z * z - 1)) / 6 + 0.5);
  const slack = STEP_SLACK * (log ? -p : Math.min(p, 1 - p));

  // Steps away from the guess double until they have passed the quantile, and then what lies between is halved.
  let below = min - 1;
  let above = max;
  let count = Math.min(guess > min ? guess : min, max, Number.MAX_VALUE);
  for (let step = Math.max(1, Math.ceil(count * Number.EPSILON)); ; step *= 2) {
    const tail = cdf(count, lowerTail, log);
    const reaches = lowerTail ? tail >= p - slack : tail <= p + slack;
    if (reaches) above = count;
    else below = count;
    const middle = Math.floor(below / 2 + above / 2);
    count = reaches ? Math.max(count - step, middle) : Math.min(count + step, middle);
    if (!(count > below && count < above)) return above;
  }
}
