// The studentized range: the range of `means` standard normal values, over an estimate of their standard deviation.
import { memoize } from "../../core/index.js";
import { interpolated } from "../solve/interpolate.js";
import { findPeak, logIntegral } from "../solve/quadrature.js";
import { positiveQuantile } from "../solve/quantile.js";
import type { RealFunction } from "../solve/root.js";
import { NEGLIGIBLE } from "../special/incomplete-beta.js";
import { normalCdf, normalDensity, normalQuantile } from "../special/normal.js";
import { fromLogTail, fromSmallerTail, fromTail, logComplement } from "../special/tails.js";
import { logMeanOverScale } from "./studentize.js";

/** Below this width, three terms of a series give an interval's probability better than a difference does. */
const NARROW_RANGE = 0.02;

/** Past this, a range is exceeded by one pair at a time: the chance of two is e⁻⁴⁸ of that. */
const WIDE_RANGE = 24;

/** The logarithm of the chance that a standard normal value lies from z − range to z. */
function logInterval(z: number, range: number, logRange: number): number {
  const centre = Math.abs(z - range / 2);
  if (range > NARROW_RANGE) return Math.log(normalCdf(range / 2 - centre) - normalCdf(-range / 2 - centre));
  const [c2, r2] = [centre * centre, range * range];
  const correction = r2 * ((c2 - 1) / 24 + (r2 * (c2 * (c2 - 6) + 3)) / 1920);
  return logRange + normalDensity(centre, true) + Math.log1p(correction);
}

/** A tail of the range, by integrating over the largest value, z. */
function logRangeTail(logRange: number, means: number, lowerTail: boolean): number {
  const range = Math.exp(logRange);
  const others = means - 1;
  const allWithin: RealFunction = (z) => normalDensity(z, true) + others * logInterval(z, range, logRange);
  const someBeyond: RealFunction = (z) => {
    const below = normalCdf(z);
    const share = below > 0 ? Math.min(normalCdf(z - range) / below, 1) : 0;
    return normalDensity(z, true) + others * Math.log(below) + logComplement(others * Math.log1p(-share));
  };
  const typicalLargest = Math.sqrt(Math.log(means));
  const logF = lowerTail ? allWithin : someBeyond;
  const start = (lowerTail ? Math.min : Math.max)(range / 2, typicalLargest);
  return Math.log(means) + logIntegral(logF, findPeak(logF, start, 0.7));
}

/** The logarithm of a tail of the range, from the logarithm of the range. */
type RangeTail = (logRange: number, lowerTail: boolean) => number;

/**
 * The range's tails depend only on the number of means, so each piece of them is integrated once and then interpolated:
 * the lower tail up to the median, without the power of the range that it starts as, and the upper one from there.
 */
export const rangeTailOf = memoize((means: number): RangeTail => {
  const others = means - 1;
  const logMedian = Math.log(typicalRange(means));
  // The range of many means has a sharper edge.
  const pieces = Math.ceil(Math.log10(means));
  const below = interpolated((share) => {
    const logShare = Math.log(Math.max(share, NEGLIGIBLE));
    return logRangeTail(logMedian + logShare, means, true) - others * logShare;
  }, 1 / pieces);
  const above = interpolated((excess) => logRangeTail(logMedian + excess, means, false), 0.5 / pieces);
  return (logRange, lowerTail) => {
    const excess = logRange - logMedian;
    if (excess < 0) return fromLogTail(below(Math.exp(excess)) + others * excess, lowerTail, true);
    const range = Math.exp(logRange);
    const logUpper =
      range > WIDE_RANGE ? Math.log(means * others) + normalCdf(-range / Math.SQRT2, true, true) : above(excess);
    return fromLogTail(logUpper, !lowerTail, true);
  };
});

export function tukeyCdf(q: number, means: number, df: number, lowerTail = true, log = false): number {
  if (q <= 0 || q === Infinity) return fromTail(0, q <= 0 === lowerTail, log);
  const rangeTail = rangeTailOf(means);
  const logQ = Math.log(q);
  const logTail = (lower: boolean): number =>
    logMeanOverScale((logScale) => rangeTail(logQ + logScale, lower), df, lower ? 0 : q / Math.SQRT2);
  return fromSmallerTail(logTail, q < typicalRange(means), lowerTail, log);
}

export function tukeyQuantile(p: number, means: number, df: number, lowerTail = true, log = false): number {
  return positiveQuantile(
    (q, lower) => tukeyCdf(q, means, df, lower, true),
    typicalRange(means) + 1,
    p,
    lowerTail,
    log,
  );
}

/** Near the median. */
function typicalRange(means: number): number {
  return -2 * normalQuantile(0.6 / means);
}
