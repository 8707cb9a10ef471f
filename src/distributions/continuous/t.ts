import { EigengeneError, is, option, type Rng, type Rules, say } from "../../core/index.js";
import { drawInverseScale, drawLayeredNormal } from "../draw.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { pointwise } from "../pointwise.js";
import { noncentralTCdf, noncentralTDensity, noncentralTQuantile } from "../scalar/noncentral-t.js";
import { tCdf, tDensity, tQuantile } from "../scalar/t.js";

export interface TParameters {
  /** The degrees of freedom. May be Infinity. */
  df: number;
  /** The noncentrality. By default 0. */
  ncp?: number;
}

/** The noncentral functions integrate over a range that grows as 1 / df. */
const LEAST_NONCENTRAL_DF = 1e-6;

const PARAMETERS = {
  df: is.numberOrInfinity({ above: 0 }),
  ncp: is.number({ min: -1e6, max: 1e6 }).or(0),
} satisfies Rules<TParameters>;

const T = family(PARAMETERS, ({ df, ncp }, caller) => {
  const draw = (rng: Rng, values: Float64Array): void => {
    for (let i = 0; i < values.length; i++) values[i] = (drawLayeredNormal(rng) + ncp) * drawInverseScale(rng, df);
  };
  if (ncp === 0) {
    return pointwise({
      density: (x, log) => tDensity(x, df, log),
      cdf: (x, lowerTail, log) => tCdf(x, df, lowerTail, log),
      quantile: (p, lowerTail, log) => tQuantile(p, df, lowerTail, log),
      draw,
    });
  }
  if (df < LEAST_NONCENTRAL_DF) {
    const message = say`with an ${option("ncp")}, ${option("df")} must be at least ${LEAST_NONCENTRAL_DF}, but is ${df}.`;
    throw new EigengeneError("limit-exceeded", caller, message);
  }
  return pointwise({
    density: (x, log) => noncentralTDensity(x, df, ncp, log),
    cdf: (x, lowerTail, log) => noncentralTCdf(x, df, ncp, lowerTail, log),
    quantile: (p, lowerTail, log) => noncentralTQuantile(p, df, ncp, lowerTail, log),
    draw,
  });
});

/**
 * The density of the t distribution, like R's `dt`.
 *
 * @example
 * dt(2.1, { df: 10 })
 */
export function dt<X extends Values>(x: X, options: TParameters & LogOption): Mapped<X> {
  return T.density("dt", x, options);
}

/**
 * The distribution function of the t distribution, like R's `pt`.
 *
 * @example
 * pt(2.1, { df: 10 })
 */
export function pt<X extends Values>(q: X, options: TParameters & TailOptions): Mapped<X> {
  return T.cdf("pt", q, options);
}

/**
 * The quantiles of the t distribution, like R's `qt`.
 *
 * @example
 * qt(0.95, { df: 10 })
 */
export function qt<X extends Values>(p: X, options: TParameters & TailOptions): Mapped<X> {
  return T.quantile("qt", p, options);
}

/**
 * Random values from the t distribution.
 *
 * @example
 * rt(5, { df: 10, rng: createRng(1) })
 */
export function rt(n: number, options: TParameters & RandomOptions): Float64Array {
  return T.random("rt", n, options);
}
