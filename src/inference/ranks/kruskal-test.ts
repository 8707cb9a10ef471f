// Kruskal and Wallis (1952), "Use of ranks in one-criterion variance analysis".
import { diagnosed, type Labels, type Numbers, refuseOptions } from "../../core/index.js";
import { meanOf, ranksOf } from "../../describe/index.js";
import { type Groups, readGroupedValues } from "../common/groups.js";
import { testResult, type TestWith } from "../common/result.js";
import { joinSamples } from "../common/samples.js";
import { rankRatio, rankSpread } from "./ties.js";

/** Groups whose values were ranked all together. */
export interface RankedGroups {
  groups: { level: string; n: number; meanRank: number }[];
  /** The variance of all the ranks, which ties make smaller. */
  variance: number;
}

/**
 * Tests by ranks whether groups have the same location, like R's `kruskal.test`. The p-value is the chi-squared
 * approximation, corrected for ties. `dunnTest` says which groups differ.
 *
 * @example
 * kruskalTest([1, 2, 4, 5, 7, 6, 9, 12, 10], ["a", "a", "a", "b", "b", "b", "c", "c", "c"]).pValue
 */
export function kruskalTest(x: Numbers, groups: Labels, ...extra: []): TestWith<"statistic" | "df"> {
  refuseOptions("kruskalTest", extra);
  const data = readGroupedValues("kruskalTest", x, groups, { atLeast: 1, infinite: true });
  return kruskalWallis(data, rankGroups(data));
}

export function rankGroups(data: Groups): RankedGroups {
  const { ranks } = ranksOf(joinSamples(data.groups.map(({ values }) => values)));
  let start = 0;
  const groups = data.groups.map(({ level, values: { length: n } }) => {
    return { level, n, meanRank: meanOf(ranks.subarray(start, (start += n))) };
  });
  return { groups, variance: rankSpread(ranks) / (data.n - 1) };
}

export function kruskalWallis(data: Groups, { groups, variance }: RankedGroups): TestWith<"statistic" | "df"> {
  const between = groups.reduce((sum, { n, meanRank }) => sum + n * (meanRank - (data.n + 1) / 2) ** 2, 0);
  const findings = rankRatio(between, variance, groups.length - 1);
  return testResult({
    method: "Kruskal-Wallis rank sum test",
    ...findings,
    omitted: data.omitted,
    ...diagnosed([...data.diagnostics, ...findings.diagnostics]),
    labels: { statistic: "Kruskal-Wallis chi-squared" },
  });
}
