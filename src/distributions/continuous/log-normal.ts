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
import { exponentiate, quickExp } from "../special/exp.js";
import { normalDensity } from "../special/normal.js";
import { STANDARD_NORMAL } from "./normal.js";
import { pointMass } from "./transform.js";

export interface LogNormalParameters {
  /** The mean of the logarithm. By default 0. */
  meanlog?: number;
  /** The standard deviation of the logarithm. By default 1. */
  sdlog?: number;
}

const PARAMETERS = {
  meanlog: is.number().or(0),
  sdlog: is.number({ min: 0 }).or(1),
} satisfies Rules<LogNormalParameters>;

const LOG_NORMAL = family(PARAMETERS, ({ meanlog, sdlog }) => {
  const logSd = Math.log(sdlog);
  const spread: Distribution = {
    density(values, log) {
      for (let i = 0; i < values.length; i++) {
        const logX = Math.log(values[i]);
        const logDensity = normalDensity((logX - meanlog) / sdlog, true) - logSd - logX;
        values[i] = values[i] > 0 ? logDensity : -Infinity;
      }
      if (!log) exponentiate(values);
    },
    cdf(values, lowerTail, log) {
      for (let i = 0; i < values.length; i++) values[i] = (Math.log(Math.max(values[i], 0)) - meanlog) / sdlog;
      STANDARD_NORMAL.cdf(values, lowerTail, log);
    },
    quantile(values, lowerTail, log) {
      STANDARD_NORMAL.quantile(values, lowerTail, log);
      for (let i = 0; i < values.length; i++) values[i] = quickExp(meanlog + sdlog * values[i]);
    },
  };
  return sdlog > 0 ? spread : pointMass(Math.exp(meanlog), 0, Infinity);
});

/**
 * The density of the log-normal distribution, like R's `dlnorm`.
 *
 * @example
 * dlnorm(4, { meanlog: 1, sdlog: 0.5 })
 */
export function dlnorm<X extends Values>(x: X, options?: LogNormalParameters & LogOption): Mapped<X> {
  return LOG_NORMAL.density("dlnorm", x, options);
}

/**
 * The distribution function of the log-normal distribution, like R's `plnorm`.
 *
 * @example
 * plnorm(4, { meanlog: 1, sdlog: 0.5 })
 */
export function plnorm<X extends Values>(q: X, options?: LogNormalParameters & TailOptions): Mapped<X> {
  return LOG_NORMAL.cdf("plnorm", q, options);
}

/**
 * The quantiles of the log-normal distribution, like R's `qlnorm`.
 *
 * @example
 * qlnorm(0.95, { meanlog: 1, sdlog: 0.5 })
 */
export function qlnorm<X extends Values>(p: X, options?: LogNormalParameters & TailOptions): Mapped<X> {
  return LOG_NORMAL.quantile("qlnorm", p, options);
}

/**
 * Random values from the log-normal distribution.
 *
 * @example
 * rlnorm(5, { meanlog: 1, sdlog: 0.5, rng: createRng(1) })
 */
export function rlnorm(n: number, options?: LogNormalParameters & RandomOptions): Float64Array {
  return LOG_NORMAL.random("rlnorm", n, options);
}
