import type { Distribution } from "../family.js";
import { countQuantile, type CountRange } from "../solve/count-quantile.js";
import type { Cdf } from "../solve/quantile.js";
import { fromLog } from "../special/tails.js";

/** A value this near a whole number is taken for it, as 0.1 · 30 is for 3. The first is relative; both are R's. */
const DENSITY_SLACK = 1e-9;
const CDF_SLACK = 1e-7;

/** A vector has the same counts again and again. The results for so many at most are kept: a power of two. */
const KEPT_COUNTS = 1024;

/** A distribution on the whole numbers. */
interface CountDistribution {
  density(count: number, log: boolean): number;
  cdf: Cdf;
  range: CountRange;
  draw?: Distribution["draw"];
}

/** Extends a distribution from whole numbers to all numbers. */
export function onCounts({ density, cdf, range, draw }: CountDistribution): Distribution {
  return {
    density(values, log) {
      const keptDensity = keeping(density, values.length);
      for (let i = 0; i < values.length; i++) {
        const count = Math.round(values[i]);
        const isWhole = Math.abs(values[i] - count) <= DENSITY_SLACK * Math.max(1, count);
        values[i] = isWhole ? keptDensity(count, log, log) : fromLog(-Infinity, log);
      }
    },
    cdf(values, lowerTail, log) {
      const keptCdf = keeping(cdf, values.length);
      for (let i = 0; i < values.length; i++) {
        values[i] = keptCdf(values[i] >= 0 ? Math.floor(values[i] + CDF_SLACK) : -1, lowerTail, log);
      }
    },
    quantile(values, lowerTail, log) {
      const keptCdf = keeping(cdf, values.length);
      for (let i = 0; i < values.length; i++) {
        if (!Number.isNaN(values[i])) values[i] = countQuantile(keptCdf, range, values[i], lowerTail, log);
      }
    },
    draw,
  };
}

/** The same function, for a vector of some `length`, with its results kept by count. Its other arguments must not change. */
function keeping(f: Cdf, length: number): Cdf {
  if (length < 2) return f;
  // Pairs of a count and its result, each at the place that the count's last bits give.
  const places = Math.min(2 << (32 - Math.clz32(length)), KEPT_COUNTS);
  const kept = new Array<number>(2 * places).fill(NaN);
  return (count, lowerTail, log) => {
    const at = 2 * (count & (places - 1));
    if (kept[at] !== count) {
      kept[at] = count;
      kept[at + 1] = f(count, lowerTail, log);
    }
    return kept[at + 1];
  };
}
