import { EigengeneError, is, option, type Rules, say } from "../../core/index.js";
import { drawGamma } from "../draw.js";
import { drawPoisson } from "../draw-counts.js";
import {
  type Distribution,
  family,
  type LogOption,
  type Mapped,
  type RandomOptions,
  type TailOptions,
  type Values,
} from "../family.js";
import type { Cdf } from "../solve/quantile.js";
import { incompleteBeta, logBetaKernel, logShare } from "../special/incomplete-beta.js";
import { fromLog, fromTail } from "../special/tails.js";
import { onCounts } from "./counts.js";
import { poisson } from "./poisson.js";

export interface NegativeBinomialParameters {
  /** The number of successes waited for, or 1 / dispersion. It need not be whole, and with `mu` may be Infinity. */
  size: number;
  /** The chance of success. Give this or `mu`. */
  prob?: number;
  /** The mean. Give this or `prob`. */
  mu?: number;
}

/** The failures before `size` successes. The chance of each is given, since either may be tiny. */
function negativeBinomial(size: number, success: number, failure: number): Distribution {
  const mean = (size * failure) / success;
  const range = { min: 0, max: Infinity, mean, sd: Math.sqrt(mean) / Math.sqrt(success) };
  const cdf: Cdf = (count, lowerTail, log) => {
    if (count < 0 || count === Infinity) return fromTail(0, count < 0 === lowerTail, log);
    return incompleteBeta(success, failure, size, count + 1, lowerTail, log);
  };
  return onCounts({
    density(count, log) {
      if (count <= 0) return fromLog(count < 0 ? -Infinity : size * logShare(success, failure), log);
      return fromLog(logBetaKernel(success, failure, size, count) - Math.log(count), log);
    },
    cdf,
    range,
    draw(rng, values) {
      for (let i = 0; i < values.length; i++) values[i] = drawPoisson(rng, (drawGamma(rng, size) * failure) / success);
    },
  });
}

const PARAMETERS = {
  size: is.numberOrInfinity({ above: 0 }),
  prob: is.number({ above: 0, max: 1 }).optional(),
  mu: is.number({ min: 0 }).optional(),
} satisfies Rules<NegativeBinomialParameters>;

const NEGATIVE_BINOMIAL = family(PARAMETERS, ({ size, prob, mu }, caller) => {
  if (mu !== undefined && prob === undefined) {
    return size === Infinity ? poisson(mu) : negativeBinomial(size, size / (size + mu), mu / (size + mu));
  }
  if (prob !== undefined && mu === undefined && size < Infinity) return negativeBinomial(size, prob, 1 - prob);
  const problem = say`give either ${option("mu")}, or ${option("prob")} with a finite ${option("size")}, but not both.`;
  throw new EigengeneError("invalid-option", caller, problem);
});

/**
 * The probability of each count under the negative binomial distribution, like R's `dnbinom`.
 *
 * @example
 * dnbinom(4, { size: 2, mu: 10 })
 */
export function dnbinom<X extends Values>(x: X, options: NegativeBinomialParameters & LogOption): Mapped<X> {
  return NEGATIVE_BINOMIAL.density("dnbinom", x, options);
}

/**
 * The distribution function of the negative binomial distribution, like R's `pnbinom`.
 *
 * @example
 * pnbinom(4, { size: 2, mu: 10 })
 */
export function pnbinom<X extends Values>(q: X, options: NegativeBinomialParameters & TailOptions): Mapped<X> {
  return NEGATIVE_BINOMIAL.cdf("pnbinom", q, options);
}

/**
 * The quantiles of the negative binomial distribution, like R's `qnbinom`.
 *
 * @example
 * qnbinom(0.95, { size: 2, mu: 10 })
 */
export function qnbinom<X extends Values>(p: X, options: NegativeBinomialParameters & TailOptions): Mapped<X> {
  return NEGATIVE_BINOMIAL.quantile("qnbinom", p, options);
}

/**
 * Random values from the negative binomial distribution.
 *
 * @example
 * rnbinom(5, { size: 2, mu: 10, rng: createRng(1) })
 */
export function rnbinom(n: number, options: NegativeBinomialParameters & RandomOptions): Float64Array {
  return NEGATIVE_BINOMIAL.random("rnbinom", n, options);
}
