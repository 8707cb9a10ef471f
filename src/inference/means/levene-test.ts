// Brown and Forsythe (1974), "Robust tests for the equality of variances".
import { diagnosed, EigengeneError, type Labels, type Numbers, refuseOptions } from "../../core/index.js";
import { medianOf } from "../../describe/index.js";
import { fCdf } from "../../distributions/index.js";
import { readGroupedValues } from "../common/groups.js";
import { testResult, type TestWith } from "../common/result.js";
import { requireMeasurable } from "../common/samples.js";
import { pooledF } from "./oneway-test.js";
import { pool, sampleSummary } from "./summary.js";

/**
 * Tests whether groups have the same spread, by an analysis of variance of each value's distance from the median of its
 * group, like car's `leveneTest`. Unlike `bartlettTest`, it does not need the groups to be normal. It is an error if
 * those distances vary in no group, as in groups of two.
 *
 * @example
 * leveneTest([1, 2, 4, 5, 10, 30, 70, 45], ["a", "a", "a", "a", "b", "b", "b", "b"]).pValue
 */
export function leveneTest(x: Numbers, groups: Labels, ...extra: []): TestWith<"statistic" | "df"> {
  refuseOptions("leveneTest", extra);
  const data = readGroupedValues("leveneTest", x, groups, { atLeast: 1 });
  let rounding = 0;
  const distances = data.groups.map(({ values }) => {
    const median = medianOf(values);
    const summary = sampleSummary(values.map((value) => Math.abs(value - median)));
    requireMeasurable("leveneTest", summary.mean, summary.sd);
    if (summary.mean > 0) rounding = Math.max(rounding, 2 * Number.EPSILON * Math.max(Math.abs(median), summary.mean));
    return summary;
  });
  // The two values of a pair are equally far from their median, but for rounding, which would pass for a huge F.
  if (!(pool(distances).sd > rounding)) {
    const problem =
      "within each group all values are equally far from its median, so there is no variance to measure by.";
    throw new EigengeneError("degenerate-data", "leveneTest", problem, ["give groups of 3 or more values that differ"]);
  }
  const { statistic, dfWithin } = pooledF(distances);
  const df: [number, number] = [distances.length - 1, dfWithin];
  return testResult({
    method: "Levene's test of homogeneity of variances, about the medians",
    statistic,
    df,
    pValue: fCdf(statistic, ...df, false),
    omitted: data.omitted,
    ...diagnosed(data.diagnostics),
    labels: { statistic: "F" },
  });
}
