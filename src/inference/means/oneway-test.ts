// Welch (1951), "On the comparison of several mean values: an alternative approach".
import {
  diagnosed,
  EigengeneError,
  inCode,
  is,
  type Labels,
  type Numbers,
  readOptions,
  type Rules,
  say,
  set,
} from "../../core/index.js";
import { fCdf } from "../../distributions/index.js";
import { type Group, readGroupedValues, requireReplicates } from "../common/groups.js";
import { testResult, type TestWith } from "../common/result.js";
import { constantData, requireMeasurable } from "../common/samples.js";
import { pool, type SampleSummary, sampleSummary } from "./summary.js";

export interface OnewayTestOptions {
  /**
   * Whether the groups share one variance, which is the classical analysis of variance. By default false, which is
   * Welch's test. The classical one takes groups that are constant or of one value, but misleads where the variances
   * differ.
   */
  varEqual?: boolean;
}

const ONEWAY_TEST_OPTIONS = { varEqual: is.boolean().or(false) } satisfies Rules<OnewayTestOptions>;

interface FStatistic {
  statistic: number;
  dfWithin: number;
}

/**
 * Tests whether roughly normal groups have the same mean, like R's `oneway.test`. Welch's test, the default, needs two
 * different values in each group.
 *
 * @example
 * onewayTest([1, 2, 4, 5, 7, 6, 9, 12, 10], ["a", "a", "a", "b", "b", "b", "c", "c", "c"]).pValue
 */
export function onewayTest(x: Numbers, groups: Labels, options?: OnewayTestOptions): TestWith<"statistic" | "df"> {
  const { varEqual } = readOptions("onewayTest", options, ONEWAY_TEST_OPTIONS);
  const data = readGroupedValues("onewayTest", x, groups, { atLeast: varEqual ? 1 : 2 });
  requireReplicates("onewayTest", data);
  // Measured from one of the values, the means of data with a large offset keep the digits in which they differ.
  const origin = data.groups[0].values[0];
  const samples = data.groups.map(({ values }) => sampleSummary(values.map((value) => value - origin)));
  for (const { mean, sd } of samples) requireMeasurable("onewayTest", mean, sd);
  const { statistic, dfWithin } = varEqual ? pooledF(samples) : welchF(samples, data.groups);
  const df: [number, number] = [samples.length - 1, dfWithin];
  return testResult({
    method: `One-way analysis of means${varEqual ? "" : " (not assuming equal variances)"}`,
    statistic,
    df,
    pValue: fCdf(statistic, ...df, false),
    omitted: data.omitted,
    ...diagnosed(data.diagnostics),
    labels: { statistic: "F" },
  });
}

export function pooledF(samples: SampleSummary[]): FStatistic {
  const { sd, df } = pool(samples);
  if (sd === 0) throw constantData("onewayTest", "every group is");
  return { statistic: betweenGroups(samples.map((sample) => ({ ...sample, sd }))).meanSquare, dfWithin: df };
}

function welchF(samples: SampleSummary[], groups: Group[]): FStatistic {
  const constant = groups.find((_, i) => samples[i].sd === 0);
  if (constant) {
    const problem = say`group ${{ group: constant.level }} is constant, so Welch's test cannot weight it by its variance.`;
    const remedies = [set("varEqual", true), inCode("use kruskalTest")];
    throw new EigengeneError("degenerate-data", "onewayTest", problem, remedies);
  }
  const k = samples.length;
  const { meanSquare, shares } = betweenGroups(samples);
  const imbalance = samples.reduce((sum, { n }, i) => sum + (1 - shares[i]) ** 2 / (n - 1), 0) / (k ** 2 - 1);
  return { statistic: meanSquare / (1 + 2 * (k - 2) * imbalance), dfWithin: 1 / (3 * imbalance) };
}

/** The mean square of the means about their weighted mean, each in its standard errors, and their weights. */
function betweenGroups(samples: SampleSummary[]): { meanSquare: number; shares: number[] } {
  const unit = samples.reduce((least, { sd }) => Math.min(least, sd), Infinity);
  const weights = samples.map(({ n, sd }) => n * (unit / sd) ** 2);
  const total = weights.reduce((a, b) => a + b);
  const shares = weights.map((weight) => weight / total);
  const center = samples.reduce((sum, { mean }, i) => sum + shares[i] * mean, 0);
  const sumOfSquares = samples.reduce((sum, { n, mean, sd }) => sum + n * ((mean - center) / sd) ** 2, 0);
  return { meanSquare: sumOfSquares / (samples.length - 1), shares };
}
