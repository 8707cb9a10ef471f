import {
  EigengeneError,
  inCode,
  is,
  isList,
  isRecord,
  option,
  readOptions,
  type Rules,
  say,
  set,
  show,
} from "../../../core/index.js";
import { meanOf, varianceOf } from "../../../describe/index.js";
import {
  type AlternativeOption,
  alternativeRule,
  normalTails,
  pValueOf,
  testResult,
  type TestWith,
  tTails,
} from "../../../inference/index.js";
import { placements } from "./placements.js";
import type { RocResult } from "./roc.js";

export interface RocTestOptions extends AlternativeOption {
  /**
   * Whether the curves are of the same rows, which gives the test more power. By default they are if their responses
   * are the same. Set `false` for two cohorts that happen to be listed alike.
   */
  paired?: boolean;
}

const ROC_TEST_OPTIONS = {
  alternative: alternativeRule(),
  paired: is.boolean().optional(),
} satisfies Rules<RocTestOptions>;

interface Comparison {
  estimate: number[];
  variance: number;
  df: number;
  omitted: number;
}

/** On the rows that both curves have. */
function comparePaired(a: RocResult, b: RocResult): Comparison {
  const status = a.status.map((own, row) => Math.min(own, b.status[row]));
  const [first, second] = [a, b].map(({ predictor, direction }) =>
    placements(status, predictor, direction === "<" ? 1 : -1),
  );
  const [controls, cases] = (["controls", "cases"] as const).map((group) => {
    return varianceOf(first[group].map((share, i) => share - second[group][i])) / first[group].length;
  });
  const omitted = status.length - first.controls.length - first.cases.length;
  return { estimate: [meanOf(first.cases), meanOf(second.cases)], variance: controls + cases, df: Infinity, omitted };
}

function compareUnpaired(a: RocResult, b: RocResult): Comparison {
  const variance = a.variance + b.variance;
  const [first, second] = [a, b].map((curve) => curve.variance ** 2 / (curve.controls + curve.cases - 1));
  const df = variance > 0 ? variance ** 2 / (first + second) : Infinity;
  return { estimate: [a.auc, b.auc], variance, df, omitted: a.omitted + b.omitted };
}

function requireCurve(name: string, curve: unknown): void {
  const { kind, status, predictor } = isRecord(curve) ? curve : ({} as Partial<RocResult>);
  if (kind === "roc" && status instanceof Int8Array && isList(predictor) && predictor.length === status.length) return;
  throw new EigengeneError(
    "invalid-argument",
    "rocTest",
    say`${option(name)} must be a result${inCode(" of roc")}, as it was returned, but got ${show(curve)}.`,
  );
}

/**
 * DeLong's test of whether two results of `roc` have the same area, like pROC's `roc.test`. Paired curves are compared
 * on the rows that both have, and every row counts as independent. It throws if a class has fewer than two members, or
 * if the areas differ but have no variance.
 *
 * @example
 * const sick = [0, 0, 0, 0, 1, 1, 1, 1];
 * rocTest(roc(sick, [1, 2, 3, 6, 5, 7, 8, 9]), roc(sick, [4, 1, 7, 3, 2, 8, 5, 6])).pValue;
 */
export function rocTest(a: RocResult, b: RocResult, options?: RocTestOptions): TestWith<"statistic" | "estimate"> {
  requireCurve("a", a);
  requireCurve("b", b);
  const settings = readOptions("rocTest", options, ROC_TEST_OPTIONS);
  const sameRows = a.status.length === b.status.length && a.status.every((own, row) => own + b.status[row] !== 1);
  const { alternative, paired = sameRows } = settings;
  if (paired && !sameRows) {
    throw new EigengeneError("shape-mismatch", "rocTest", "paired curves must have the same response.", [
      set("paired", false),
    ]);
  }
  const { estimate, variance, df, omitted } = paired ? comparePaired(a, b) : compareUnpaired(a, b);
  const difference = estimate[0] - estimate[1];
  if (Number.isNaN(variance) || (variance === 0 && difference !== 0)) {
    const problem =
      variance === 0 ? "the difference of the areas has no variance" : "a class has fewer than two members";
    throw new EigengeneError("degenerate-data", "rocTest", `${problem}, so there is no test. Use more rows.`);
  }
  const statistic = difference === 0 ? 0 : difference / Math.sqrt(variance);
  return testResult({
    method: `DeLong's test for two ${paired ? "correlated " : ""}ROC curves`,
    statistic,
    ...(paired ? {} : { df }),
    pValue: pValueOf(df === Infinity ? normalTails(statistic) : tTails(statistic, df), alternative),
    estimate,
    nullValue: 0,
    alternative,
    omitted,
    labels: { statistic: paired ? "Z" : "D", parameter: "difference in AUC", estimate: ["AUC of a", "AUC of b"] },
  });
}
