import type { Distribution } from "../family.js";
import { pointwise } from "../pointwise.js";
import { fromLog, fromTail, toLogTail } from "../special/tails.js";

/** The distribution of location + scale · X. A scale of 0 is for an X that ranges over all numbers. */
export function locationScale(standard: Distribution, location: number, scale: number): Distribution {
  const { density, cdf, quantile, draw } = standard;
  return scale === 0 ? pointMass(location, -Infinity, Infinity) : { density, cdf, quantile, draw, location, scale };
}

/** As in R, the quantiles at 0 and 1 stay the ends of the family's range, if those are given. */
export function pointMass(at: number, lowest = at, highest = at): Distribution {
  return pointwise({
    density: (x, log) => fromLog(x === at ? Infinity : -Infinity, log),
    cdf: (x, lowerTail, log) => fromTail(0, x < at === lowerTail, log),
    quantile(p, lowerTail, log) {
      if (toLogTail(p, lowerTail, log) === -Infinity) return lowest;
      return toLogTail(p, !lowerTail, log) === -Infinity ? highest : at;
    },
    draw: (_, values) => values.fill(at),
  });
}
