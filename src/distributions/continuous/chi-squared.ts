import { is, type Rng, type Rules } from "../../core/index.js";
import { drawGamma } from "../draw.js";
import { drawPoisson } from "../draw-counts.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { pointwise } from "../pointwise.js";
import { chisqCdf, chisqDensity, chisqQuantile } from "../scalar/gamma.js";
import { noncentralChisqCdf, noncentralChisqDensity, noncentralChisqQuantile } from "../scalar/poisson-mixture.js";

export interface ChiSquaredParameters {
  /** The degrees of freedom. */
  df: number;
  /** The noncentrality. By default 0. */
  ncp?: number;
}

const PARAMETERS = {
  df: is.number({ above: 0 }),
  ncp: is.number({ min: 0, max: 1e12 }).or(0),
} satisfies Rules<ChiSquaredParameters>;

const CHI_SQUARED = family(PARAMETERS, ({ df, ncp }) => {
  const draw = (rng: Rng, values: Float64Array): void => {
    for (let i = 0; i < values.length; i++) values[i] = 2 * drawGamma(rng, df / 2 + drawPoisson(rng, ncp / 2));
  };
  if (ncp === 0) {
    return pointwise({
      density: (x, log) => chisqDensity(x, df, log),
      cdf: (x, lowerTail, log) => chisqCdf(x, df, lowerTail, log),
      quantile: (p, lowerTail, log) => chisqQuantile(p, df, lowerTail, log),
      draw,
    });
  }
  return pointwise({
    density: (x, log) => noncentralChisqDensity(x, df, ncp, log),
    cdf: (x, lowerTail, log) => noncentralChisqCdf(x, df, ncp, lowerTail, log),
    quantile: (p, lowerTail, log) => noncentralChisqQuantile(p, df, ncp, lowerTail, log),
    draw,
  });
});

/**
 * The density of the chi-squared distribution, like R's `dchisq`.
 *
 * @example
 * dchisq(7.8, { df: 3 })
 */
export function dchisq<X extends Values>(x: X, options: ChiSquaredParameters & LogOption): Mapped<X> {
  return CHI_SQUARED.density("dchisq", x, options);
}

/**
 * The distribution function of the chi-squared distribution, like R's `pchisq`.
 *
 * @example
 * pchisq(7.8, { df: 3 })
 */
export function pchisq<X extends Values>(q: X, options: ChiSquaredParameters & TailOptions): Mapped<X> {
  return CHI_SQUARED.cdf("pchisq", q, options);
}

/**
 * The quantiles of the chi-squared distribution, like R's `qchisq`.
 *
 * @example
 * qchisq(0.95, { df: 3 })
 */
export function qchisq<X extends Values>(p: X, options: ChiSquaredParameters & TailOptions): Mapped<X> {
  return CHI_SQUARED.quantile("qchisq", p, options);
}

/**
 * Random values from the chi-squared distribution.
 *
 * @example
 * rchisq(5, { df: 3, rng: createRng(1) })
 */
export function rchisq(n: number, options: ChiSquaredParameters & RandomOptions): Float64Array {
  return CHI_SQUARED.random("rchisq", n, options);
}
