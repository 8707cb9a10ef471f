import { is, type Rules } from "../../core/index.js";
import { drawFineUniform } from "../draw.js";
import {
  type Distribution,
  family,
  type LogOption,
  type Mapped,
  type RandomOptions,
  type TailOptions,
  type Values,
} from "../family.js";
import { exponentiate } from "../special/exp.js";
import { fromLogTail, toLogTail } from "../special/tails.js";
import { locationScale } from "./transform.js";

export interface ExponentialParameters {
  /** One over the mean. By default 1. */
  rate?: number;
}

const STANDARD: Distribution = {
  density(values, log) {
    for (let i = 0; i < values.length; i++) values[i] = values[i] < 0 ? -Infinity : 0 - values[i];
    if (!log) exponentiate(values);
  },
  cdf(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = fromLogTail(Math.min(0 - values[i], 0), !lowerTail, log);
  },
  quantile(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = 0 - toLogTail(values[i], !lowerTail, log);
  },
  draw(rng, values) {
    for (let i = 0; i < values.length; i++) values[i] = -Math.log(1 - drawFineUniform(rng));
  },
};

const PARAMETERS = { rate: is.number({ above: 0 }).or(1) } satisfies Rules<ExponentialParameters>;

const EXPONENTIAL = family(PARAMETERS, ({ rate }) => locationScale(STANDARD, 0, 1 / rate));

/**
 * The density of the exponential distribution, like R's `dexp`.
 *
 * @example
 * dexp(1.5, { rate: 2 })
 */
export function dexp<X extends Values>(x: X, options?: ExponentialParameters & LogOption): Mapped<X> {
  return EXPONENTIAL.density("dexp", x, options);
}

/**
 * The distribution function of the exponential distribution, like R's `pexp`.
 *
 * @example
 * pexp(1.5, { rate: 2 })
 */
export function pexp<X extends Values>(q: X, options?: ExponentialParameters & TailOptions): Mapped<X> {
  return EXPONENTIAL.cdf("pexp", q, options);
}

/**
 * The quantiles of the exponential distribution, like R's `qexp`.
 *
 * @example
 * qexp(0.95, { rate: 2 })
 */
export function qexp<X extends Values>(p: X, options?: ExponentialParameters & TailOptions): Mapped<X> {
  return EXPONENTIAL.quantile("qexp", p, options);
}

/**
 * Random values from the exponential distribution.
 *
 * @example
 * rexp(5, { rate: 2, rng: createRng(1) })
 */
export function rexp(n: number, options?: ExponentialParameters & RandomOptions): Float64Array {
  return EXPONENTIAL.random("rexp", n, options);
}
