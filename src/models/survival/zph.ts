// Grambsch and Therneau (1994), "Proportional hazards tests and diagnostics based on weighted residuals": the score test
// of whether a coefficient changes in proportion to a function of time, with its exact information.
import {
  callByKind,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  type Matrix,
  pickNumbers,
  readOptions,
  type Rules,
  runSteps,
  say,
  set,
  warning,
  zeros,
} from "../../core/index.js";
import { countBelow, orderOf, ranksOf } from "../../describe/index.js";
import { chisqCdf } from "../../distributions/index.js";
import { type Scope, uploadDense } from "../../engine/index.js";
import { matmul, transpose } from "../../linalg/index.js";
import { estimatesOf } from "../fit/coefficients.js";
import { requireIntact } from "../fit/intact.js";
import { bindColumns } from "../fit/matrices.js";
import { solveNormalEquations } from "../generalized/irls/weighted-design.js";
import type { FollowUp } from "../design/follow-up.js";
import { followUpOf, timeNameOf } from "./cohort.js";
import { type CoxFit, withLikelihood } from "./coxph.js";
import type { Derivatives, PartialLikelihood } from "./likelihood.js";
import { productLimit } from "./product-limit.js";
import { riskSetsOf } from "./risk-sets.js";

export interface CoxZphOptions {
  /**
   * The function of time that an effect may follow. By default `"km"`, the share that has had the event. Like `"rank"`,
   * it is not swayed by a few late events, as `"identity"` is. `"log"` stresses the early ones.
   */
  transform?: "km" | "rank" | "identity" | "log";
}

export interface ProportionalityRow {
  term: string;
  /** The score test's chi-squared. It is `NaN`, with a warning, where the events fall at too few times. */
  statistic: number;
  df: number;
  pValue: number;
}

export interface ProportionalityTests extends Diagnosed {
  kind: "coxZph";
  description: string[];
  /** A row for each term, and last `"GLOBAL"` for all together. */
  table: ProportionalityRow[];
  timeName: string;
  /** The time of each event, in rising order. */
  time: Float64Array;
  /** Events × coefficients: the scaled Schoenfeld residuals, whose mean at a time is about the coefficient then. */
  residuals: Matrix;
}

const CALLER = "coxZph";

const OPTIONS = { transform: is.oneOf("km", "rank", "identity", "log").or("km") } satisfies Rules<CoxZphOptions>;

/** A change with time that keeps less than this share of its information beside the coefficients is one of them. */
const LEAST_OWN_SHARE = 1e-10;

const SIGNIFICANCE = 0.05;

/** For each row, the function at its time. */
function transformTimes(followUp: FollowUp, transform: Required<CoxZphOptions>["transform"]): Float64Array {
  const { time } = followUp;
  if (transform === "rank") return ranksOf(time).ranks;
  if (transform !== "km") return transform === "log" ? time.map(Math.log) : time;
  const sets = riskSetsOf(followUp);
  const { before } = productLimit(sets);
  return time.map((own) => 1 - before[countBelow(sets.times, own)]);
}

/** For each place, the function at its event, moved to lie from 0 to 1. That changes no test. */
function emphasisOf({ sets, events }: PartialLikelihood, transformed: Float64Array): Float64Array {
  const values = pickNumbers(transformed, sets.order.subarray(0, events.length));
  const ofEvents = values.filter((_, place) => events[place] > 0);
  const [low, high] = [Math.min, Math.max].map((extreme) => ofEvents.reduce((a, b) => extreme(a, b)));
  if (low === -Infinity) {
    throw new EigengeneError("non-finite", CALLER, "an event at time 0 has no logarithm.", [set("transform", "km")]);
  }
  return values.map((value, place) => (events[place] > 0 && high > low ? (value - low) / (high - low) : 1));
}

/** The score test of the changes in some coefficients. `parts` have the emphasis to the powers 0, 1 and 2. */
function testChanges(scope: Scope, parts: Derivatives[], tested: number[]): number {
  const count = parts[0].score.length;
  const columns = [...parts[0].score.keys(), ...tested];
  const joint = zeros(CALLER, columns.length, columns.length);
  for (const [row, a] of columns.entries()) {
    for (const [col, b] of columns.slice(0, row + 1).entries()) {
      const { data } = parts[Number(row >= count) + Number(col >= count)].information;
      joint.data[row * joint.cols + col] = data[Math.max(a, b) * count + Math.min(a, b)];
    }
  }
  const score = Float64Array.from(columns, (col, at) => parts[Number(at >= count)].score[col]);
  const solution = scope.nested((temporary) => solveNormalEquations(temporary, uploadDense(temporary, joint), score));
  const isOwn = solution?.lengths.every(
    (length, k) => (solution.triangle.reduced.data[k * (joint.cols + 1)] / length) ** 2 > LEAST_OWN_SHARE,
  );
  return solution && isOwn ? solution.explained : NaN;
}

function scaledResiduals(fit: CoxFit, likelihood: PartialLikelihood, places: Int32Array): Matrix {
  const { kept, inverse } = fit.triangle;
  const means = likelihood.riskMeans();
  const plain = kept.map((col) => {
    const column = likelihood.design.columns[col];
    return Float64Array.from(places, (place) => column[place] - means[col][place]);
  });
  const { rows, cols, data } = matmul(matmul(bindColumns(CALLER, plain, places.length), inverse), transpose(inverse));
  const scaled = data.map((entry, at) => fit.coefficients[kept[at % cols]].estimate + fit.events * entry);
  return { rows, cols, data: scaled, colNames: kept.map((col) => fit.coefficients[col].term) };
}

function testProportionality(fit: CoxFit, options?: CoxZphOptions): ProportionalityTests {
  requireIntact(CALLER, fit);
  const { transform } = readOptions(CALLER, options, OPTIONS);
  const { design, frame, response, formula } = fit.model;
  const { kept } = fit.triangle;
  if (kept.length === 0) throw new EigengeneError("degenerate-data", CALLER, "the fit has no coefficient to test.");
  const followUp = followUpOf(CALLER, frame, response);

  const steps = withLikelihood(CALLER, fit, function* (likelihood) {
    yield* likelihood.evaluate(estimatesOf(fit));
    const emphasis = emphasisOf(likelihood, transformTimes(followUp, transform));
    const parts = [undefined, emphasis, emphasis.map((value) => value ** 2)].map((own) =>
      likelihood.derivatives(kept, own),
    );
    const all = [...kept.keys()];
    const groups = design.terms.map(({ label }, term) => ({
      term: label,
      tested: all.filter((k) => design.termOfColumn[kept[k]] === term),
    }));
    const table = [...groups, { term: "GLOBAL", tested: all }].flatMap(({ term, tested }) => {
      if (tested.length === 0) return [];
      const statistic = testChanges(likelihood.design.scope, parts, tested);
      return { term, statistic, df: tested.length, pValue: chisqCdf(statistic, tested.length, false) };
    });
    const { events, sets } = likelihood;
    const { sorted: time, order } = orderOf(
      events.map((weight, place) => (weight > 0 ? followUp.time[sets.order[place]] : NaN)),
    );
    return { table, time, residuals: scaledResiduals(fit, likelihood, order) };
  });
  const { table, time, residuals } = runSteps(steps);

  const diagnostics = [...fit.diagnostics];
  const termsWhere = (test: (p: number) => boolean): string[] =>
    table.filter(({ pValue }) => test(pValue)).map(({ term }) => term);
  const untested = termsWhere(Number.isNaN);
  if (untested.length > 0) {
    diagnostics.push(warning("too-few-times", say`The events fall at too few times to test ${{ terms: untested }}.`));
  }
  if (table[table.length - 1].pValue < SIGNIFICANCE) {
    const terms = termsWhere((p) => p < SIGNIFICANCE).slice(0, -1);
    const which = terms.length > 0 ? say`, most clearly for ${{ terms }}` : "";
    const problem = say`The hazards are not proportional${which}, so a hazard ratio is only an average over time.`;
    diagnostics.push(
      warning("not-proportional", problem, "put such a factor in strata()", "fit early and late times apart"),
    );
  }
  const description = [`Tests of proportional hazards in ${formula}`];
  const timeName = timeNameOf(frame, response);
  return { kind: "coxZph", description, table, timeName, time, residuals, ...diagnosed(diagnostics) };
}

/**
 * Tests whether each term of a Cox model has the same effect at all times, like `cox.zph` of R's survival. A small
 * p-value says that it has not, and there is a warning if that of all terms together is below 0.05. `plot` draws the
 * residuals over time. It throws if the fit has no coefficient.
 *
 * @example
 * const trial = { weeks: [3, 5, 8, 9, 12, 15, 20, 24], relapsed: [1, 1, 1, 0, 1, 1, 0, 1], arm: [..."aababbab"] };
 * coxZph(coxph("Surv(weeks, relapsed) ~ arm", trial)).table;
 */
export function coxZph(fit: CoxFit, options?: CoxZphOptions): ProportionalityTests {
  return callByKind(CALLER, { coxph: testProportionality }, fit, [options]) as ProportionalityTests;
}
