// The intervals are Wilson's (1927) and Wald's, each with a continuity correction: Newcombe (1998), "Two-sided
// confidence intervals for the single proportion" and "Interval estimation for the difference between independent
// proportions".
import {
  diagnosed,
  EigengeneError,
  is,
  type Numbers,
  option,
  readOptions,
  requireSameLength,
  type Rules,
  say,
  showPosition,
  warning,
} from "../../core/index.js";
import { normalQuantile } from "../../distributions/index.js";
import { type AlternativeOption, alternativeRule, type ConfLevelOption, confLevelRule } from "../common/options.js";
import { type Alternative, type Interval, testResult, type TestWith } from "../common/result.js";
import { readTestValues, requireCount } from "../common/samples.js";
import { intervalAround, intervalOf, pValueOf, tailArea } from "../common/sides.js";
import { chiSquared, normalTails } from "../common/tails.js";
import { pearsonStatistic, smallCountWarnings } from "./pearson.js";

export interface PropTestOptions extends AlternativeOption, ConfLevelOption {
  /** Each group's probability under the null hypothesis. By default 0.5 for one group, and a common one for more. */
  p?: number | Numbers;
  /**
   * Whether one or two groups have the continuity correction. By default true, which gives a larger p-value and a wider
   * interval.
   */
  correct?: boolean;
}

const PROBABILITY = is.number({ above: 0, below: 1 });

const PROP_TEST_OPTIONS = {
  p: is.either(PROBABILITY, is.arrayOf(PROBABILITY)).optional(),
  alternative: alternativeRule(),
  confLevel: confLevelRule(),
  correct: is.boolean().or(true),
} satisfies Rules<PropTestOptions>;

interface Trials {
  successes: number;
  n: number;
  /** The probability of success under the null hypothesis. */
  p: number;
}

type PropTestResult = TestWith<"statistic" | "df" | "estimate">;

/** What sets the one-sample, the two-sample and the general test apart. */
interface Design {
  correction: number;
  /** Where there is a single parameter: its name, the sign of its departure from the null, and its interval. */
  parameter?: { name: string; sign: number; interval(z: number, alternative: Alternative): Interval };
}

/**
 * Tests whether proportions are equal, or have given values, by the chi-squared approximation, like R's `prop.test`.
 * `successes` and `n` have an entry for each group. Only one proportion, or the difference of two, has an interval and
 * can be tested on one side. It warns if an expected count is below 5.
 *
 * @example
 * propTest([23, 5], [30, 20]).confInt
 */
export function propTest(successes: number | Numbers, n: number | Numbers, options?: PropTestOptions): PropTestResult {
  const { p, alternative, confLevel, correct } = readOptions("propTest", options, PROP_TEST_OPTIONS);
  const { groups, omitted } = readTrials(successes, n, p);
  const count = groups.length;
  const isGiven = p !== undefined || count === 1;
  const { correction, parameter } = designOf(groups, isGiven, correct && count <= 2 ? 0.5 : 0);

  const observed = new Float64Array(2 * count);
  const expected = new Float64Array(2 * count);
  for (const [i, group] of groups.entries()) {
    observed[2 * i] = group.successes;
    observed[2 * i + 1] = group.n - group.successes;
    expected[2 * i] = group.n * group.p;
    expected[2 * i + 1] = group.n * (1 - group.p);
  }
  const statistic = pearsonStatistic(observed, expected, correction);
  const unwrap = (values: number[]): number | number[] => (count === 1 ? values[0] : values);
  const subject = count === 1 ? "proportions test" : `test for ${isGiven ? "given" : "equality of"} proportions`;

  const warnings = smallCountWarnings(expected);
  if (!parameter && alternative !== "two.sided") {
    const problem = say`${option("alternative")} is for one proportion or the difference of two. This is the two-sided test.`;
    warnings.push(warning("option-ignored", problem));
  }
  const result: PropTestResult = testResult({
    method: `${count}-sample ${subject} ${correction > 0 ? "with" : "without"} continuity correction`,
    ...chiSquared(statistic, isGiven ? count : count - 1),
    estimate: unwrap(groups.map((group) => group.successes / group.n)),
    ...(isGiven && { nullValue: unwrap(groups.map((group) => group.p)) }),
    alternative: parameter ? alternative : "two.sided",
    omitted,
    ...diagnosed(warnings),
    labels: { statistic: "X-squared", estimate: count === 1 ? ["p"] : groups.map((_, i) => `prop ${i + 1}`) },
  });
  if (parameter) {
    result.pValue = pValueOf(normalTails(parameter.sign * Math.sqrt(statistic)), alternative);
    result.confInt = parameter.interval(normalQuantile(tailArea(alternative, confLevel), false), alternative);
    result.confLevel = confLevel;
    result.nullValue ??= 0;
    result.labels.parameter = parameter.name;
  }
  return result;
}

function designOf(groups: Trials[], isGiven: boolean, correction: number): Design {
  if (groups.length === 1) return oneProportion(groups[0], correction);
  return groups.length === 2 && !isGiven ? twoProportions(groups[0], groups[1], correction) : { correction };
}

function oneProportion({ successes, n, p }: Trials, mostCorrection: number): Design {
  const excess = successes - n * p;
  const correction = Math.min(mostCorrection, Math.abs(excess));
  const scoreLimit = (count: number, z: number): number =>
    (count + z ** 2 / 2 + z * Math.sqrt((count * (n - count)) / n + z ** 2 / 4)) / (n + z ** 2);
  const interval = (z: number, alternative: Alternative): Interval =>
    intervalOf(
      alternative,
      () => (successes - correction <= 0 ? 0 : scoreLimit(successes - correction, -z)),
      () => (successes + correction >= n ? 1 : scoreLimit(successes + correction, z)),
      [0, 1],
    );
  return { correction, parameter: { name: "p", sign: Math.sign(excess), interval } };
}

function twoProportions(first: Trials, second: Trials, mostCorrection: number): Design {
  const difference = first.successes / first.n - second.successes / second.n;
  const step = 1 / first.n + 1 / second.n;
  const correction = Math.min(mostCorrection, Math.abs(difference) / step);
  const varianceOf = ({ successes, n }: Trials): number => ((successes / n) * ((n - successes) / n)) / n;
  const widening = correction > 0 ? correction * step : 0;
  const interval = (z: number, alternative: Alternative): Interval => {
    const margin = z * Math.sqrt(varianceOf(first) + varianceOf(second)) + widening;
    const [lower, upper] = intervalAround(difference, margin, alternative);
    return [Math.max(-1, lower), Math.min(1, upper)];
  };
  return { correction, parameter: { name: "difference in proportions", sign: Math.sign(difference), interval } };
}

function readTrials(successes: unknown, n: unknown, p?: number | number[]): { groups: Trials[]; omitted: number } {
  const read = (name: string, x: unknown): Float64Array =>
    readTestValues("propTest", name, typeof x === "number" ? [x] : x);
  const counts = read("successes", successes);
  const sizes = read("n", n);
  const given = p === undefined ? undefined : read("p", p);
  requireSameLength("propTest", { successes: counts, n: sizes, ...(given && { p: given }) });

  const complete = [...counts.keys()].filter((i) => !Number.isNaN(counts[i] + sizes[i]));
  requireCount("propTest", "successes with n", complete.length, 1, "complete pair");
  const stray = complete.find(
    (i) => !(sizes[i] > 0 && sizes[i] <= Number.MAX_SAFE_INTEGER && counts[i] >= 0 && counts[i] <= sizes[i]),
  );
  if (stray !== undefined) {
    const problem = say`${showPosition("group", stray)} has ${counts[stray]} successes in ${sizes[stray]} trials. ${option("n")} must be positive and below 2⁵³, and ${option("successes")} from 0 to ${option("n")}.`;
    throw new EigengeneError("invalid-argument", "propTest", problem);
  }

  const totalOf = (values: Float64Array): number => complete.reduce((sum, i) => sum + values[i], 0);
  const common = complete.length === 1 ? 0.5 : totalOf(counts) / totalOf(sizes);
  if (!given && (common === 0 || common === 1)) {
    const problem = "every trial has the same outcome, so the approximation has no variance.";
    throw new EigengeneError("degenerate-data", "propTest", problem, ["use Fisher's exact test"]);
  }
  const groups = complete.map((i) => ({ successes: counts[i], n: sizes[i], p: given?.[i] ?? common }));
  return { groups, omitted: counts.length - complete.length };
}
