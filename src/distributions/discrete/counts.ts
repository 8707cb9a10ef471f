import type { Distribution } from "../family.js";
import { fromLog } from "../special/tails.js";

/** A value this near a whole number is taken for it, as 0.1 · 30 is for 3. The first is relative; both are R's. */
const DENSITY_SLACK = 1e-9;
const CDF_SLACK = 1e-7;

/** Extends a distribution from whole numbers to all numbers. */
export function onCounts({ density, cdf, quantile, draw }: Distribution): Distribution {
  return {
    density(x, log) {
      const count = Math.round(x);
      const isWhole = Math.abs(x - count) <= DENSITY_SLACK * Math.max(1, count);
      return isWhole ? density(count, log) : fromLog(-Infinity, log);
    },
    cdf: (x, lowerTail, log) => cdf(x < 0 ? -1 : Math.floor(x + CDF_SLACK), lowerTail, log),
    quantile,
    draw,
  };
}
