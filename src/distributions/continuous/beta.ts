import { is, type Rules } from "../../core/index.js";
import { drawGammaRatio } from "../draw.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { pointwise } from "../pointwise.js";
import { betaCdf, betaDensity, betaQuantile } from "../scalar/beta.js";

export interface BetaParameters {
  /** Above 0. The mean is `shape1 / (shape1 + shape2)`. */
  shape1: number;
  /** Above 0. */
  shape2: number;
}

const PARAMETERS = { shape1: is.number({ above: 0 }), shape2: is.number({ above: 0 }) } satisfies Rules<BetaParameters>;

const BETA = family(PARAMETERS, ({ shape1, shape2 }) =>
  pointwise({
    density: (x, log) => betaDensity(x, shape1, shape2, log),
    cdf: (x, lowerTail, log) => betaCdf(x, shape1, shape2, lowerTail, log),
    quantile: (p, lowerTail, log) => betaQuantile(p, shape1, shape2, lowerTail, log),
    draw(rng, values) {
      for (let i = 0; i < values.length; i++) values[i] = 1 / (1 + drawGammaRatio(rng, shape2, shape1));
    },
  }),
);

/**
 * The density of the beta distribution, like R's `dbeta`.
 *
 * @example
 * dbeta(0.3, { shape1: 2, shape2: 5 })
 */
export function dbeta<X extends Values>(x: X, options: BetaParameters & LogOption): Mapped<X> {
  return BETA.density("dbeta", x, options);
}

/**
 * The distribution function of the beta distribution, like R's `pbeta`.
 *
 * @example
 * pbeta(0.3, { shape1: 2, shape2: 5 })
 */
export function pbeta<X extends Values>(q: X, options: BetaParameters & TailOptions): Mapped<X> {
  return BETA.cdf("pbeta", q, options);
}

/**
 * The quantiles of the beta distribution, like R's `qbeta`.
 *
 * @example
 * qbeta(0.95, { shape1: 2, shape2: 5 })
 */
export function qbeta<X extends Values>(p: X, options: BetaParameters & TailOptions): Mapped<X> {
  return BETA.quantile("qbeta", p, options);
}

/**
 * Random values from the beta distribution.
 *
 * @example
 * rbeta(5, { shape1: 2, shape2: 5, rng: createRng(1) })
 */
export function rbeta(n: number, options: BetaParameters & RandomOptions): Float64Array {
  return BETA.random("rbeta", n, options);
}
