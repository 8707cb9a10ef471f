// Summaries that go by the order of the values.
import {
  is,
  isRecord,
  type Numbers,
  readArgument,
  readOptions,
  readVector,
  refuseOptions,
  type Rules,
} from "../../core/index.js";
import { iqrOf, quantilesOf } from "../numerics/quantiles.js";
import { countBelow, ranksOf, type TiesMethod } from "../numerics/ranks.js";
import { orderOf, sortedOf } from "../numerics/sorting.js";
import { readSummarized, SUMMARY_OPTIONS, type SummaryOptions } from "./summaries.js";

export interface QuantileOptions extends SummaryOptions {
  /**
   * Which of Hyndman and Fan's nine definitions. By default 7, as in R and NumPy. Types 1 and 3 give only values of the
   * data, 6 is that of SPSS, and 8 is nearly unbiased in the median. They differ only in small samples and far tails.
   */
  type?: number;
}

export interface RankOptions {
  /**
   * What equal values get: the `"average"` of their ranks (the default, which rank tests need), the `"min"` or `"max"`
   * of them, or distinct ranks that start from the `"first"` or the `"last"` to appear.
   */
  tiesMethod?: TiesMethod;
}

const QUANTILE_OPTIONS = {
  ...SUMMARY_OPTIONS,
  type: is.integer({ min: 1, max: 9 }).or(7),
} satisfies Rules<QuantileOptions>;

const PROBABILITY = is.number({ min: 0, max: 1 });

const RANK_OPTIONS = {
  tiesMethod: is.oneOf("average", "min", "max", "first", "last").or("average"),
} satisfies Rules<RankOptions>;

/**
 * Sample quantiles, like R's `quantile`: a number for a number, a vector for a vector. They are `NaN` for no values.
 *
 * @param probs From 0 to 1; any other is an error. By default 0, 0.25, 0.5, 0.75 and 1.
 *
 * @example
 * quantile([9, 2, 4, 30, 11], [0.1, 0.9], { type: 6 })
 */
export function quantile(x: Numbers, probs: number, options?: QuantileOptions): number;
export function quantile(x: Numbers, probs?: ArrayLike<number>, options?: QuantileOptions): Float64Array;
export function quantile(x: Numbers, options?: QuantileOptions): Float64Array;
export function quantile(x: Numbers, second?: unknown, third?: QuantileOptions): number | Float64Array {
  const [probs = [0, 0.25, 0.5, 0.75, 1], options] = isRecord(second) && !third ? [undefined, second] : [second, third];
  const settings = readOptions("quantile", options, QUANTILE_OPTIONS);
  const values = readSummarized("quantile", x, settings);
  const probability = (name: string, p: number): number => readArgument("quantile", name, p, PROBABILITY);
  if (typeof probs === "number") return quantilesOf(values, [probability("probs", probs)], settings.type)[0];
  const checked = Array.from(readVector("quantile", "probs", probs), (p, i) => probability(`probs[${i}]`, p));
  return Float64Array.from(quantilesOf(values, checked, settings.type));
}

/**
 * The distance between the first and third quartiles, like R's `IQR`.
 *
 * @example
 * iqr([9, 2, 4, 30, 11])
 */
export function iqr(x: Numbers, options?: QuantileOptions): number {
  const settings = readOptions("iqr", options, QUANTILE_OPTIONS);
  return iqrOf(readSummarized("iqr", x, settings), settings.type);
}

/**
 * The rank of each value, from 1 for the smallest, like R's `rank`. A missing value's rank is `NaN`.
 *
 * @example
 * rank([30, 10, 30, 20], { tiesMethod: "min" })
 */
export function rank(x: Numbers, options?: RankOptions): Float64Array {
  const { tiesMethod } = readOptions("rank", options, RANK_OPTIONS);
  return ranksOf(readVector("rank", "x", x), tiesMethod).ranks;
}

/**
 * The share of the values that are at most each of `at`, like R's `ecdf(x)(at)`. Missing values of `x` are left out,
 * and one of `at` gives `NaN`.
 *
 * @example
 * ecdf([9, 2, 4, 30], [4, 10])
 */
export function ecdf(x: Numbers, at: number): number;
export function ecdf(x: Numbers, at: Numbers): Float64Array;
export function ecdf(x: Numbers, at: number | Numbers, ...extra: []): number | Float64Array {
  refuseOptions("ecdf", extra);
  const sorted = sortedOf(readVector("ecdf", "x", x));
  if (typeof at === "number") return Number.isNaN(at) ? NaN : countBelow(sorted, at, true) / sorted.length;
  const points = readVector("ecdf", "at", at);
  // In rising order the points need one walk along the values, and no search for each.
  const rising = orderOf(points);
  const shares = new Float64Array(points.length).fill(NaN);
  for (let i = 0, count = 0; i < rising.order.length; i++) {
    while (count < sorted.length && sorted[count] <= rising.sorted[i]) count++;
    shares[rising.order[i]] = count / sorted.length;
  }
  return shares;
}

/**
 * The most frequent values, in rising order: all of them, if none repeats. Missing values are left out.
 *
 * @example
 * modes([2, 7, 2, 30, 30])
 */
export function modes(x: Numbers, ...extra: []): Float64Array {
  refuseOptions("modes", extra);
  const sorted = sortedOf(readVector("modes", "x", x));
  let found: number[] = [];
  let most = 0;
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    while (sorted[end] === sorted[start]) end++;
    if (end - start > most) [found, most] = [[], end - start];
    if (end - start === most) found.push(sorted[start]);
  }
  return Float64Array.from(found);
}
