// Kruskal and Wallis (1952), "Use of ranks in one-criterion variance analysis".
import type { Labels, Numbers } from "../../core/index.js";
import { meanOf, ranksOf } from "../../describe/index.js";
import { readGroups } from "../common/groups.js";
import { testResult, type TestWith } from "../common/result.js";
import { joinSamples } from "../common/samples.js";
import { rankRatio, rankSpread } from "./ties.js";

/**
 * Tests by ranks whether groups have the same location, like R's `kruskal.test`.
 *
 * @example
 * kruskalTest([1, 2, 4, 5, 7, 6, 9, 12, 10], ["a", "a", "a", "b", "b", "b", "c", "c", "c"]).pValue
 */
export function kruskalTest(x: Numbers, groups: Labels): TestWith<"statistic" | "df"> {
  const data = readGroups("kruskalTest", x, groups, { atLeast: 1, infinite: true });
  const { ranks } = ranksOf(joinSamples(data.groups.map(({ values }) => values)));
  let between = 0;
  let start = 0;
  for (const { values } of data.groups) {
    const meanRank = meanOf(ranks.subarray(start, (start += values.length)));
    between += values.length * (meanRank - (data.n + 1) / 2) ** 2;
  }
  return testResult({
    method: "Kruskal-Wallis rank sum test",
    ...rankRatio(between, rankSpread(ranks) / (data.n - 1), data.groups.length - 1),
    omitted: data.omitted,
    labels: { statistic: "Kruskal-Wallis chi-squared" },
  });
}
