import type { Distribution } from "../family.js";
import { fromLog, fromTail } from "../special/tails.js";

/** The distribution of location + scale · X. With a scale of 0, all of it is at `location`. */
export function locationScale(standard: Distribution, location: number, scale: number): Distribution {
  const { density, cdf, quantile, draw } = standard;
  if (scale === 0) {
    // As in R, the quantiles at 0 and 1 stay the ends of the family's range.
    const unscaled = (z: number): number => (Number.isFinite(z) ? location : z);
    return { ...pointMass(location), quantile: (p, lowerTail, log) => unscaled(quantile(p, lowerTail, log)) };
  }
  return {
    density(x, log) {
      const z = (x - location) / scale;
      const plain = log ? 0 : density(z, false);
      // A density that underflows may not once it is divided by the scale.
      return plain > 1e-300 ? plain / scale : fromLog(density(z, true) - Math.log(scale), log);
    },
    cdf: (x, lowerTail, log) => cdf((x - location) / scale, lowerTail, log),
    quantile: (p, lowerTail, log) => location + scale * quantile(p, lowerTail, log),
    draw: draw && ((rng) => location + scale * draw(rng)),
  };
}

export function pointMass(at: number): Distribution {
  return {
    density: (x, log) => fromLog(x === at ? Infinity : -Infinity, log),
    cdf: (x, lowerTail, log) => fromTail(0, x < at === lowerTail, log),
    quantile: () => at,
    draw: () => at,
  };
}

/** The distribution of exp(X). */
export function exponentiated({ density, cdf, quantile, draw }: Distribution): Distribution {
  return {
    density: (x, log) => fromLog(x > 0 ? density(Math.log(x), true) - Math.log(x) : -Infinity, log),
    cdf: (x, lowerTail, log) => cdf(Math.log(Math.max(x, 0)), lowerTail, log),
    quantile: (p, lowerTail, log) => Math.exp(quantile(p, lowerTail, log)),
    draw: draw && ((rng) => Math.exp(draw(rng))),
  };
}
