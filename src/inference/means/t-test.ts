// Student (1908), "The probable error of a mean".
import { type Numbers, option, readOptions, type Rules, say } from "../../core/index.js";
import * as is from "../../core/rules.js";
import { tCritical } from "../../distributions/index.js";
import { type AlternativeOption, alternativeRule, type ConfLevelOption, confLevelRule } from "../common/options.js";
import { type TestLabels, testResult, type TestWith } from "../common/result.js";
import {
  constantData,
  readDifferences,
  readTestSample,
  requireCount,
  requireMeasurable,
  type Sample,
  secondAndOptions,
} from "../common/samples.js";
import { intervalAround, pValueOf, tailArea } from "../common/sides.js";
import { tTails } from "../common/tails.js";
import { lacksSpread, pooledPrecision, type Precision, sampleSummary, welchPrecision } from "./summary.js";

export interface TTestOptions extends AlternativeOption, ConfLevelOption {
  /** The mean, or the difference in means, under the null hypothesis. By default 0. */
  mu?: number;
  /**
   * Whether `x[i]` and `y[i]` belong together, so that their differences are tested. By default false. It takes out
   * what varies between subjects, and drops a pair that lacks either value.
   */
  paired?: boolean;
  /**
   * Whether two samples share one variance, which is Student's test. By default false, which is Welch's. Student's
   * gains a little power, but misleads where both the sizes and the variances differ.
   */
  varEqual?: boolean;
}

export interface TTestResult extends TestWith<"statistic" | "confInt" | "estimate"> {
  /** The degrees of freedom, which for Welch's test need not be whole. */
  df: number;
  /** The standard error of the mean, or of the difference in means. */
  stdError: number;
}

const T_TEST_OPTIONS = {
  mu: is.number().or(0),
  paired: is.boolean().or(false),
  varEqual: is.boolean().or(false),
  alternative: alternativeRule(),
  confLevel: confLevelRule(),
} satisfies Rules<TTestOptions>;

/** A mean, or two whose difference is tested. */
interface Means extends Precision {
  method: string;
  estimate: number | [number, number];
  omitted: number;
  labels: TestLabels;
}

/**
 * Tests the mean of one sample, or the mean of `x` less that of `y`, like R's `t.test`. It takes the data for roughly
 * normal. Each sample needs two values, or with `varEqual` both need three in all. Constant data are an error.
 *
 * @example
 * tTest([5.1, 4.9, 6.2, 5.8], [4.1, 4.5, 3.9, 4.8], { alternative: "greater" }).pValue
 */
export function tTest(x: Numbers, options?: TTestOptions): TTestResult;
export function tTest(x: Numbers, y: Numbers | null | undefined, options?: TTestOptions): TTestResult;
export function tTest(x: Numbers, second?: Numbers | TTestOptions | null, third?: TTestOptions): TTestResult {
  const [y, options] = secondAndOptions(second, third);
  const { mu, paired, varEqual, alternative, confLevel } = readOptions("tTest", options, T_TEST_OPTIONS);
  let means: Means;
  if (paired) means = oneMean(readDifferences("tTest", x, y, { atLeast: 2 }), true);
  else if (y === undefined) means = oneMean(readTestSample("tTest", "x", x, { atLeast: 2 }), false);
  else means = twoMeans(x, y, varEqual);

  const { method, estimate, stdError, df, omitted, labels } = means;
  const center = typeof estimate === "number" ? estimate : estimate[0] - estimate[1];
  requireMeasurable("tTest", center, stdError);
  const statistic = (center - mu) / stdError;
  return testResult({
    method,
    statistic,
    df,
    pValue: pValueOf(tTails(statistic, df), alternative),
    confInt: intervalAround(center, stdError * tCritical(tailArea(alternative, confLevel), df), alternative),
    confLevel,
    estimate,
    stdError,
    nullValue: mu,
    alternative,
    omitted,
    labels,
  });
}

function oneMean({ values, omitted }: Sample, paired: boolean): Means {
  const { n, mean, sd } = sampleSummary(values);
  const stdError = sd / Math.sqrt(n);
  if (lacksSpread(stdError, mean)) {
    throw constantData("tTest", paired ? say`${option("x")} − ${option("y")} is` : say`${option("x")} is`);
  }
  const parameter = paired ? "mean difference" : "mean";
  const labels = { statistic: "t", parameter, estimate: [paired ? parameter : "mean of x"] };
  return {
    method: paired ? "Paired t-test" : "One Sample t-test",
    estimate: mean,
    stdError,
    df: n - 1,
    omitted,
    labels,
  };
}

function twoMeans(x: unknown, y: unknown, varEqual: boolean): Means {
  const needs = { atLeast: varEqual ? 1 : 2 };
  const samples = [readTestSample("tTest", "x", x, needs), readTestSample("tTest", "y", y, needs)];
  const [first, second] = samples.map(({ values }) => sampleSummary(values));
  requireCount("tTest", "x with y", first.n + second.n, 3, "non-missing value");
  const precision = varEqual ? pooledPrecision(first, second) : welchPrecision(first, second);
  if (lacksSpread(precision.stdError, first.mean, second.mean)) {
    throw constantData("tTest", say`${option("x")} and ${option("y")} are both`);
  }
  return {
    method: `${varEqual ? "" : "Welch "}Two Sample t-test`,
    estimate: [first.mean, second.mean],
    ...precision,
    omitted: samples[0].omitted + samples[1].omitted,
    labels: { statistic: "t", parameter: "difference in means", estimate: ["mean of x", "mean of y"] },
  };
}
