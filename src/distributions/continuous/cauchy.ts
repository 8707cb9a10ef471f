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
import { fromTail, isBelowHalf, toTail } from "../special/tails.js";
import { locationScale } from "./transform.js";

export interface CauchyParameters {
  /** The median. By default 0. */
  location?: number;
  /** Half the distance between the quartiles. By default 1. */
  scale?: number;
}

function cauchyDensity(x: number, log: boolean): number {
  return log ? -Math.log(Math.PI) - 2 * Math.log(Math.hypot(1, x)) : 1 / (Math.PI * (1 + x * x));
}

function cauchyCdf(x: number, lowerTail: boolean, log: boolean): number {
  return fromTail(Math.atan(1 / Math.abs(x)) / Math.PI, x < 0 === lowerTail, log);
}

function cauchyQuantile(p: number, lowerTail: boolean, log: boolean): number {
  const isSmaller = isBelowHalf(p, log);
  const tail = toTail(p, isSmaller, log);
  const distance = tail > 0.25 ? Math.tan(Math.PI * (0.5 - tail)) : 1 / Math.tan(Math.PI * tail);
  return isSmaller === lowerTail ? -distance : distance;
}

const STANDARD: Distribution = {
  density(values, log) {
    for (let i = 0; i < values.length; i++) values[i] = cauchyDensity(values[i], log);
  },
  cdf(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = cauchyCdf(values[i], lowerTail, log);
  },
  quantile(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = cauchyQuantile(values[i], lowerTail, log);
  },
  draw(rng, values) {
    for (let i = 0; i < values.length; i++) values[i] = Math.tan(Math.PI * (drawFineUniform(rng) - 0.5));
  },
};

const PARAMETERS = {
  location: is.number().or(0),
  scale: is.number({ above: 0 }).or(1),
} satisfies Rules<CauchyParameters>;

const CAUCHY = family(PARAMETERS, ({ location, scale }) => locationScale(STANDARD, location, scale));

/**
 * The density of the Cauchy distribution, like R's `dcauchy`.
 *
 * @example
 * dcauchy(3, { location: 1, scale: 2 })
 */
export function dcauchy<X extends Values>(x: X, options?: CauchyParameters & LogOption): Mapped<X> {
  return CAUCHY.density("dcauchy", x, options);
}

/**
 * The distribution function of the Cauchy distribution, like R's `pcauchy`.
 *
 * @example
 * pcauchy(3, { location: 1, scale: 2 })
 */
export function pcauchy<X extends Values>(q: X, options?: CauchyParameters & TailOptions): Mapped<X> {
  return CAUCHY.cdf("pcauchy", q, options);
}

/**
 * The quantiles of the Cauchy distribution, like R's `qcauchy`.
 *
 * @example
 * qcauchy(0.95, { location: 1, scale: 2 })
 */
export function qcauchy<X extends Values>(p: X, options?: CauchyParameters & TailOptions): Mapped<X> {
  return CAUCHY.quantile("qcauchy", p, options);
}

/**
 * Random values from the Cauchy distribution.
 *
 * @example
 * rcauchy(5, { location: 1, scale: 2, rng: createRng(1) })
 */
export function rcauchy(n: number, options?: CauchyParameters & RandomOptions): Float64Array {
  return CAUCHY.random("rcauchy", n, options);
}
