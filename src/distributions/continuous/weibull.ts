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
import { densityAtZero, fromLog } from "../special/tails.js";
import { STANDARD_GUMBEL } from "./gumbel.js";
import { locationScale } from "./transform.js";

export interface WeibullParameters {
  shape: number;
  /** By default 1. */
  scale?: number;
}

const PARAMETERS = {
  shape: is.number({ above: 0 }),
  scale: is.number({ above: 0 }).or(1),
} satisfies Rules<WeibullParameters>;

const WEIBULL = family(PARAMETERS, ({ shape, scale }) => {
  // −shape · log X has the standard Gumbel distribution.
  const { density, cdf, quantile } = STANDARD_GUMBEL;
  const logShape = Math.log(shape);
  const standard: Distribution = {
    density(x, log) {
      if (x === 0) return densityAtZero(shape, 1, log);
      const logX = Math.log(x);
      return fromLog(x < 0 ? -Infinity : density(-shape * logX, true) + logShape - logX, log);
    },
    cdf: (x, lowerTail, log) => cdf(-shape * Math.log(Math.max(x, 0)), !lowerTail, log),
    quantile: (p, lowerTail, log) => Math.exp(-quantile(p, !lowerTail, log) / shape),
    draw(rng, values) {
      for (let i = 0; i < values.length; i++) {
        values[i] = Math.exp(Math.log(-Math.log(1 - drawFineUniform(rng))) / shape);
      }
    },
  };
  return locationScale(standard, 0, scale);
});

/**
 * The density of the Weibull distribution, like R's `dweibull`.
 *
 * @example
 * dweibull(8, { shape: 2, scale: 10 })
 */
export function dweibull<X extends Values>(x: X, options: WeibullParameters & LogOption): Mapped<X> {
  return WEIBULL.density("dweibull", x, options);
}

/**
 * The distribution function of the Weibull distribution, like R's `pweibull`.
 *
 * @example
 * pweibull(8, { shape: 2, scale: 10 })
 */
export function pweibull<X extends Values>(q: X, options: WeibullParameters & TailOptions): Mapped<X> {
  return WEIBULL.cdf("pweibull", q, options);
}

/**
 * The quantiles of the Weibull distribution, like R's `qweibull`.
 *
 * @example
 * qweibull(0.95, { shape: 2, scale: 10 })
 */
export function qweibull<X extends Values>(p: X, options: WeibullParameters & TailOptions): Mapped<X> {
  return WEIBULL.quantile("qweibull", p, options);
}

/**
 * Random values from the Weibull distribution.
 *
 * @example
 * rweibull(5, { shape: 2, scale: 10, rng: createRng(1) })
 */
export function rweibull(n: number, options: WeibullParameters & RandomOptions): Float64Array {
  return WEIBULL.random("rweibull", n, options);
}
