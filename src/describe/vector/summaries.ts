import { is, type Numbers, readOptions, readVector, refuseOptions, type Rules } from "../../core/index.js";
import { hasMissing, presentValues } from "../numerics/missing.js";
import { meanOf, sdOf, sumOf, varianceOf } from "../numerics/moments.js";
import { medianOf, quantilesOf } from "../numerics/quantiles.js";
import { sortPartly } from "../numerics/sorting.js";

export interface SummaryOptions {
  /** Whether missing values are left out. By default false, so that one makes the result `NaN` and cannot go unseen. */
  naRm?: boolean;
}

export interface MeanOptions extends SummaryOptions {
  /**
   * The share of the values that is left out at each end. By default 0. More resists outliers and uses less of the
   * data; 0.5, the most, gives the median.
   */
  trim?: number;
}

export interface MadOptions extends SummaryOptions {
  /** What the deviations are measured from. By default, the median. */
  center?: number;
  /**
   * What the result is multiplied by. By default 1.4826, which makes it estimate a normal's standard deviation; 1 gives
   * the plain median of the deviations.
   */
  constant?: number;
}

export interface Description {
  kind: "description";
  /** How many values are not missing. */
  n: number;
  missing: number;
  min: number;
  /** The first quartile, as `quantile` gives it. */
  q1: number;
  median: number;
  mean: number;
  /** The third quartile. */
  q3: number;
  max: number;
  sd: number;
}

export const SUMMARY_OPTIONS = { naRm: is.boolean().or(false) } satisfies Rules<SummaryOptions>;

const MEAN_OPTIONS = { ...SUMMARY_OPTIONS, trim: is.number({ min: 0, max: 0.5 }).or(0) } satisfies Rules<MeanOptions>;

const MAD_OPTIONS = {
  ...SUMMARY_OPTIONS,
  center: is.number().optional(),
  constant: is.number({ above: 0 }).or(1.4826),
} satisfies Rules<MadOptions>;

/** `x`, without its missing values if `naRm`. It may be the caller's own array: do not write to it. */
export function readSummarized(caller: string, x: unknown, { naRm }: { naRm: boolean }): Float64Array {
  const values = readVector(caller, "x", x);
  return naRm ? presentValues(values) : values;
}

function summarize(caller: string, x: unknown, options: unknown, statistic: (values: Float64Array) => number): number {
  return statistic(readSummarized(caller, x, readOptions(caller, options, SUMMARY_OPTIONS)));
}

/**
 * The sum, like R's `sum`, without the rounding errors that pile up in a plain loop. It is 0 for no values.
 *
 * @example
 * sum([0.1, 0.2, 0.3])
 */
export function sum(x: Numbers, options?: SummaryOptions): number {
  return summarize("sum", x, options, sumOf);
}

/**
 * The arithmetic mean, like R's `mean`. It is `NaN` for no values.
 *
 * @example
 * mean([4, null, 7], { naRm: true })
 */
export function mean(x: Numbers, options?: MeanOptions): number {
  const settings = readOptions("mean", options, MEAN_OPTIONS);
  const values = readSummarized("mean", x, settings);
  if (settings.trim === 0 || hasMissing(values)) return meanOf(values);
  const cut = Math.min(Math.floor(settings.trim * values.length), Math.floor((values.length - 1) / 2));
  const copy = values.slice();
  if (cut > 0) sortPartly(copy, [cut, values.length - cut - 1]);
  return meanOf(copy.subarray(cut, values.length - cut));
}

/**
 * The middle value, or the mean of the middle two, like R's `median`. It is `NaN` for no values.
 *
 * @example
 * median([9, 2, 4, 30])
 */
export function median(x: Numbers, options?: SummaryOptions): number {
  return summarize("median", x, options, medianOf);
}

/**
 * The sample variance, with the divisor n − 1, like R's `var`. It is `NaN` for fewer than two values.
 *
 * @example
 * variance([9, 2, 4, 30])
 */
export function variance(x: Numbers, options?: SummaryOptions): number {
  return summarize("variance", x, options, varianceOf);
}

/**
 * The sample standard deviation, with the divisor n − 1, like R's `sd`. It is `NaN` for fewer than two values.
 *
 * @example
 * sd([9, 2, 4, 30])
 */
export function sd(x: Numbers, options?: SummaryOptions): number {
  return summarize("sd", x, options, sdOf);
}

/**
 * The median absolute deviation, like R's `mad`: a measure of spread that outliers hardly move. It is `NaN` for no
 * values.
 *
 * @example
 * mad([9, 2, 4, 30])
 */
export function mad(x: Numbers, options?: MadOptions): number {
  const settings = readOptions("mad", options, MAD_OPTIONS);
  const values = readSummarized("mad", x, settings);
  const center = settings.center ?? medianOf(values);
  const deviations = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) deviations[i] = Math.abs(values[i] - center);
  return settings.constant * medianOf(deviations);
}

/**
 * The count, quartiles, mean and standard deviation of the values that are not missing, like R's `summary`. What there
 * are too few values for is `NaN`.
 *
 * @example
 * describe([9, 2, null, 4, 30]).median
 */
export function describe(x: Numbers, ...extra: []): Description {
  refuseOptions("describe", extra);
  const all = readVector("describe", "x", x);
  const values = presentValues(all);
  const [min, q1, median, q3, max] = quantilesOf(values, [0, 0.25, 0.5, 0.75, 1]);
  const n = values.length;
  return {
    kind: "description",
    n,
    missing: all.length - n,
    min,
    q1,
    median,
    mean: meanOf(values),
    q3,
    max,
    sd: sdOf(values),
  };
}
