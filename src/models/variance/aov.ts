import { type ModelData, readOptions } from "../../core/index.js";
import { readModel } from "../design/model.js";
import { fitLinearModel, type LinearModel, LM_OPTIONS, type LmOptions } from "../linear/lm.js";
import { anovaTable } from "./anova.js";
import { analyzeStrata, type AovStrata } from "./strata.js";
import type { AnovaRow } from "./table.js";

/** A linear model with its sequential analysis of variance. */
export interface AovFit extends LinearModel {
  kind: "aov";
  table: AnovaRow[];
}

/** What `aov` gives for a formula. One that is not known until it runs is typed as having no `Error()`. */
export type AovResult<Formula extends string> = Formula extends `${string}Error(${string}` ? AovStrata : AovFit;

/**
 * An analysis of variance, like R's `aov` with its `summary`: `lm` with a `table`, whose terms are tested in their
 * order. For tests that do not depend on the order, pass the fit to `anova` with a `type` of 2 or 3.
 *
 * `Error(subject)` or `Error(subject/within)` in the formula makes it one of repeated measures or split plots, and
 * gives an `AovStrata`. The outermost unit is a grouping even where it is numbered, and so is an inner one unless the
 * fixed terms have it as a slope. Strata take no weights, and it warns where they are unbalanced: use `lmer` there.
 *
 * @example
 * aov("y ~ feed", { y: [3, 5, 4, 9, 7, 12], feed: ["a", "a", "b", "b", "c", "c"] }).table
 */
export function aov<Formula extends string>(formula: Formula, data: ModelData, options?: LmOptions): AovResult<Formula>;
export function aov(formula: string, data: ModelData, options?: LmOptions): AovFit | AovStrata {
  const { weights, contrasts, tol, onProgress } = readOptions("aov", options, LM_OPTIONS);
  const model = readModel("aov", formula, data, { weights, contrasts, special: "strata" });
  if (model.strata) return analyzeStrata(model, model.strata, tol, onProgress);
  const fit = fitLinearModel("aov", model, tol, onProgress);
  return { kind: "aov", table: anovaTable(fit, 1), ...fit };
}
