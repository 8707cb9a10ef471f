// Kaplan-Meier curves, with the variance of Greenwood (1926), "The natural duration of cancer".
import {
  countOf,
  diagnosed,
  type Diagnostic,
  EigengeneError,
  is,
  type ModelData,
  pickNumbers,
  readOptions,
  relyingOn,
  rowsByCode,
  type Rules,
  say,
  showNumber,
  warning,
} from "../../core/index.js";
import { sortedOf, sumOf } from "../../describe/index.js";
import { confLevelRule } from "../../inference/index.js";
import { groupsOf } from "../design/groupings.js";
import { timeNameOf } from "./cohort.js";
import type { CoxFit } from "./coxph.js";
import {
  type Confidence,
  type ConfType,
  curveNotes,
  curvesWhere,
  estimateCurve,
  type SurvivalCurve,
  type SurvivalCurves,
} from "./curves.js";
import { type GroupedCohort, readGroupedCohort } from "./groups.js";
import { predictCurves } from "./predicted.js";
import { momentsOfStratum, productLimit } from "./product-limit.js";
import { riskSetsOf } from "./risk-sets.js";

export interface SurvfitOptions {
  /** The level of the curves' limits and the medians'. By default 0.95. */
  confLevel?: number;
  /**
   * The scale on which an interval is symmetric. By default `"log"`, as in R. `"log-log"` covers better near 1 and with
   * few events, and `"plain"` worst.
   */
  confType?: ConfType;
}

const CALLER = "survfit";

const OPTIONS = {
  confLevel: confLevelRule(),
  confType: is.oneOf("log", "log-log", "plain").or("log"),
} satisfies Rules<SurvfitOptions>;

const MOST_CURVES = 1000;

function observedCurves({ followUp, frame }: GroupedCohort, by: string[], confidence: Confidence): SurvivalCurve[] {
  const { codes, levels } = groupsOf(frame, by);
  if (levels.length > MOST_CURVES) {
    const problem = `${by.join(":")} makes over ${countOf(MOST_CURVES, "curve")}.`;
    throw new EigengeneError("limit-exceeded", CALLER, problem, ["if it holds identifiers, leave it out"]);
  }
  const { start, time, status } = followUp;
  const sets = riskSetsOf(followUp, codes);
  const steps = productLimit(sets);
  return rowsByCode(codes, levels.length).map((rows, group) => {
    const [first, end] = momentsOfStratum(sets, group);
    const [times, atRisk, eventsAt, survival] = [sets.times, steps.atRisk, steps.events, steps.survival].map((all) =>
      all.slice(first, end),
    );
    let variance = 0;
    const variances = eventsAt.map((events, at) => (variance += events / (atRisk[at] * (atRisk[at] - events))));
    const censored = rows.filter((row) => status[row] === 0);
    return {
      label: by.length > 0 ? levels[group].join(":") : "all",
      n: rows.length,
      events: sumOf(eventsAt),
      ...estimateCurve(times, survival, variances, confidence),
      atRisk,
      eventsAt,
      censored: sortedOf(pickNumbers(time, censored)),
      ...(start && { entered: sortedOf(pickNumbers(start, rows)) }),
    };
  });
}

function curveWarnings(curves: SurvivalCurve[]): Diagnostic[] {
  const fallsEarly = ({ survival }: SurvivalCurve): boolean => survival.at(-2) === 0;
  return [
    ...curvesWhere(curves, ({ events }) => events === 0).map((labels) =>
      warning("no-events", say`A curve without events stays at 1, and has no interval: ${labels}.`),
    ),
    ...curvesWhere(curves, fallsEarly).map((labels) => {
      const problem = say`All who were at risk had the event before others entered, so the curve stays at 0: ${labels}.`;
      return warning("empty-risk-set", problem, "start from a time by which enough rows have entered");
    }),
  ];
}

/**
 * Kaplan-Meier curves, like `survfit` of R's survival: one for each combination of the variables on the right of
 * `Surv(time, status) ~ arm`, or one of all rows for `~ 1`. Incomplete rows are left out. It warns of a curve without
 * events, and throws if a variable is a measurement, each of whose values would be a group.
 *
 * Given a Cox model in place of the formula, it gives the curve that the model predicts for each row of `data`, which
 * must be complete.
 *
 * @example
 * const trial = { weeks: [3, 5, 8, 9, 12, 15, 20, 24], relapsed: [1, 1, 1, 0, 1, 1, 0, 1], arm: [..."aababbab"] };
 * survfit("Surv(weeks, relapsed) ~ arm", trial).curves[0].median;
 */
export function survfit(formula: string | CoxFit, data: ModelData, options?: SurvfitOptions): SurvivalCurves {
  const confidence = readOptions(CALLER, options, OPTIONS);
  const { confLevel } = confidence;
  const intervals = `Medians have ${showNumber(100 * confLevel, 12)}% intervals`;
  if (typeof formula !== "string" && formula?.kind === "coxph") {
    return relyingOn(CALLER, formula, () => {
      const curves = predictCurves(formula, data, confidence);
      const description = [`Survival predicted by the Cox model ${formula.model.formula}`, intervals];
      const diagnostics = diagnosed([...formula.diagnostics, ...curveNotes(curves)]);
      const names = { timeName: timeNameOf(formula.model.frame, formula.model.response), by: ["row"] };
      return { kind: "survfit", description, ...names, confLevel, curves, omitted: 0, ...diagnostics };
    });
  }
  const cohort = readGroupedCohort(CALLER, formula, data);
  const by = [...new Set([...cohort.factors, ...cohort.baselines])];
  const curves = observedCurves(cohort, by, confidence);
  return {
    kind: "survfit",
    description: [`Kaplan-Meier curves: ${cohort.formula}`, intervals],
    timeName: timeNameOf(cohort.frame, cohort.response),
    by,
    confLevel,
    curves,
    omitted: cohort.frame.omitted,
    ...diagnosed([...cohort.diagnostics, ...curveWarnings(curves), ...curveNotes(curves)]),
  };
}
