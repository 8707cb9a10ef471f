// Bartlett (1937), "Properties of sufficiency and statistical tests".
import { diagnosed, type Labels, type Numbers, refuseOptions, say, warning } from "../../core/index.js";
import { readGroupedValues } from "../common/groups.js";
import { testResult, type TestWith } from "../common/result.js";
import { constantData } from "../common/samples.js";
import { chiSquared } from "../common/tails.js";
import { pool, sampleSummary } from "./summary.js";

/**
 * Tests whether groups have the same variance, like R's `bartlett.test`. It misleads unless they are normal. Each needs
 * two values, and one that is constant makes the statistic infinite, with a warning.
 *
 * @example
 * bartlettTest([1, 2, 4, 10, 30, 70], ["a", "a", "a", "b", "b", "b"]).pValue
 */
export function bartlettTest(x: Numbers, groups: Labels, ...extra: []): TestWith<"statistic" | "df"> {
  refuseOptions("bartlettTest", extra);
  const data = readGroupedValues("bartlettTest", x, groups, { atLeast: 2 });
  const samples = data.groups.map(({ values }) => sampleSummary(values));
  const pooled = pool(samples);
  if (pooled.sd === 0) throw constantData("bartlettTest", "every group is");

  const df = samples.length - 1;
  const logRatio = samples.reduce((sum, { n, sd }) => sum + 2 * (n - 1) * Math.log(pooled.sd / sd), 0);
  const correction = 1 + samples.reduce((sum, { n }) => sum + 1 / (n - 1), -1 / pooled.df) / (3 * df);
  const constant = data.groups.find((_, i) => samples[i].sd === 0);
  const { diagnostics } = data;
  if (constant) {
    const problem = say`Group ${{ group: constant.level }} is constant, which makes the statistic infinite.`;
    diagnostics.push(warning("constant-group", problem));
  }
  return testResult({
    method: "Bartlett test of homogeneity of variances",
    ...chiSquared(Math.max(0, logRatio) / correction, df),
    omitted: data.omitted,
    ...diagnosed(diagnostics),
    labels: { statistic: "Bartlett's K-squared" },
  });
}
