import {
  diagnosed,
  is,
  type Numbers,
  option,
  readOptions,
  type Rules,
  say,
  type Settings,
  warning,
} from "../../core/index.js";
import { type AlternativeOption, alternativeRule, type ConfLevelOption, confLevelRule } from "../common/options.js";
import { testResult, type TestWith } from "../common/result.js";
import { readDifferences, readTestSample, requireCount, secondAndOptions } from "../common/samples.js";
import type { SymmetricDistribution } from "../exact/symmetric.js";
import { type Location, locationShift, pseudomedian } from "./location.js";
import { type RankStatistic, rankSum, signedRank, wilcoxonFindings } from "./wilcoxon.js";

/** The options that `wilcoxTest` and `pairwiseWilcoxTest` share. */
export interface WilcoxonOptions extends AlternativeOption {
  /**
   * Whether the values of the samples belong together in order, so that their differences are ranked. By default false.
   */
  paired?: boolean;
  /**
   * Whether the p-value is exact. By default it is for samples under 50; beyond that the normal approximation is close,
   * and far quicker. With ties or zero differences it is always the approximation, corrected for them.
   */
  exact?: boolean;
  /**
   * Whether the normal approximation has a continuity correction. By default true. Without it p-values are a little
   * smaller.
   */
  correct?: boolean;
}

export interface WilcoxTestOptions extends WilcoxonOptions, ConfLevelOption {
  /** The location, or the shift of `x` from `y`, under the null hypothesis. By default 0. */
  mu?: number;
  /**
   * Whether to add the Hodges-Lehmann `estimate`, which is the median of the pairwise differences or averages, and its
   * interval. By default false. It takes longer, and needs finite values. Where the sample is too small for
   * `confLevel`, the result has the level reached, and a warning.
   */
  confInt?: boolean;
  /**
   * How many significant digits to rank by. By default all. About 7 ties the differences that are equal but for
   * rounding, such as 0.3 − 0.1 and 0.5 − 0.3.
   */
  digitsRank?: number;
}

export const WILCOXON_OPTIONS = {
  paired: is.boolean().or(false),
  exact: is.boolean().optional(),
  correct: is.boolean().or(true),
  alternative: alternativeRule(),
} satisfies Rules<WilcoxonOptions>;

const WILCOX_TEST_OPTIONS = {
  mu: is.number().or(0),
  ...WILCOXON_OPTIONS,
  confInt: is.boolean().or(false),
  confLevel: confLevelRule(),
  digitsRank: is.integer({ min: 1, max: 17 }).optional(),
} satisfies Rules<WilcoxTestOptions>;

type WilcoxSettings = Settings<typeof WILCOX_TEST_OPTIONS>;

interface Design {
  ranked: RankStatistic;
  omitted: number;
  labels: { statistic: string; parameter: string };
  estimateName: string;
  locate(distribution: SymmetricDistribution | undefined): Location;
}

/**
 * Wilcoxon's signed rank test of one sample or of pairs, or his rank sum test of two samples (the Mann-Whitney test),
 * like R's `wilcox.test`. It warns where ties or zeros rule out an exact test.
 *
 * @example
 * wilcoxTest([1.1, 2.2, 3.3, 4.6], [4.4, 5.5, 6.6, 7.7, 8.8], { confInt: true }).pValue
 */
export function wilcoxTest(x: Numbers, options?: WilcoxTestOptions): TestWith<"statistic">;
export function wilcoxTest(
  x: Numbers,
  y: Numbers | null | undefined,
  options?: WilcoxTestOptions,
): TestWith<"statistic">;
export function wilcoxTest(
  x: Numbers,
  second?: Numbers | WilcoxTestOptions | null,
  third?: WilcoxTestOptions,
): TestWith<"statistic"> {
  const [y, options] = secondAndOptions(second, third);
  const settings = readOptions("wilcoxTest", options, WILCOX_TEST_OPTIONS);
  const design = settings.paired || y === undefined ? oneSample(x, y, settings) : twoSamples(x, y, settings);
  const { pValue, distribution, diagnostics } = wilcoxonFindings("wilcoxTest", design.ranked, settings);

  const location = settings.confInt ? design.locate(distribution) : undefined;
  if (location && location.confLevel < settings.confLevel) {
    const problem = say`The data are too few for a ${option("confLevel")} of ${settings.confLevel}. The result's is the one reached.`;
    diagnostics.push(warning("level-not-reached", problem));
  }
  const approximate = settings.correct ? "test with continuity correction" : "test";
  return testResult({
    method: `Wilcoxon ${design.ranked.name} ${distribution ? "exact test" : approximate}`,
    statistic: design.ranked.statistic,
    pValue,
    ...location,
    nullValue: settings.mu,
    alternative: settings.alternative,
    omitted: design.omitted,
    ...diagnosed(diagnostics),
    labels: { ...design.labels, ...(location && { estimate: [design.estimateName] }) },
  });
}

function oneSample(x: unknown, y: unknown, settings: WilcoxSettings): Design {
  const { mu, paired, confInt, digitsRank } = settings;
  const needs = { atLeast: 1, infinite: !confInt };
  const { values, omitted } = paired
    ? readDifferences("wilcoxTest", x, y, needs)
    : readTestSample("wilcoxTest", "x", x, needs);
  return {
    ranked: signedRank(rankable(values, mu, digitsRank)),
    omitted,
    labels: { statistic: "V", parameter: paired ? "location shift" : "location" },
    estimateName: "(pseudo)median",
    locate(distribution) {
      const kept = values.filter((value) => value !== mu);
      requireCount("wilcoxTest", paired ? "x − y" : "x", kept.length, 1, "non-zero deviation");
      return pseudomedian(kept, distribution, settings);
    },
  };
}

function twoSamples(x: unknown, y: unknown, settings: WilcoxSettings): Design {
  const { mu, confInt, digitsRank } = settings;
  const needs = { atLeast: 1, infinite: !confInt };
  const first = readTestSample("wilcoxTest", "x", x, needs);
  const second = readTestSample("wilcoxTest", "y", y, needs);
  return {
    ranked: rankSum(rankable(first.values, mu, digitsRank), rankable(second.values, 0, digitsRank)),
    omitted: first.omitted + second.omitted,
    labels: { statistic: "W", parameter: "location shift" },
    estimateName: "difference in location",
    locate: (distribution) => locationShift(first.values, second.values, distribution, settings),
  };
}

function rankable(values: Float64Array, mu: number, digits: number | undefined): Float64Array {
  return values.map((value) => (digits === undefined ? value - mu : Number((value - mu).toPrecision(digits))));
}
