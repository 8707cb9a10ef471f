// Phipson and Smyth (2010), "Permutation p-values should never be zero".
import {
  countOf,
  createRng,
  diagnosed,
  indicesBelow,
  is,
  type Numbers,
  pickNumbers,
  type ProgressListener,
  readOptions,
  type Rng,
  type Rules,
  runSteps,
  shuffle,
  warning,
} from "../../core/index.js";
import { meanOf, medianOf } from "../../describe/index.js";
import { logChoose } from "../../distributions/index.js";
import { type AlternativeOption, alternativeRule } from "../common/options.js";
import { type Alternative, testResult, type TestWith } from "../common/result.js";
import { joinSamples, readTestSample } from "../common/samples.js";
import { MOST_RESAMPLES, readObserved, resample, usableStatistics } from "./statistic.js";

type Statistic = (x: Float64Array, y: Float64Array) => number;

export interface PermutationTestOptions extends AlternativeOption {
  /**
   * What is compared. By default, the mean of `x` less that of `y`. A two-sided test goes by its distance from 0, so
   * take the log of a ratio. One that is always positive is tested in its upper tail, with a warning.
   */
  statistic?: Statistic;
  /**
   * How many random relabellings. By default 9,999. More take longer, and resolve smaller p-values. Where there are no
   * more ways than this to split the data, each is tried once and the p-value is exact.
   */
  permutations?: number;
  /** Picks the random draws. By default 1, so that results repeat. */
  seed?: number;
  onProgress?: ProgressListener;
}

const PERMUTATION_OPTIONS = {
  statistic: is.callback<Statistic>().optional(),
  permutations: is.integer({ min: 1, max: MOST_RESAMPLES }).or(9999),
  alternative: alternativeRule(),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<PermutationTestOptions>;

/** Statistics this close, for their usual size, are equal: adding in another order must not break a tie. */
const TIE_TOLERANCE = 1e-9;

/**
 * Tests whether two samples come from one distribution, by relabelling their values, like coin's `oneway_test`. Missing
 * values are left out. The p-value is (1 + those as extreme) / (1 + relabellings), so it is never 0.
 *
 * @example
 * permutationTest([4.1, 5.2, 6.3, 5.9], [3.9, 4.0, 4.4], { statistic: (x, y) => median(x) - median(y) }).pValue
 */
export function permutationTest(
  x: Numbers,
  y: Numbers,
  options?: PermutationTestOptions,
): TestWith<"statistic" | "alternative"> {
  const caller = "permutationTest";
  const { statistic, permutations, alternative, seed, onProgress } = readOptions(caller, options, PERMUTATION_OPTIONS);
  const needs = { atLeast: 1, infinite: statistic !== undefined };
  const first = readTestSample(caller, "x", x, needs);
  const second = readTestSample(caller, "y", y, needs);
  const size = first.values.length;
  const joined = joinSamples([first.values, second.values]);
  // A common offset leaves a difference in means as it is, but its rounding would break ties.
  const values = statistic ? joined : joined.map((value) => value - joined[0]);
  const measure = (order: Int32Array): number =>
    (statistic ?? differenceInMeans)(
      pickNumbers(values, order.subarray(0, size)),
      pickNumbers(values, order.subarray(size)),
    );

  const order = indicesBelow(values.length);
  const observed = readObserved(caller, measure(order));
  const splits = Math.round(Math.exp(logChoose(values.length, size)));
  const exact = splits <= permutations;
  const relabel = exact ? nextSplit : randomSplit(createRng(seed));
  const total = exact ? splits - 1 : permutations;
  const others = runSteps(
    resample(caller, "permutations", total, () => measure(relabel(order, size))),
    onProgress,
  );

  const { sorted, warnings } = usableStatistics(caller, others);
  if (statistic && alternative === "two.sided" && sorted.length > 1 && sorted[0] > 0) {
    const problem = "The statistic is always positive, so only large values count against the null.";
    warnings.push(warning("positive-statistic", problem, "take the log of a ratio"));
  }
  return testResult({
    method: exact ? "Exact permutation test" : `Permutation test (${countOf(permutations, "random permutation")})`,
    statistic: observed,
    pValue: (1 + countAsExtreme(sorted, observed, alternative)) / (1 + sorted.length),
    alternative,
    omitted: first.omitted + second.omitted,
    ...diagnosed(warnings),
    labels: { statistic: statistic ? "statistic" : "difference in means" },
  });
}

function differenceInMeans(x: Float64Array, y: Float64Array): number {
  return meanOf(x) - meanOf(y);
}

function countAsExtreme(statistics: Float64Array, observed: number, alternative: Alternative): number {
  const usualSize = medianOf(statistics.map(Math.abs).filter(Number.isFinite)) || 0;
  const sign = alternative === "less" ? -1 : 1;
  const extremity = (value: number): number => (alternative === "two.sided" ? Math.abs(value) : sign * value);
  const threshold = extremity(observed) - TIE_TOLERANCE * Math.max(Math.abs(observed), usualSize);
  return statistics.reduce((count, value) => count + Number(extremity(value) >= threshold), 0);
}

function randomSplit(rng: Rng): (order: Int32Array, size: number) => Int32Array {
  return (order, size) => shuffle(rng, order, size);
}

/** The next choice of the first `size` indices in dictionary order, in place, followed by the rest. */
function nextSplit(order: Int32Array, size: number): Int32Array {
  let moved = size - 1;
  while (order[moved] === order.length - size + moved) moved--;
  order[moved]++;
  for (let place = moved + 1; place < size; place++) order[place] = order[place - 1] + 1;

  for (let index = 0, chosen = 0, rest = size; index < order.length; index++) {
    if (chosen < size && order[chosen] === index) chosen++;
    else order[rest++] = index;
  }
  return order;
}
