import { is, readOptions, type Rules } from "../../core/index.js";
import { type Mapped, mapProbabilities, mapValues, TAIL_OPTIONS, type TailOptions, type Values } from "../family.js";
import { tukeyCdf, tukeyQuantile } from "../scalar/tukey.js";

export interface TukeyParameters {
  /** The number of means whose range is taken. */
  nmeans: number;
  /** The degrees of freedom of the standard deviation, at least 1. May be Infinity. */
  df: number;
}

const TUKEY_OPTIONS = {
  nmeans: is.number({ min: 2, max: 1e6 }),
  df: is.numberOrInfinity({ min: 1 }),
  ...TAIL_OPTIONS,
} satisfies Rules<TukeyParameters & TailOptions>;

/**
 * The distribution function of the studentized range, like R's `ptukey`.
 *
 * @example
 * ptukey(3.5, { nmeans: 3, df: 12, lowerTail: false })
 */
export function ptukey<X extends Values>(q: X, options: TukeyParameters & TailOptions): Mapped<X> {
  const { nmeans, df, lowerTail, log } = readOptions("ptukey", options, TUKEY_OPTIONS);
  return mapValues("ptukey", "q", q, (value) => tukeyCdf(value, nmeans, df, lowerTail, log));
}

/**
 * The quantiles of the studentized range, like R's `qtukey`.
 *
 * @example
 * qtukey(0.95, { nmeans: 3, df: 12 })
 */
export function qtukey<X extends Values>(p: X, options: TukeyParameters & TailOptions): Mapped<X> {
  const { nmeans, df, lowerTail, log } = readOptions("qtukey", options, TUKEY_OPTIONS);
  return mapProbabilities("qtukey", p, log, (value) => tukeyQuantile(value, nmeans, df, lowerTail, log));
}
