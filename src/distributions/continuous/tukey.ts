import { is, type Rules } from "../../core/index.js";
import { family, type Mapped, type TailOptions, type Values } from "../family.js";
import { pointwise } from "../pointwise.js";
import { tukeyCdf, tukeyQuantile } from "../scalar/tukey.js";

export interface TukeyParameters {
  /** The number of means whose range is taken. */
  nmeans: number;
  /** The degrees of freedom of the standard deviation, at least 1. May be Infinity. */
  df: number;
}

const PARAMETERS = {
  nmeans: is.number({ min: 2, max: 1e6 }),
  df: is.numberOrInfinity({ min: 1 }),
} satisfies Rules<TukeyParameters>;

const TUKEY = family(PARAMETERS, ({ nmeans, df }) =>
  pointwise({
    // As in R, there is no dtukey.
    density: () => NaN,
    cdf: (q, lowerTail, log) => tukeyCdf(q, nmeans, df, lowerTail, log),
    quantile: (p, lowerTail, log) => tukeyQuantile(p, nmeans, df, lowerTail, log),
  }),
);

/**
 * The distribution function of the studentized range, like R's `ptukey`.
 *
 * @example
 * ptukey(3.5, { nmeans: 3, df: 12, lowerTail: false })
 */
export function ptukey<X extends Values>(q: X, options: TukeyParameters & TailOptions): Mapped<X> {
  return TUKEY.cdf("ptukey", q, options);
}

/**
 * The quantiles of the studentized range, like R's `qtukey`.
 *
 * @example
 * qtukey(0.95, { nmeans: 3, df: 12 })
 */
export function qtukey<X extends Values>(p: X, options: TukeyParameters & TailOptions): Mapped<X> {
  return TUKEY.quantile("qtukey", p, options);
}
