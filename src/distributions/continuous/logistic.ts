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
import { fromLog, logAdd, toLogTail } from "../special/tails.js";
import { locationScale } from "./transform.js";

export interface LogisticParameters {
  /** By default 0. */
  location?: number;
  /** By default 1. */
  scale?: number;
}

const STANDARD: Distribution = {
  density(x, log) {
    const odds = Math.exp(-Math.abs(x));
    return log ? -Math.abs(x) - 2 * Math.log1p(odds) : odds / ((1 + odds) * (1 + odds));
  },
  cdf(x, lowerTail, log) {
    const logOddsAgainst = lowerTail ? -x : x;
    return log || logOddsAgainst > 700
      ? fromLog(0 - logAdd(0, logOddsAgainst), log)
      : 1 / (1 + Math.exp(logOddsAgainst));
  },
  quantile(p, lowerTail, log) {
    if (log) return toLogTail(p, lowerTail, log) - toLogTail(p, !lowerTail, log);
    const smaller = Math.min(p, 1 - p);
    const distance = smaller > 1e-300 ? Math.log1p((1 - 2 * smaller) / smaller) : -Math.log(smaller);
    return p < 0.5 === lowerTail ? -distance : distance;
  },
  draw(rng, values) {
    for (let i = 0; i < values.length; i++) {
      const chance = drawFineUniform(rng);
      values[i] = Math.log(chance / (1 - chance));
    }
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
