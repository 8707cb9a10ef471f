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
import { densityAtZero } from "../special/tails.js";
import { gumbelCdf, gumbelDensity, gumbelQuantile } from "./gumbel.js";
import { locationScale } from "./transform.js";

export interface WeibullParameters {
  /** Above 0. The hazard falls with time below 1, and rises above it. */
  shape: number;
  /** The value that 63% lie below. By default 1. */
  scale?: number;
}

const PARAMETERS = {
  shape: is.number({ above: 0 }),
  scale: is.number({ above: 0 }).or(1),
} satisfies Rules<WeibullParameters>;

const WEIBULL = family(PARAMETERS, ({ shape, scale }) => {
  // −shape · log X has the standard Gumbel distribution.
  const logShape = Math.log(shape);
  const standard: Distribution = {
    density(values, log) {
      for (let i = 0; i < values.length; i++) {
        const logX = Math.log(values[i]);
        if (values[i] > 0) values[i] = gumbelDensity(-shape * logX, true) + logShape - logX;
        else values[i] = values[i] === 0 ? densityAtZero(shape, 1, true) : -Infinity;
      }
      if (!log) exponentiate(values);
    },
    cdf(values, lowerTail, log) {
      for (let i = 0; i < values.length; i++) {
        values[i] = gumbelCdf(-shape * Math.log(Math.max(values[i], 0)), !lowerTail, log);
      }
    },
    quantile(values, lowerTail, log) {
      for (let i = 0; i < values.length; i++) values[i] = -gumbelQuantile(values[i], !lowerTail, log) / shape;
      exponentiate(values);
    },
    draw(rng, values) {
      // In loops of their own, the steps for one value overlap with those for the next.
      for (let i = 0; i < values.length; i++) values[i] = -Math.log(1 - drawFineUniform(rng));
      for (let i = 0; i < values.length; i++) values[i] = Math.log(values[i]) / shape;
      exponentiate(values);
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
