import { is, type Numbers, option, readOptions, type Rules, say } from "../../core/index.js";
import { type AlternativeOption, alternativeRule, type ConfLevelOption, confLevelRule } from "../common/options.js";
import { testResult, type TestWith } from "../common/result.js";
import { constantData, readPairs } from "../common/samples.js";
import { kendallTest, pearsonTest, spearmanTest } from "./correlations.js";

export interface CorTestOptions extends AlternativeOption, ConfLevelOption {
  /**
   * `"pearson"` (the default) tests for a straight line, and is the only one with an interval. `"spearman"` and
   * `"kendall"` go by ranks, so they find any rising or falling relation and resist outliers.
   */
  method?: "pearson" | "spearman" | "kendall";
  /**
   * Whether a rank test without ties is exact. By default Kendall's is under 50 pairs. Spearman's is up to 9 pairs, and
   * then uses a close series up to 1,290. False takes the normal or t approximation, and spares the warning about ties.
   */
  exact?: boolean;
  /**
   * Whether an approximate rank test has a continuity correction, which makes its p-value a little larger. By default
   * false.
   */
  continuity?: boolean;
}

const COR_TEST_OPTIONS = {
  method: is.oneOf("pearson", "spearman", "kendall").or("pearson"),
  alternative: alternativeRule(),
  confLevel: confLevelRule(),
  exact: is.boolean().optional(),
  continuity: is.boolean().or(false),
} satisfies Rules<CorTestOptions>;

const METHODS = {
  pearson: { title: "Pearson's product-moment correlation", parameter: "correlation", run: pearsonTest },
  spearman: { title: "Spearman's rank correlation rho", parameter: "rho", run: spearmanTest },
  kendall: { title: "Kendall's rank correlation tau", parameter: "tau", run: kendallTest },
};

/**
 * Tests whether paired values are correlated, like R's `cor.test`. Pearson's test needs three complete pairs, and four
 * for its interval. A constant `x` or `y` is an error.
 *
 * @example
 * corTest([1, 2, 3, 4, 5, 6], [2.1, 3.9, 3.2, 8.1, 9.8, 12.2], { method: "spearman" }).pValue
 */
export function corTest(
  x: Numbers,
  y: Numbers,
  options?: CorTestOptions,
): TestWith<"statistic"> & { estimate: number } {
  const { method, ...settings } = readOptions("corTest", options, COR_TEST_OPTIONS);
  const byRanks = method !== "pearson";
  const needsT = method === "pearson" || (method === "spearman" && settings.exact === false);
  const { first, second, omitted } = readPairs("corTest", x, y, { atLeast: needsT ? 3 : 2, infinite: byRanks });
  if (first.every((value) => value === first[0])) throw constantData("corTest", say`${option("x")} is`);
  if (second.every((value) => value === second[0])) throw constantData("corTest", say`${option("y")} is`);

  const { title, parameter, run } = METHODS[method];
  const { symbol, ...findings } = run(first, second, settings);
  return testResult({
    method: title,
    ...findings,
    nullValue: 0,
    alternative: settings.alternative,
    omitted,
    labels: { statistic: symbol, parameter, estimate: [parameter] },
  });
}
