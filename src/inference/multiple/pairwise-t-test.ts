import {
  diagnosed,
  EigengeneError,
  is,
  type Labels,
  leaveOut,
  type Numbers,
  option,
  readOptions,
  type Rules,
  say,
} from "../../core/index.js";
import { type Group, requireReplicates } from "../common/groups.js";
import { type AlternativeOption, alternativeRule } from "../common/options.js";
import { constantData } from "../common/samples.js";
import { pValueOf, type Tails } from "../common/sides.js";
import { tTails } from "../common/tails.js";
import { lacksSpread, pool, pooledPrecision, sampleSummary, welchPrecision } from "../means/summary.js";
import { type PAdjustMethod, pAdjustMethodRule } from "./p-adjust.js";
import { adjustedPairs, differencesOf, type PairwiseResult, readComparedGroups, showComparison } from "./pairwise.js";

/** A one-sided `alternative` is about the later level less the earlier. */
export interface PairwiseTTestOptions extends AlternativeOption {
  /** As in `pAdjust`. By default `"holm"`; `"BH"` finds more, and lets a share of those be false. */
  pAdjustMethod?: PAdjustMethod;
  /**
   * Whether every comparison uses the standard deviation within all the groups. By default true, unless paired. That
   * gains degrees of freedom, but misleads where the groups' variances differ.
   */
  poolSd?: boolean;
  /** Whether the n-th values of all groups belong together. By default false. */
  paired?: boolean;
  /** Without `poolSd`, whether each two groups share a variance. By default false, which is Welch's test. */
  varEqual?: boolean;
}

const PAIRWISE_T_TEST_OPTIONS = {
  pAdjustMethod: pAdjustMethodRule(),
  poolSd: is.boolean().optional(),
  paired: is.boolean().or(false),
  varEqual: is.boolean().or(false),
  alternative: alternativeRule(),
} satisfies Rules<PairwiseTTestOptions>;

const CALLER = "pairwiseTTest";

type Comparison = (later: number, earlier: number) => Tails;

/**
 * Compares the means of every two groups and adjusts the p-values, like R's `pairwise.t.test`. Paired groups need the
 * same length. A comparison that has no variance is an error that names its groups.
 *
 * @example
 * pairwiseTTest([1, 2, 4, 5, 7, 6, 9, 12, 10], ["a", "a", "a", "b", "b", "b", "c", "c", "c"]).pValues
 */
export function pairwiseTTest(x: Numbers, groups: Labels, options?: PairwiseTTestOptions): PairwiseResult {
  const settings = readOptions(CALLER, options, PAIRWISE_T_TEST_OPTIONS);
  const { pAdjustMethod, paired, poolSd = !paired, varEqual, alternative } = settings;
  if (paired && poolSd) {
    throw new EigengeneError("invalid-option", CALLER, "paired tests have no pooled spread.", [leaveOut("poolSd")]);
  }
  const data = readComparedGroups(CALLER, x, groups, paired, { atLeast: poolSd || varEqual ? 1 : 2 });
  requireReplicates(CALLER, data);
  const compare = paired ? pairedComparison(data.groups) : meansComparison(data.groups, poolSd, varEqual);
  return {
    kind: "pairwise",
    method: paired ? "paired t tests" : `t tests with ${poolSd ? "pooled" : "non-pooled"} SD`,
    pValues: adjustedPairs(CALLER, data.groups, pAdjustMethod, (i, j) => pValueOf(compare(i, j), alternative)),
    pAdjustMethod,
    omitted: data.omitted,
    ...diagnosed(data.diagnostics),
  };
}

function pairedComparison(groups: Group[]): Comparison {
  return (i, j) => {
    const { n, mean, sd } = sampleSummary(differencesOf(CALLER, groups[i], groups[j], { atLeast: 2 }));
    const stdError = sd / Math.sqrt(n);
    if (lacksSpread(stdError, mean)) {
      throw constantData(showComparison(CALLER, groups[i], groups[j]), say`${option("x")} − ${option("y")} is`);
    }
    return tTails(mean / stdError, n - 1);
  };
}

function meansComparison(groups: Group[], poolSd: boolean, varEqual: boolean): Comparison {
  const samples = groups.map(({ values }) => sampleSummary(values));
  const shared = poolSd ? pool(samples) : undefined;
  return (i, j) => {
    const [first, second] = [samples[i], samples[j]];
    const { stdError, df } =
      poolSd || varEqual ? pooledPrecision(first, second, shared) : welchPrecision(first, second);
    if (df === 0 || lacksSpread(stdError, first.mean, second.mean)) {
      throw constantData(showComparison(CALLER, groups[i], groups[j]), say`${option("x")} and ${option("y")} are both`);
    }
    return tTails((first.mean - second.mean) / stdError, df);
  };
}
