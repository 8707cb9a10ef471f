// Efron and Tibshirani (1993), "An Introduction to the Bootstrap", chapters 6, 10, 13 and 14.
import {
  createRng,
  type DataFrame,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  indicesBelow,
  is,
  type Matrix,
  type Numbers,
  option,
  type ProgressListener,
  randomIndex,
  randomIndices,
  readArgument,
  readOptions,
  type Rng,
  type Rules,
  runSteps,
  say,
  set,
  type Settings,
  type Steps,
  warning,
} from "../../core/index.js";
import { countBelow, meanOf, presentValues, quantileOfSorted, sdOf } from "../../describe/index.js";
import { normalCdf, normalQuantile } from "../../distributions/index.js";
import { type ConfLevelOption, confLevelRule } from "../common/options.js";
import type { Interval } from "../common/result.js";
import { readResampled, type Resampled } from "./observations.js";
import { MOST_RESAMPLES, readObserved, resample, usableStatistics } from "./statistic.js";

export type BootstrapMethod = "percentile" | "basic" | "bca";

export interface BootstrapOptions extends ConfLevelOption {
  /**
   * How many resamples. By default 2,000. More steady the interval's ends, and take longer in proportion. It warns
   * where there are too few for `confLevel`.
   */
  replicates?: number;
  /**
   * The kind of interval. `"percentile"` (the default) takes quantiles of the replicates, and `"basic"` mirrors those
   * about the estimate. `"bca"` corrects them for bias and skew, and so covers better; it calls `statistic` again for
   * each observation, or for 2,000 random groups of them.
   */
  method?: BootstrapMethod;
  /** Picks the random draws. By default 1, so that results repeat. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface BootstrapResult extends Diagnosed {
  kind: "bootstrap";
  method: BootstrapMethod;
  /** The statistic of the data themselves. */
  estimate: number;
  /** The standard deviation of the replicates. */
  stdError: number;
  /** Their mean less the estimate. */
  bias: number;
  confInt: Interval;
  confLevel: number;
  /** The statistic of each resample, or NaN where it was not finite. */
  replicates: Float64Array;
  /** How many values or rows were resampled. */
  n: number;
  /** How many missing values of a vector were left out. */
  omitted: number;
}

const BOOTSTRAP_OPTIONS = {
  replicates: is.integer({ min: 2, max: MOST_RESAMPLES }).or(2000),
  method: is.oneOf("percentile", "basic", "bca").or("percentile"),
  confLevel: confLevelRule(),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<BootstrapOptions>;

/** With more observations than this, the jackknife leaves out random groups, so that its time does not grow as n². */
const MOST_JACKKNIFE_GROUPS = 2000;

/** The quantile that R's boot package reads its limits from: the value at place (replicates + 1) p. */
const QUANTILE_TYPE = 6;

type Statistic = (data: unknown) => unknown;

/**
 * The standard error, bias and confidence interval of any statistic, like `boot` and `boot.ci` of R's boot package. It
 * needs two or more independent observations.
 *
 * @param x A vector, whose missing values are left out, or a matrix or data frame, whose rows are resampled as they
 *   are.
 * @param statistic Takes a resample, as a `Float64Array` or in the form of `x`, and returns one number. That must be
 *   finite for the data. A resample for which it is not is left out, with a warning.
 *
 * @example
 * bootstrap([3.1, 0.4, 7.7, 1.2, 2.5, 0.9, 12.3, 4.4], (x) => median(x), { method: "bca" }).confInt
 */
export function bootstrap(
  x: Numbers,
  statistic: (values: Float64Array) => number,
  options?: BootstrapOptions,
): BootstrapResult;
export function bootstrap<Data extends Matrix | DataFrame | readonly Numbers[]>(
  x: Data,
  statistic: (rows: Data) => number,
  options?: BootstrapOptions,
): BootstrapResult;
export function bootstrap(x: unknown, statistic: unknown, options?: BootstrapOptions): BootstrapResult {
  const settings = readOptions("bootstrap", options, BOOTSTRAP_OPTIONS);
  const data = readResampled("bootstrap", x);
  const measure = readArgument("bootstrap", "statistic", statistic, is.callback<Statistic>());
  return runSteps(bootstrapSteps(data, measure, settings), settings.onProgress);
}

function* bootstrapSteps(
  data: Resampled,
  statistic: Statistic,
  settings: Settings<typeof BOOTSTRAP_OPTIONS>,
): Steps<BootstrapResult> {
  const { method, confLevel } = settings;
  const { n, omitted, take } = data;
  const rng = createRng(settings.seed);
  const indices = indicesBelow(n);
  const estimate = readObserved("bootstrap", statistic(take(indices)));
  const drawn = yield* resample("bootstrap", "bootstrap", settings.replicates, () => {
    for (let i = 0; i < n; i++) indices[i] = randomIndex(rng, n);
    return statistic(take(indices));
  });
  const replicates = drawn.map(finiteOrMissing);
  const { sorted, warnings } = usableStatistics("bootstrap", replicates);
  const stdError = sdOf(sorted);

  let levels = [(1 - confLevel) / 2, (1 + confLevel) / 2];
  if (stdError === 0) {
    const problem = "Every resample gave the same statistic, so the interval says nothing of its uncertainty.";
    warnings.push(warning("constant-statistic", problem));
  } else if (method === "bca") {
    levels = correctLevels(levels, biasCorrection(sorted, estimate), yield* acceleration(data, statistic, rng));
  }
  if (levels.some((level) => Math.min(level, 1 - level) * (sorted.length + 1) < 1)) {
    const problem = "The interval ends at the most extreme resample, so it may be too short.";
    warnings.push(warning("extreme-resample", problem, say`raise ${option("replicates")}`));
  }
  const [lower, upper] = levels.map((level) => quantileOfSorted(sorted, level, QUANTILE_TYPE));
  const confInt: Interval = method === "basic" ? [2 * estimate - upper, 2 * estimate - lower] : [lower, upper];
  const bias = meanOf(sorted) - estimate;
  return {
    kind: "bootstrap",
    method,
    estimate,
    stdError,
    bias,
    confInt,
    confLevel,
    replicates,
    n,
    omitted,
    ...diagnosed(warnings),
  };
}

function finiteOrMissing(value: number): number {
  return Number.isFinite(value) ? value : NaN;
}

/** Replicates equal to the estimate count half, or a statistic with few values, such as a median, would seem biased. */
function biasCorrection(sorted: Float64Array, estimate: number): number {
  const share = (countBelow(sorted, estimate) + countBelow(sorted, estimate, true)) / (2 * sorted.length);
  if (share > 0 && share < 1) return normalQuantile(share);
  const problem = "every resample's statistic is on one side of the estimate, so its bias cannot be corrected.";
  const remedies = [say`raise ${option("replicates")}`, set("method", "percentile")];
  throw new EigengeneError("degenerate-data", "bootstrap", problem, remedies);
}

/** A sixth of the skewness of the estimate, by the jackknife. */
function* acceleration({ n, take }: Resampled, statistic: Statistic, rng: Rng): Steps<number> {
  const groups = Math.min(n, MOST_JACKKNIFE_GROUPS);
  const groupOf = randomIndices(rng, n).map((place) => place % groups);
  const kept = new Int32Array(n);
  const leftOut = yield* resample("bootstrap", "jackknife", groups, (group) => {
    let count = 0;
    for (let i = 0; i < n; i++) {
      if (groupOf[i] !== group) kept[count++] = i;
    }
    return statistic(take(kept.subarray(0, count)));
  });
  const values = presentValues(leftOut.map(finiteOrMissing));
  const center = meanOf(values);
  const length = sdOf(values) * Math.sqrt(values.length - 1);
  return length > 0 ? values.reduce((sum, value) => sum + ((center - value) / length) ** 3, 0) / 6 : 0;
}

function correctLevels(levels: number[], bias: number, accelerated: number): number[] {
  return levels.map((level) => {
    const z = bias + normalQuantile(level);
    // Past its pole the correction would come back from the other end.
    return normalCdf(bias + z / Math.max(1 - accelerated * z, 0));
  });
}
