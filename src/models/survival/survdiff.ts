// The log-rank test of Mantel (1966), "Evaluation of survival data and two new rank order statistics arising in its
// consideration", with the weights of Harrington and Fleming (1982), "A class of rank test procedures for censored
// survival data".
import {
  countOf,
  countsOf,
  diagnosed,
  EigengeneError,
  is,
  type Matrix,
  type ModelData,
  readOptions,
  type Rules,
  say,
  warning,
  zeros,
} from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { chisqCdf } from "../../distributions/index.js";
import { testResult, type TestWith } from "../../inference/index.js";
import { dotOf, eigen } from "../../linalg/index.js";
import { groupsOf } from "../design/groupings.js";
import { requireEvents } from "./cohort.js";
import { readGroupedCohort } from "./groups.js";
import { productLimit } from "./product-limit.js";
import { type RiskSets, riskSetsOf, sweepBackwards } from "./risk-sets.js";

export interface SurvdiffOptions {
  /**
   * Each event weighs the survival before it to this power. By default 0, the log-rank test, which has most power where
   * hazards are proportional. 1 is Peto's test, which stresses early events.
   */
  rho?: number;
}

export interface LogRankGroup {
  label: string;
  n: number;
  /** The group's events, weighted where `rho` is not 0. */
  observed: number;
  /** Those that equal hazards would give it. */
  expected: number;
}

export interface LogRankTest extends TestWith<"statistic" | "df"> {
  rho: number;
  groups: LogRankGroup[];
}

const CALLER = "survdiff";

const OPTIONS = { rho: is.number({ min: 0, max: 100 }).or(0) } satisfies Rules<SurvdiffOptions>;

/** The work grows with the square of this. */
const MOST_GROUPS = 200;

/** A variance below this share of the largest is 0: the differences sum to that, and groups may never meet. */
const NO_VARIANCE = 1e-10;

/** Where a group is expected to have fewer events than this, the statistic is far from chi-squared. */
const FEW_EXPECTED = 1;

interface Tally {
  observed: Float64Array;
  expected: Float64Array;
  /** That of their differences. */
  covariance: Matrix;
}

/** At each moment the events fall on the groups as draws from an urn do. */
function tally(sets: RiskSets, codes: Int32Array, count: number, rho: number): Tally {
  const { atRisk, events, before } = productLimit(sets);
  const [observed, expected, survivors, sizes] = [0, 1, 2, 3].map(() => new Float64Array(count));
  const covariance = zeros(CALLER, count, count);
  const change = (place: number, sign: number): number => (survivors[codes[sets.order[place]]] += sign);
  sweepBackwards(sets, change, (moment) => {
    const [total, drawn, weight] = [atRisk[moment], events[moment], rho === 0 ? 1 : before[moment] ** rho];
    for (let group = 0; group < count; group++) sizes[group] = survivors[group];
    for (let place = sets.starts[moment]; place < sets.eventEnds[moment]; place++) {
      const group = codes[sets.order[place]];
      sizes[group]++;
      observed[group] += weight;
    }
    const spread = total > 1 ? (weight ** 2 * drawn * (total - drawn)) / (total ** 2 * (total - 1)) : 0;
    for (let group = 0; group < count; group++) {
      expected[group] += (weight * drawn * sizes[group]) / total;
      for (let other = 0; other < count; other++) {
        const own = other === group ? total - sizes[other] : -sizes[other];
        covariance.data[group * count + other] += spread * (sizes[group] * own);
      }
    }
  });
  return { observed, expected, covariance };
}

/**
 * The log-rank test of whether groups have one hazard, like `survdiff` of R's survival. With `strata(g)` in the
 * formula, rows are compared only within the levels of g. Incomplete rows are left out, and a group without events is
 * tested like any other.
 *
 * It warns where a group is expected to have less than one event, and throws if there is only one group or no event.
 *
 * @example
 * const trial = { weeks: [3, 5, 8, 9, 12, 15, 20, 24], relapsed: [1, 1, 1, 0, 1, 1, 0, 1], arm: [..."aababbab"] };
 * survdiff("Surv(weeks, relapsed) ~ arm", trial).pValue;
 */
export function survdiff(formula: string, data: ModelData, options?: SurvdiffOptions): LogRankTest {
  const { rho } = readOptions(CALLER, options, OPTIONS);
  const { followUp, frame, factors, baselines, diagnostics } = readGroupedCohort(CALLER, formula, data);
  requireEvents(CALLER, followUp.status);
  const { codes, levels } = groupsOf(frame, factors);
  if (levels.length < 2) {
    const remedy = 'name a variable of two or more levels, as in "Surv(time, status) ~ arm"';
    throw new EigengeneError("degenerate-data", CALLER, "there is only one group.", [remedy]);
  }
  if (levels.length > MOST_GROUPS) {
    const problem = `${factors.join(":")} makes over ${countOf(MOST_GROUPS, "group")}.`;
    throw new EigengeneError("limit-exceeded", CALLER, problem, ["merge levels"]);
  }
  const sets = riskSetsOf(followUp, groupsOf(frame, baselines).codes);
  const { observed, expected, covariance } = tally(sets, codes, levels.length, rho);

  const excess = observed.map((events, group) => events - expected[group]);
  const { values, vectors } = eigen(covariance);
  const variances = values.filter((value) => value > NO_VARIANCE * values[0]);
  if (variances.length === 0) {
    const problem = "no event leaves a survivor while two groups are at risk, so there is nothing to compare.";
    throw new EigengeneError("degenerate-data", CALLER, problem, ["check that no stratum is a group"]);
  }
  const statistic = variances.reduce(
    (sum, variance, k) => sum + dotOf(columnOf(vectors, k), excess) ** 2 / variance,
    0,
  );
  const sizes = countsOf(codes, levels.length);
  const groups = levels.map((level, group) => {
    return { label: level.join(":"), n: sizes[group], observed: observed[group], expected: expected[group] };
  });
  const labels = groups.filter((group) => rho === 0 && group.expected < FEW_EXPECTED).map(({ label }) => label);
  if (labels.length > 0) {
    const problem = say`Less than one event is expected in ${{ labels }}, so the p-value may be too small.`;
    diagnostics.push(warning("few-expected", problem, "merge the small groups"));
  }
  const name = rho === 0 ? "Log-rank test" : `Harrington and Fleming's test with rho = ${rho}`;
  return testResult({
    method: `${name} of ${formula}`,
    statistic,
    df: variances.length,
    pValue: chisqCdf(statistic, variances.length, false),
    rho,
    groups,
    omitted: frame.omitted,
    labels: { statistic: "Chisq" },
    ...diagnosed(diagnostics),
  });
}
