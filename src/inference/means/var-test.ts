import { diagnosed, is, type Numbers, option, readOptions, type Rules, say, warning } from "../../core/index.js";
import { fCdf, fQuantile } from "../../distributions/index.js";
import { type AlternativeOption, alternativeRule, type ConfLevelOption, confLevelRule } from "../common/options.js";
import { testResult, type TestWith } from "../common/result.js";
import { constantData, readTestSample } from "../common/samples.js";
import { intervalOf, pValueOf, tailArea } from "../common/sides.js";
import { sampleSummary } from "./summary.js";

export interface VarTestOptions extends AlternativeOption, ConfLevelOption {
  /** The variance of `x` over that of `y` under the null hypothesis. By default 1. */
  ratio?: number;
}

const VAR_TEST_OPTIONS = {
  ratio: is.number({ above: 0 }).or(1),
  alternative: alternativeRule(),
  confLevel: confLevelRule(),
} satisfies Rules<VarTestOptions>;

/**
 * Tests whether two samples have the same variance, by the F test, like R's `var.test`. It misleads unless both are
 * normal; `leveneTest` does not. Each needs two values. One that is constant gives a warning, and two an error.
 *
 * @example
 * varTest([4.1, 5.2, 6.3], [3.9, 4.0, 4.4]).pValue
 */
export function varTest(
  x: Numbers,
  y: Numbers,
  options?: VarTestOptions,
): TestWith<"statistic" | "df" | "confInt" | "estimate"> {
  const { ratio, alternative, confLevel } = readOptions("varTest", options, VAR_TEST_OPTIONS);
  const samples = [
    readTestSample("varTest", "x", x, { atLeast: 2 }),
    readTestSample("varTest", "y", y, { atLeast: 2 }),
  ];
  const [first, second] = samples.map(({ values }) => sampleSummary(values));
  if (first.sd === 0 && second.sd === 0) throw constantData("varTest", say`${option("x")} and ${option("y")} are both`);

  const constant = [first, second].findIndex(({ sd }) => sd === 0);

  const estimate = (first.sd / second.sd) ** 2;
  const statistic = estimate / ratio;
  const df: [number, number] = [first.n - 1, second.n - 1];
  const area = tailArea(alternative, confLevel);
  return testResult({
    method: "F test to compare two variances",
    statistic,
    df,
    pValue: pValueOf({ lower: fCdf(statistic, ...df), upper: fCdf(statistic, ...df, false) }, alternative),
    confInt: intervalOf(
      alternative,
      () => estimate / fQuantile(area, ...df, false),
      () => estimate / fQuantile(area, ...df),
      [0, Infinity],
    ),
    confLevel,
    estimate,
    nullValue: ratio,
    alternative,
    omitted: samples[0].omitted + samples[1].omitted,
    ...diagnosed(
      constant < 0
        ? []
        : [
            warning(
              "constant-group",
              say`${option(constant ? "y" : "x")} is constant, which makes the ratio ${estimate}.`,
            ),
          ],
    ),
    labels: { statistic: "F", parameter: "ratio of variances", estimate: ["ratio of variances"] },
  });
}
