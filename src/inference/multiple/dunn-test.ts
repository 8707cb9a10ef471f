// Dunn (1964), "Multiple comparisons using rank sums".
import { type Labels, type Numbers, readOptions, type Rules } from "../../core/index.js";
import { normalCdf } from "../../distributions/index.js";
import { readGroupedValues } from "../common/groups.js";
import type { TestWith } from "../common/result.js";
import { kruskalWallis, rankGroups } from "../ranks/kruskal-test.js";
import { pAdjust, type PAdjustMethod, pAdjustMethodRule } from "./p-adjust.js";
import { requireFewGroups } from "./pairwise.js";

export interface DunnTestOptions {
  /** As in `pAdjust`. By default `"holm"`; `"BH"` finds more, and lets a share of those be false. */
  pAdjustMethod?: PAdjustMethod;
}

export interface DunnComparison {
  /** `"b-a"` for the mean rank of b less that of a. */
  contrast: string;
  /** That difference in its standard errors, which is near normal. */
  statistic: number;
  /** Two-sided. */
  pValue: number;
  pAdj: number;
}

/** The comparisons, with the `statistic`, `df` and `pValue` of the Kruskal-Wallis test that they follow. */
export interface DunnResult extends TestWith<"statistic" | "df"> {
  comparisons: DunnComparison[];
  pAdjustMethod: PAdjustMethod;
}

const DUNN_TEST_OPTIONS = { pAdjustMethod: pAdjustMethodRule() } satisfies Rules<DunnTestOptions>;

/**
 * Finds which groups differ after a Kruskal-Wallis test, like FSA's `dunnTest`. It compares every two by their mean
 * ranks among all the values, with a correction for ties, and adjusts the p-values. The pairs are ordered and signed as
 * in `tukeyHSD`, and `tidy` and `plot` show them.
 *
 * @example
 * dunnTest([1, 2, 4, 5, 7, 6, 9, 12, 10], ["a", "a", "a", "b", "b", "b", "c", "c", "c"]).comparisons
 */
export function dunnTest(x: Numbers, groups: Labels, options?: DunnTestOptions): DunnResult {
  const { pAdjustMethod } = readOptions("dunnTest", options, DUNN_TEST_OPTIONS);
  const data = readGroupedValues("dunnTest", x, groups, { atLeast: 1, infinite: true });
  requireFewGroups("dunnTest", data.groups);
  const ranked = rankGroups(data);
  const pairs = ranked.groups.flatMap((earlier, at) =>
    ranked.groups.slice(at + 1).map((later) => {
      const stdError = Math.sqrt(ranked.variance * (1 / earlier.n + 1 / later.n));
      const statistic = stdError === 0 ? 0 : (later.meanRank - earlier.meanRank) / stdError;
      return { contrast: `${later.level}-${earlier.level}`, statistic, pValue: 2 * normalCdf(-Math.abs(statistic)) };
    }),
  );
  const pValues = pairs.map(({ pValue }) => pValue);
  const adjusted = pAdjust(pValues, { method: pAdjustMethod });
  return {
    ...kruskalWallis(data, ranked),
    method: "Dunn's test of mean ranks",
    comparisons: pairs.map((pair, at) => ({ ...pair, pAdj: adjusted[at] })),
    pAdjustMethod,
  };
}
