import { is, type Rules } from "../../core/index.js";
import {
  type Distribution,
  family,
  type LogOption,
  type Mapped,
  type RandomOptions,
  type TailOptions,
  type Values,
} from "../family.js";
import { normalCdf, normalDensity, normalQuantile } from "../special/normal.js";
import { locationScale } from "./transform.js";

export interface NormalParameters {
  /** By default 0. */
  mean?: number;
  /** The standard deviation. By default 1; 0 puts all the mass at the mean. */
  sd?: number;
}

export const STANDARD_NORMAL: Distribution = {
  density(values, log) {
    for (let i = 0; i < values.length; i++) values[i] = normalDensity(values[i], log);
  },
  cdf(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = normalCdf(values[i], lowerTail, log);
  },
  quantile(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = normalQuantile(values[i], lowerTail, log);
  },
};

const PARAMETERS = { mean: is.number().or(0), sd: is.number({ min: 0 }).or(1) } satisfies Rules<NormalParameters>;

const NORMAL = family(PARAMETERS, ({ mean, sd }) => locationScale(STANDARD_NORMAL, mean, sd));

/**
 * The density of the normal distribution, like R's `dnorm`.
 *
 * @example
 * dnorm(130, { mean: 100, sd: 15 })
 */
export function dnorm<X extends Values>(x: X, options?: NormalParameters & LogOption): Mapped<X> {
  return NORMAL.density("dnorm", x, options);
}

/**
 * The distribution function of the normal distribution, like R's `pnorm`.
 *
 * @example
 * pnorm(130, { mean: 100, sd: 15 })
 */
export function pnorm<X extends Values>(q: X, options?: NormalParameters & TailOptions): Mapped<X> {
  return NORMAL.cdf("pnorm", q, options);
}

/**
 * The quantiles of the normal distribution, like R's `qnorm`.
 *
 * @example
 * qnorm(0.95, { mean: 100, sd: 15 })
 */
export function qnorm<X extends Values>(p: X, options?: NormalParameters & TailOptions): Mapped<X> {
  return NORMAL.quantile("qnorm", p, options);
}

/**
 * Random values from the normal distribution, like R's `rnorm`.
 *
 * @example
 * rnorm(5, { mean: 100, sd: 15, rng: createRng(1) })
 */
export function rnorm(n: number, options?: NormalParameters & RandomOptions): Float64Array {
  return NORMAL.random("rnorm", n, options);
}
