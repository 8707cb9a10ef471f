import { is, type Rules } from "../../core/index.js";
import { CountSampler } from "../draw-counts.js";
import {
  type Distribution,
  family,
  type LogOption,
  type Mapped,
  type RandomOptions,
  type TailOptions,
  type Values,
} from "../family.js";
import { poissonCdf, poissonDensity } from "../scalar/poisson.js";
import { onCounts } from "./counts.js";

export interface PoissonParameters {
  /** The mean. */
  lambda: number;
}

export function poisson(lambda: number): Distribution {
  return onCounts({
    density: (x, log) => poissonDensity(x, lambda, log),
    cdf: (x, lowerTail, log) => poissonCdf(x, lambda, lowerTail, log),
    range: { min: 0, max: Infinity, mean: lambda, sd: Math.sqrt(lambda) },
    draw: (rng, values) => new CountSampler().poisson(lambda).fill(rng, values),
  });
}

const PARAMETERS = { lambda: is.number({ min: 0 }) } satisfies Rules<PoissonParameters>;

const POISSON = family(PARAMETERS, ({ lambda }) => poisson(lambda));

/**
 * The probability of each count under the Poisson distribution, like R's `dpois`.
 *
 * @example
 * dpois(18, { lambda: 20 })
 */
export function dpois<X extends Values>(x: X, options: PoissonParameters & LogOption): Mapped<X> {
  return POISSON.density("dpois", x, options);
}

/**
 * The distribution function of the Poisson distribution, like R's `ppois`.
 *
 * @example
 * ppois(18, { lambda: 20 })
 */
export function ppois<X extends Values>(q: X, options: PoissonParameters & TailOptions): Mapped<X> {
  return POISSON.cdf("ppois", q, options);
}

/**
 * The quantiles of the Poisson distribution, like R's `qpois`.
 *
 * @example
 * qpois(0.95, { lambda: 20 })
 */
export function qpois<X extends Values>(p: X, options: PoissonParameters & TailOptions): Mapped<X> {
  return POISSON.quantile("qpois", p, options);
}

/**
 * Random values from the Poisson distribution.
 *
 * @example
 * rpois(5, { lambda: 20, rng: createRng(1) })
 */
export function rpois(n: number, options: PoissonParameters & RandomOptions): Float64Array {
  return POISSON.random("rpois", n, options);
}
