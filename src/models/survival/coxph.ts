// Cox (1972), "Regression models and life-tables", with the late entry of Andersen and Gill (1982), "Cox's regression
// model for counting processes: a large sample study".
import {
  countOf,
  diagnosed,
  type Diagnostic,
  inCode,
  is,
  type ModelData,
  readOptions,
  type Rule,
  type Rules,
  runSteps,
  showNumber,
  type Steps,
  warning,
} from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import { chisqCdf } from "../../distributions/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { confLevelRule } from "../../inference/index.js";
import type { Model } from "../design/model.js";
import { aliasWarnings, type Coefficient, coefficientTable, criticalValue } from "../fit/coefficients.js";
import type { Fit } from "../fit/contract.js";
import type { Triangle } from "../fit/least-squares.js";
import { standardErrors } from "../fit/triangle.js";
import { type ColumnsFit, describeSeparation, estimatesAt, fullTriangle } from "../generalized/irls/fit.js";
import { convergenceWarnings, ITERATIVE_OPTIONS, type IterativeOptions } from "../generalized/iterative.js";
import { cohortOf, readCoxModel } from "./cohort.js";
import { concordanceOf } from "./concordance.js";
import { PartialLikelihood } from "./likelihood.js";
import type { Ties } from "./risk-sets.js";

export interface CoxOptions extends IterativeOptions {
  /** How many subjects each row stands for: a whole number from 1, or `NaN` to omit the row. */
  weights?: IterativeOptions["weights"];
  /** By default `"efron"`. `"breslow"` agrees with older programs, and pulls the estimates towards 0 where ties are many. */
  ties?: Ties;
  /** The level of the hazard ratios' intervals, and the default of `confint`. By default 0.95. */
  confLevel?: number;
}

/** The `estimate` is the logarithm of the hazard ratio. */
export interface CoxCoefficient extends Coefficient {
  hazardRatio: number;
  /** The lower limit of `hazardRatio`, by Wald's method. */
  ratioLower: number;
  /** The upper limit of `hazardRatio`. */
  ratioUpper: number;
}

export interface CoxFit extends Fit {
  kind: "coxph";
  /** What was fitted and how well, as lines of text. */
  description: string[];
  ties: Ties;
  coefficients: CoxCoefficient[];
  /** The level of the hazard ratios' intervals. */
  confLevel: number;
  /** The log partial likelihood. */
  logLik: number;
  /** The log partial likelihood without any term. */
  nullLogLik: number;
  aic: number;
  /** The likelihood ratio's chi-squared for all terms together, which `df` and `pValue` go with. */
  statistic: number;
  df: number;
  pValue: number;
  /** Harrell's C within the strata: how often, of two subjects, the one at higher risk had the event first. */
  concordance: number;
  events: number;
  /** Whether the estimates are a finite optimum. */
  converged: boolean;
  /**
   * Whether the likelihood has no maximum, as for a group without events or a mark whose few carriers die first. A
   * warning names the terms. Their Wald tests mean nothing, but those of `anova` hold.
   */
  separated: boolean;
  iterations: number;

  /**
   * On the scale of the response, a prediction is a relative hazard.
   *
   * @internal
   */
  link: "log";
  /** @internal */
  model: Model;
  /** @internal */
  triangle: Triangle;
}

export function tiesRule(): Rule<Ties> {
  return is.oneOf("efron", "breslow").or("efron");
}

const COX_OPTIONS = { ...ITERATIVE_OPTIONS, ties: tiesRule(), confLevel: confLevelRule() } satisfies Rules<CoxOptions>;

/** Runs `body` with a model's data in the engine. */
export function withLikelihood<Result>(
  caller: string,
  { model, ties }: Pick<CoxFit, "model" | "ties">,
  body: (likelihood: PartialLikelihood) => Steps<Result>,
): Steps<Result> {
  const cohort = cohortOf(caller, model);
  return withScopeSteps(caller, (scope) => body(new PartialLikelihood(scope, cohort, ties)));
}

function monotoneWarning({ design }: PartialLikelihood, fit: ColumnsFit, names: string[]): Diagnostic {
  const cause = "a group has no events, or a variable puts the events in their exact order";
  const problem = describeSeparation(cause, design.columns, fit, names);
  return warning("separation", problem, inCode("test with anova or survdiff"), "merge the groups that have no events");
}

function* fitCox(
  model: Model,
  likelihood: PartialLikelihood,
  ties: Ties,
  level: number,
  maxIter: number,
): Steps<CoxFit> {
  const { design, sweep, sets } = likelihood;
  const { columnNames } = model.design;
  const nullDeviance = yield* likelihood.evaluate(new Float64Array(columnNames.length));
  const fit = yield* likelihood.fit([...columnNames.keys()], maxIter);
  const triangle = fullTriangle(fit);
  const { kept } = triangle;
  const estimates = estimatesAt(fit, kept);
  const reach = criticalValue(level, Infinity);
  const coefficients = coefficientTable(columnNames, estimates, standardErrors(triangle, 1), Infinity).map((row) => {
    const [ratioLower, hazardRatio, ratioUpper] = [-reach, 0, reach].map((errors) =>
      Math.exp(row.estimate + errors * row.stdError),
    );
    return { ...row, hazardRatio, ratioLower, ratioUpper };
  });

  const [risks, weights] = [sweep.predictor, sweep.weights].map((span) => span.part(0, design.rows).download());
  const concordance = concordanceOf(sets, risks, weights);
  const [statistic, df] = [Math.max(nullDeviance - fit.value, 0), kept.length];
  const pValue = df > 0 ? chisqCdf(statistic, df, false) : 1;
  const { rows: n, omitted } = model.frame;
  const events = sumOf(likelihood.events);
  const doubts = [...model.diagnostics, ...aliasWarnings(coefficients), ...convergenceWarnings(fit)];
  if (fit.outcome === "separated") doubts.push(monotoneWarning(likelihood, fit, columnNames));
  if (Number.isNaN(concordance)) {
    doubts.push(warning("no-pairs", "No row is known to have outlived another, so there is no concordance."));
  }
  return {
    kind: "coxph",
    description: [
      `Cox model: ${model.formula}`,
      `${countOf(n, "row")}, ${countOf(events, "event")}; concordance ${showNumber(concordance)}`,
      `Likelihood ratio test: ${showNumber(statistic)} on ${df} df, p ${pValue > 0 ? `= ${showNumber(pValue)}` : "< 1e-300"}`,
      `Hazard ratios have ${showNumber(100 * level, 12)}% intervals`,
    ],
    ties,
    coefficients,
    confLevel: level,
    logLik: -fit.value / 2,
    nullLogLik: -nullDeviance / 2,
    aic: fit.value + 2 * df,
    statistic,
    df,
    pValue,
    concordance,
    n,
    events,
    omitted,
    converged: fit.outcome === "converged",
    separated: fit.outcome === "separated",
    iterations: fit.iterations,
    ...diagnosed(doubts),
    link: "log",
    model,
    triangle,
  };
}

/**
 * Fits Cox's model of proportional hazards, like `coxph` of R's survival. The response is `Surv(time, status)`, or
 * `Surv(start, stop, status)` for rows that enter late, and `strata(g)` gives each level of g a baseline hazard of its
 * own.
 *
 * Incomplete rows are left out, and an aliased coefficient is `NaN`. It warns of a coefficient that has no finite
 * estimate, and throws if every row is censored. `anova`, `confint`, `vcov`, `residuals`, `predict`, `emmeans`,
 * `survfit` and `coxZph` act on the fit.
 *
 * @example
 * const trial = { weeks: [3, 5, 8, 9, 12, 15, 20, 24], relapsed: [1, 1, 1, 0, 1, 1, 0, 1], arm: [..."aababbab"] };
 * coxph("Surv(weeks, relapsed) ~ arm", trial).coefficients[0].hazardRatio;
 */
export function coxph(formula: string, data: ModelData, options?: CoxOptions): CoxFit {
  const { ties, confLevel, maxIter, onProgress, ...settings } = readOptions("coxph", options, COX_OPTIONS);
  const model = readCoxModel("coxph", formula, data, settings);
  const steps = withLikelihood("coxph", { model, ties }, (own) => fitCox(model, own, ties, confLevel, maxIter));
  return runSteps(steps, onProgress);
}
