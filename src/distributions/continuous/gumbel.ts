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
import { quickExp } from "../special/exp.js";
import { fromLog, fromLogTail, toLogTail } from "../special/tails.js";
import { locationScale } from "./transform.js";

export interface GumbelParameters {
  /** The mode. By default 0. */
  loc?: number;
  /** The standard deviation is 1.28 times this. By default 1. */
  scale?: number;
}

/** Past this, the upper tail is exp(−x) to rounding. */
const FAR_TAIL = 40;

export function gumbelDensity(x: number, log: boolean): number {
  return fromLog(x === -Infinity ? x : -x - quickExp(-x), log);
}

export function gumbelCdf(x: number, lowerTail: boolean, log: boolean): number {
  return x > FAR_TAIL ? fromLogTail(-x, !lowerTail, log) : fromLogTail(-quickExp(-x), lowerTail, log);
}

export function gumbelQuantile(p: number, lowerTail: boolean, log: boolean): number {
  // The lower tail's logarithm would underflow.
  const isFar = log && !lowerTail && p < -FAR_TAIL;
  return isFar ? -p : -Math.log(-toLogTail(p, lowerTail, log));
}

const STANDARD: Distribution = {
  density(values, log) {
    for (let i = 0; i < values.length; i++) values[i] = gumbelDensity(values[i], log);
  },
  cdf(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = gumbelCdf(values[i], lowerTail, log);
  },
  quantile(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = gumbelQuantile(values[i], lowerTail, log);
  },
};

const PARAMETERS = { loc: is.number().or(0), scale: is.number({ above: 0 }).or(1) } satisfies Rules<GumbelParameters>;

const GUMBEL = family(PARAMETERS, ({ loc, scale }) => locationScale(STANDARD, loc, scale));

/**
 * The density of the Gumbel distribution, that of maxima, which base R lacks.
 *
 * @example
 * dgumbel(15, { loc: 10, scale: 2 })
 */
export function dgumbel<X extends Values>(x: X, options?: GumbelParameters & LogOption): Mapped<X> {
  return GUMBEL.density("dgumbel", x, options);
}

/**
 * The distribution function of the Gumbel distribution.
 *
 * @example
 * pgumbel(15, { loc: 10, scale: 2 })
 */
export function pgumbel<X extends Values>(q: X, options?: GumbelParameters & TailOptions): Mapped<X> {
  return GUMBEL.cdf("pgumbel", q, options);
}

/**
 * The quantiles of the Gumbel distribution.
 *
 * @example
 * qgumbel(0.95, { loc: 10, scale: 2 })
 */
export function qgumbel<X extends Values>(p: X, options?: GumbelParameters & TailOptions): Mapped<X> {
  return GUMBEL.quantile("qgumbel", p, options);
}

/**
 * Random values from the Gumbel distribution.
 *
 * @example
 * rgumbel(5, { loc: 10, scale: 2, rng: createRng(1) })
 */
export function rgumbel(n: number, options?: GumbelParameters & RandomOptions): Float64Array {
  return GUMBEL.random("rgumbel", n, options);
}
