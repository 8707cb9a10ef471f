import { EigengeneError, is, option, type Rules, say } from "../../core/index.js";
import { drawGamma } from "../draw.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { pointwise } from "../pointwise.js";
import { gammaDensity, gammaQuantile } from "../scalar/gamma.js";
import { gammaCdf } from "../special/incomplete-gamma.js";
import { locationScale } from "./transform.js";

export interface GammaParameters {
  /** Above 0. The mean is `shape / rate`. */
  shape: number;
  /** One over the scale. By default 1. */
  rate?: number;
  /** 1 / `rate`, as another way to give it. Giving both is an error. */
  scale?: number;
}

const PARAMETERS = {
  shape: is.number({ above: 0 }),
  rate: is.number({ above: 0 }).optional(),
  scale: is.number({ above: 0 }).optional(),
} satisfies Rules<GammaParameters>;

const GAMMA = family(PARAMETERS, ({ shape, rate, scale }, caller) => {
  if (rate !== undefined && scale !== undefined) {
    const problem = say`${option("rate")} and ${option("scale")} say the same thing.`;
    throw new EigengeneError("invalid-option", caller, problem, ["give only one"]);
  }
  const standard = pointwise({
    density: (x, log) => gammaDensity(x, shape, log),
    cdf: (x, lowerTail, log) => gammaCdf(x, shape, lowerTail, log),
    quantile: (p, lowerTail, log) => gammaQuantile(p, shape, lowerTail, log),
    draw(rng, values) {
      for (let i = 0; i < values.length; i++) values[i] = drawGamma(rng, shape);
    },
  });
  return locationScale(standard, 0, scale ?? 1 / (rate ?? 1));
});

/**
 * The density of the gamma distribution, like R's `dgamma`.
 *
 * @example
 * dgamma(3, { shape: 2, rate: 0.5 })
 */
export function dgamma<X extends Values>(x: X, options: GammaParameters & LogOption): Mapped<X> {
  return GAMMA.density("dgamma", x, options);
}

/**
 * The distribution function of the gamma distribution, like R's `pgamma`.
 *
 * @example
 * pgamma(3, { shape: 2, rate: 0.5 })
 */
export function pgamma<X extends Values>(q: X, options: GammaParameters & TailOptions): Mapped<X> {
  return GAMMA.cdf("pgamma", q, options);
}

/**
 * The quantiles of the gamma distribution, like R's `qgamma`.
 *
 * @example
 * qgamma(0.95, { shape: 2, rate: 0.5 })
 */
export function qgamma<X extends Values>(p: X, options: GammaParameters & TailOptions): Mapped<X> {
  return GAMMA.quantile("qgamma", p, options);
}

/**
 * Random values from the gamma distribution.
 *
 * @example
 * rgamma(5, { shape: 2, rate: 0.5, rng: createRng(1) })
 */
export function rgamma(n: number, options: GammaParameters & RandomOptions): Float64Array {
  return GAMMA.random("rgamma", n, options);
}
