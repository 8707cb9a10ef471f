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
import { fromLog, logAdd, toLogTail } from "../special/tails.js";
import { locationScale } from "./transform.js";

export interface LogisticParameters {
  /** The mean. By default 0. */
  location?: number;
  /** The standard deviation is 1.81 times this. By default 1. */
  scale?: number;
}

function logisticDensity(x: number, log: boolean): number {
  const odds = quickExp(-Math.abs(x));
  return log ? -Math.abs(x) - 2 * Math.log1p(odds) : odds / ((1 + odds) * (1 + odds));
}

function logisticCdf(x: number, lowerTail: boolean, log: boolean): number {
  const logOddsAgainst = lowerTail ? -x : x;
  return log || logOddsAgainst > 700 ? fromLog(0 - logAdd(0, logOddsAgainst), log) : 1 / (1 + quickExp(logOddsAgainst));
}

function logisticQuantile(p: number, lowerTail: boolean, log: boolean): number {
  if (log) return toLogTail(p, lowerTail, log) - toLogTail(p, !lowerTail, log);
  // Near a half, the logarithm of the odds would magnify their rounding.
  const logOdds = Math.abs(p - 0.5) > 0.05 ? Math.log(p / (1 - p)) : Math.log1p((2 * p - 1) / (1 - p));
  return lowerTail ? logOdds : 0 - logOdds;
}

const STANDARD: Distribution = {
  density(values, log) {
    for (let i = 0; i < values.length; i++) values[i] = logisticDensity(values[i], log);
  },
  cdf(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = logisticCdf(values[i], lowerTail, log);
  },
  quantile(values, lowerTail, log) {
    for (let i = 0; i < values.length; i++) values[i] = logisticQuantile(values[i], lowerTail, log);
  },
};

const PARAMETERS = {
  location: is.number().or(0),
  scale: is.number({ above: 0 }).or(1),
} satisfies Rules<LogisticParameters>;

const LOGISTIC = family(PARAMETERS, ({ location, scale }) => locationScale(STANDARD, location, scale));

/**
 * The density of the logistic distribution, like R's `dlogis`.
 *
 * @example
 * dlogis(3, { location: 1, scale: 2 })
 */
export function dlogis<X extends Values>(x: X, options?: LogisticParameters & LogOption): Mapped<X> {
  return LOGISTIC.density("dlogis", x, options);
}

/**
 * The distribution function of the logistic distribution, like R's `plogis`.
 *
 * @example
 * plogis(3, { location: 1, scale: 2 })
 */
export function plogis<X extends Values>(q: X, options?: LogisticParameters & TailOptions): Mapped<X> {
  return LOGISTIC.cdf("plogis", q, options);
}

/**
 * The quantiles of the logistic distribution, like R's `qlogis`.
 *
 * @example
 * qlogis(0.95, { location: 1, scale: 2 })
 */
export function qlogis<X extends Values>(p: X, options?: LogisticParameters & TailOptions): Mapped<X> {
  return LOGISTIC.quantile("qlogis", p, options);
}

/**
 * Random values from the logistic distribution.
 *
 * @example
 * rlogis(5, { location: 1, scale: 2, rng: createRng(1) })
 */
export function rlogis(n: number, options?: LogisticParameters & RandomOptions): Float64Array {
  return LOGISTIC.random("rlogis", n, options);
}
