import { type Distribution, invert } from "../family.js";
import { fromLog, fromTail } from "../special/tails.js";

/** The distribution of location + scale · X. With a scale of 0, all of it is at `location`. */
export function locationScale(standard: Distribution, location: number, scale: number): Distribution {
  const { density, cdf, quantile, draw } = standard;
  if (scale === 0) {
    // As in R, the quantiles at 0 and 1 stay the ends of the family's range.
    const unscaled = (z: number): number => (Number.isFinite(z) ? location : z);
    return { ...pointMass(location), quantile: (p, lowerTail, log) => unscaled(quantile(p, lowerTail, log)) };
  }
  return { density, cdf, quantile, draw, location, scale };
}

export function pointMass(at: number): Distribution {
  return {
    density: (x, log) => fromLog(x === at ? Infinity : -Infinity, log),
    cdf: (x, lowerTail, log) => fromTail(0, x < at === lowerTail, log),
    quantile: () => at,
    draw: (_, values) => values.fill(at),
  };
}

/** The distribution of exp(X). */
export function exponentiated({ density, cdf, quantile, draw, location = 0, scale = 1 }: Distribution): Distribution {
  const logScale = Math.log(scale);
  return {
    density(x, log) {
      const logX = Math.log(x);
      return fromLog(x > 0 ? density((logX - location) / scale, true) - logScale - logX : -Infinity, log);
    },
    cdf: (x, lowerTail, log) => cdf((Math.log(Math.max(x, 0)) - location) / scale, lowerTail, log),
    quantile: (p, lowerTail, log) => Math.exp(location + scale * quantile(p, lowerTail, log)),
    draw(rng, values) {
      if (draw) draw(rng, values);
      else invert(quantile, rng, values);
      for (let i = 0; i < values.length; i++) values[i] = Math.exp(location + scale * values[i]);
    },
  };
}
