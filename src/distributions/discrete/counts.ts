import type { Distribution } from "../family.js";
import { countQuantile, type CountRange } from "../solve/count-quantile.js";
import type { Cdf } from "../solve/quantile.js";
import { fromLog } from "../special/tails.js";

/** A value this near a whole number is taken for it, as 0.1 · 30 is for 3. The first is relative; both are R's. */
const DENSITY_SLACK = 1e-9;
const CDF_SLACK = 1e-7;

/** A long vector has the same counts again and again. After so many, the results for this many are kept. */
const FEW_COUNTS = 64;
const KEPT_COUNTS = 1024;

/** A distribution on the whole numbers. */
export interface Counts {
  density(count: number, log: boolean): number;
  cdf: Cdf;
  range: CountRange;
  draw: Distribution["draw"];
}

/** Extends a distribution from whole numbers to all numbers. */
export function onCounts({ density, cdf, range, draw }: Counts): Distribution {
  const keptDensity = keeping(density);
  const keptCdf = keeping(cdf);
  return {
    density(x, log) {
      const count = Math.round(x);
      const isWhole = Math.abs(x - count) <= DENSITY_SLACK * Math.max(1, count);
      return isWhole ? keptDensity(count, log, log) : fromLog(-Infinity, log);
    },
    cdf: (x, lowerTail, log) => keptCdf(x < 0 ? -1 : Math.floor(x + CDF_SLACK), lowerTail, log),
    quantile: (p, lowerTail, log) => countQuantile(keptCdf, range, p, lowerTail, log),
    draw,
  };
}

/** The same function, with its results kept by count. Its other arguments must not change. */
function keeping(f: Cdf): Cdf {
  let calls = 0;
  let kept: Float64Array | undefined;
  return (count, lowerTail, log) => {
    if (++calls < FEW_COUNTS) return f(count, lowerTail, log);
    // Pairs of a count and its result, each at the place that the count's last bits give.
    kept ??= new Float64Array(2 * KEPT_COUNTS).fill(NaN);
    const at = 2 * (count & (KEPT_COUNTS - 1));
    if (kept[at] !== count) {
      kept[at] = count;
      kept[at + 1] = f(count, lowerTail, log);
    }
    return kept[at + 1];
  };
}
