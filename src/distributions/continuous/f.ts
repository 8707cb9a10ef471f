import { is, type Rng, type Rules } from "../../core/index.js";
import { drawGamma, drawGammaRatio, drawInverseScale } from "../draw.js";
import { drawPoisson } from "../draw-counts.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { pointwise } from "../pointwise.js";
import { fCdf, fDensity, fQuantile } from "../scalar/f.js";
import { noncentralFCdf, noncentralFDensity, noncentralFQuantile } from "../scalar/poisson-mixture.js";

export interface FParameters {
  /** The numerator's degrees of freedom. May be Infinity. */
  df1: number;
  /** The denominator's degrees of freedom. May be Infinity. */
  df2: number;
  /** The noncentrality. By default 0. */
  ncp?: number;
}

const PARAMETERS = {
  df1: is.numberOrInfinity({ above: 0 }),
  df2: is.numberOrInfinity({ above: 0 }),
  ncp: is.number({ min: 0, max: 1e12 }).or(0),
} satisfies Rules<FParameters>;

function drawF(rng: Rng, df1: number, df2: number, ncp: number): number {
  if (df1 === Infinity) return drawInverseScale(rng, df2) ** 2;
  const shape = df1 / 2 + drawPoisson(rng, ncp / 2);
  return df2 === Infinity ? drawGamma(rng, shape) / (df1 / 2) : (drawGammaRatio(rng, shape, df2 / 2) * df2) / df1;
}

const F = family(PARAMETERS, ({ df1, df2, ncp }) => {
  const draw = (rng: Rng, values: Float64Array): void => {
    for (let i = 0; i < values.length; i++) values[i] = drawF(rng, df1, df2, ncp);
  };
  if (ncp === 0 || df1 === Infinity) {
    return pointwise({
      density: (x, log) => fDensity(x, df1, df2, log),
      cdf: (x, lowerTail, log) => fCdf(x, df1, df2, lowerTail, log),
      quantile: (p, lowerTail, log) => fQuantile(p, df1, df2, lowerTail, log),
      draw,
    });
  }
  return pointwise({
    density: (x, log) => noncentralFDensity(x, df1, df2, ncp, log),
    cdf: (x, lowerTail, log) => noncentralFCdf(x, df1, df2, ncp, lowerTail, log),
    quantile: (p, lowerTail, log) => noncentralFQuantile(p, df1, df2, ncp, lowerTail, log),
    draw,
  });
});

/**
 * The density of the F distribution, like R's `df`.
 *
 * @example
 * df(3.1, { df1: 3, df2: 20 })
 */
export function df<X extends Values>(x: X, options: FParameters & LogOption): Mapped<X> {
  return F.density("df", x, options);
}

/**
 * The distribution function of the F distribution, like R's `pf`.
 *
 * @example
 * pf(3.1, { df1: 3, df2: 20 })
 */
export function pf<X extends Values>(q: X, options: FParameters & TailOptions): Mapped<X> {
  return F.cdf("pf", q, options);
}

/**
 * The quantiles of the F distribution, like R's `qf`.
 *
 * @example
 * qf(0.95, { df1: 3, df2: 20 })
 */
export function qf<X extends Values>(p: X, options: FParameters & TailOptions): Mapped<X> {
  return F.quantile("qf", p, options);
}

/**
 * Random values from the F distribution.
 *
 * @example
 * rf(5, { df1: 3, df2: 20, rng: createRng(1) })
 */
export function rf(n: number, options: FParameters & RandomOptions): Float64Array {
  return F.random("rf", n, options);
}
