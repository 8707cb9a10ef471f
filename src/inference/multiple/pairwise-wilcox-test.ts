import {
  diagnosed,
  type Diagnostic,
  type Labels,
  type Numbers,
  readOptions,
  type Rules,
  say,
  warning,
} from "../../core/index.js";
import { WILCOXON_OPTIONS, type WilcoxonOptions } from "../ranks/wilcox-test.js";
import { rankSum, signedRank, wilcoxonFindings } from "../ranks/wilcoxon.js";
import { type PAdjustMethod, pAdjustMethodRule } from "./p-adjust.js";
import { adjustedPairs, differencesOf, type PairwiseResult, readComparedGroups } from "./pairwise.js";

/** A one-sided `alternative` is about the later level less the earlier. */
export interface PairwiseWilcoxTestOptions extends WilcoxonOptions {
  /** As in `pAdjust`. By default `"holm"`; `"BH"` finds more, and lets a share of those be false. */
  pAdjustMethod?: PAdjustMethod;
}

const PAIRWISE_WILCOX_TEST_OPTIONS = {
  pAdjustMethod: pAdjustMethodRule(),
  ...WILCOXON_OPTIONS,
} satisfies Rules<PairwiseWilcoxTestOptions>;

const CALLER = "pairwiseWilcoxTest";

/**
 * Compares every two groups by `wilcoxTest` and adjusts the p-values, like R's `pairwise.wilcox.test`. Paired groups
 * need the same length. A comparison whose values are all tied has a p-value of 1, and counts among the tests.
 *
 * @example
 * pairwiseWilcoxTest([1, 2, 4, 5, 7, 6, 9, 12, 10], ["a", "a", "a", "b", "b", "b", "c", "c", "c"]).pValues
 */
export function pairwiseWilcoxTest(x: Numbers, groups: Labels, options?: PairwiseWilcoxTestOptions): PairwiseResult {
  const { pAdjustMethod, paired, ...settings } = readOptions(CALLER, options, PAIRWISE_WILCOX_TEST_OPTIONS);
  const needs = { atLeast: 1, infinite: true };
  const data = readComparedGroups(CALLER, x, groups, paired, needs);
  // One of each kind, however many comparisons give it.
  const warnings = new Map<string, Diagnostic>();
  const pValues = adjustedPairs(CALLER, data.groups, pAdjustMethod, (i, j) => {
    const [first, second] = [data.groups[i], data.groups[j]];
    const ranked = paired
      ? signedRank(differencesOf(CALLER, first, second, needs))
      : rankSum(first.values, second.values);
    const findings = wilcoxonFindings(CALLER, ranked, settings);
    for (const { code, problem } of findings.diagnostics) {
      warnings.set(code, warning(code, say`In at least one comparison: ${problem}`));
    }
    return findings.pValue;
  });
  const method = `Wilcoxon ${paired ? "signed rank" : "rank sum"} tests`;
  return {
    kind: "pairwise",
    method,
    pValues,
    pAdjustMethod,
    omitted: data.omitted,
    ...diagnosed([...data.diagnostics, ...warnings.values()]),
  };
}
