import { is, type Rules } from "../../core/index.js";
import { CountSampler } from "../draw-counts.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { binomialCdf, binomialDensity } from "../scalar/binomial.js";
import { onCounts } from "./counts.js";

export interface BinomialParameters {
  /** The number of trials. */
  size: number;
  /** The chance of success in each. */
  prob: number;
}

const PARAMETERS = {
  size: is.integer({ min: 0 }),
  prob: is.number({ min: 0, max: 1 }),
} satisfies Rules<BinomialParameters>;

const BINOMIAL = family(PARAMETERS, ({ size, prob }) =>
  onCounts({
    density: (x, log) => binomialDensity(x, size, prob, log),
    cdf: (x, lowerTail, log) => binomialCdf(x, size, prob, lowerTail, log),
    range: { min: 0, max: size, mean: size * prob, sd: Math.sqrt(size * prob * (1 - prob)) },
    draw: (rng, values) => new CountSampler().binomial(size, prob).fill(rng, values),
  }),
);

/**
 * The probability of each count under the binomial distribution, like R's `dbinom`.
 *
 * @example
 * dbinom(14, { size: 20, prob: 0.5 })
 */
export function dbinom<X extends Values>(x: X, options: BinomialParameters & LogOption): Mapped<X> {
  return BINOMIAL.density("dbinom", x, options);
}

/**
 * The distribution function of the binomial distribution, like R's `pbinom`.
 *
 * @example
 * pbinom(14, { size: 20, prob: 0.5 })
 */
export function pbinom<X extends Values>(q: X, options: BinomialParameters & TailOptions): Mapped<X> {
  return BINOMIAL.cdf("pbinom", q, options);
}

/**
 * The quantiles of the binomial distribution, like R's `qbinom`.
 *
 * @example
 * qbinom(0.95, { size: 20, prob: 0.5 })
 */
export function qbinom<X extends Values>(p: X, options: BinomialParameters & TailOptions): Mapped<X> {
  return BINOMIAL.quantile("qbinom", p, options);
}

/**
 * Random values from the binomial distribution.
 *
 * @example
 * rbinom(5, { size: 20, prob: 0.5, rng: createRng(1) })
 */
export function rbinom(n: number, options: BinomialParameters & RandomOptions): Float64Array {
  return BINOMIAL.random("rbinom", n, options);
}
