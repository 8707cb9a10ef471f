import {
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  type ModelData,
  readOptions,
  requireWhole,
  type Rules,
  runSteps,
  say,
  set,
  show,
  warning,
} from "../../core/index.js";
import type { TestWith } from "../../inference/index.js";
import { designColumns } from "../design/design.js";
import type { ModelFrame } from "../design/frame.js";
import { isSameWithinGroups, matchGroups } from "../design/groupings.js";
import { frameToPredict, readNewData, restoreRows } from "../design/new-data.js";
import { requireIntact } from "../fit/intact.js";
import { chisqTestOf, LIKELIHOOD_RATIO_OPTIONS, nestedResult, orderFits } from "../fit/nested.js";
import { predictFit, type Prediction } from "../fit/prediction.js";
import { invertLink } from "../generalized/irls/families.js";
import { type GlmResidualsOptions, residualsGlm } from "../generalized/methods/diagnostics.js";
import type { GlmerFit } from "./glmer.js";
import { fitMixedModel, type LmerFit } from "./lmer.js";
import { addRandomPart, type RandomTerm, randomTermsOf } from "./terms.js";

/** For `predict` of `lmer`. */
export interface PredictLmerOptions {
  /**
   * By default `true`: each row's group is predicted. With `false` it is the fixed effects alone, like R's
   * `re.form = NA`, which needs no groups and has a standard error.
   */
  randomEffects?: boolean;
  /**
   * With `true`, a group that the fit has not seen gets random effects of 0. By default it is an error, since it may be
   * a misspelling.
   */
  allowNewLevels?: boolean;
}

/** For `predict` of `glmer`. */
export interface PredictGlmerOptions extends PredictLmerOptions {
  /** `"link"`, the default, is the scale of the linear predictor, and `"response"` that of the mean. */
  type?: "link" | "response";
}

type MixedFit = LmerFit | GlmerFit;

/** What `predict` gives for a mixed model. It has `se` only where `randomEffects` is `false`. */
export type MixedPrediction = Pick<Prediction, "kind" | "fit"> & Diagnosed & { se?: Float64Array };

const PREDICT_OPTIONS = {
  randomEffects: is.boolean().or(true),
  allowNewLevels: is.boolean().or(false),
} satisfies Rules<PredictLmerOptions>;

function groupsOfRows(term: RandomTerm, frame: ModelFrame, allowNewLevels: boolean): Int32Array {
  const { codes, unseen } = matchGroups(term, frame, term.grouping);
  if (unseen === undefined || allowNewLevels) return codes;
  const problem = `${term.name} has the level ${show(unseen)}, which the fit has not seen`;
  throw new EigengeneError("invalid-argument", "predict", `${problem}.`, [
    say`${set("allowNewLevels", true)} for the population's mean`,
  ]);
}

/** Without data, for the rows of the fit. */
function predictRandom({ model, random }: MixedFit, data?: ModelData, allowNewLevels = false): Float64Array {
  const terms = randomTermsOf("predict", model);
  requireWhole("predict", terms.length === random.length);
  const variables = terms.flatMap(({ design }) => design.terms.flatMap((term) => term.variables));
  const groupings = terms.flatMap((term) => term.grouping);
  const frame =
    data === undefined
      ? frameToPredict("predict", model, data)
      : readNewData("predict", model, data, variables, groupings);
  const sums = new Float64Array(frame.rows);
  for (const [k, term] of terms.entries()) {
    const codes = groupsOfRows(term, frame, allowNewLevels);
    addRandomPart(sums, designColumns("predict", term.design, frame), codes, random[k].modes);
  }
  return restoreRows(frame, sums);
}

export function predictLmer(fit: LmerFit, data?: ModelData, options?: PredictLmerOptions): MixedPrediction {
  const { randomEffects, allowNewLevels } = readOptions("predict", options, PREDICT_OPTIONS);
  const population = predictFit(fit, data);
  if (!randomEffects) return population;
  const { fit: fixed, diagnostics } = population;
  if (data === undefined) return { kind: "prediction", fit: fit.fitted.slice(), ...diagnosed(diagnostics) };
  return {
    kind: "prediction",
    fit: predictRandom(fit, data, allowNewLevels).map((part, row) => fixed[row] + part),
    ...diagnosed(diagnostics),
  };
}

export function predictGlmer(fit: GlmerFit, data?: ModelData, options?: PredictGlmerOptions): MixedPrediction {
  const rules = { ...PREDICT_OPTIONS, type: is.oneOf("link", "response").or("link") };
  const { randomEffects, allowNewLevels, type } = readOptions("predict", options, rules);
  if (!randomEffects) return predictFit(fit, data, { type });
  const { fit: fixed, diagnostics } = predictFit(fit, data);
  const predictor = predictRandom(fit, data, allowNewLevels).map((part, row) => fixed[row] + part);
  const values = type === "link" ? predictor : invertLink("predict", fit.link, predictor).means;
  return { kind: "prediction", fit: values, ...diagnosed(diagnostics) };
}

/** Those of a GLM that has the random effects for an offset. */
export function residualsGlmer(fit: GlmerFit, options?: GlmResidualsOptions): Float64Array {
  requireIntact("residuals", fit);
  const { frame } = fit.model;
  const offset = predictRandom(fit).map((part, row) => part + (frame.offset?.[row] ?? 0));
  return residualsGlm({ ...fit, model: { ...fit.model, frame: { ...frame, offset } } }, options);
}

/** Whether each random term of the smaller fit is within one of the larger's, over the same groups. */
function hasRandomTermsOf(larger: MixedFit, smaller: MixedFit): boolean {
  const outer = randomTermsOf("anova", larger.model);
  return randomTermsOf("anova", smaller.model).every((inner) =>
    outer.some(({ codes, levels, design }) => {
      const sameGroups = levels.length === inner.levels.length && isSameWithinGroups(inner, codes);
      return sameGroups && inner.design.columnNames.every((name) => design.columnNames.includes(name));
    }),
  );
}

/** The likelihood ratio test. Restricted likelihoods of different fixed effects do not compare, so both are refitted. */
export function compareMixed(
  first: MixedFit,
  second: MixedFit,
  options?: { test?: "Chisq" | "LRT" },
): TestWith<"statistic" | "df"> {
  readOptions("anova", options, LIKELIHOOD_RATIO_OPTIONS);
  const familyOf = (fit: MixedFit): string => (fit.kind === "glmer" ? fit.family : fit.kind);
  if (familyOf(first) !== familyOf(second)) {
    throw new EigengeneError(
      "invalid-argument",
      "anova",
      "a mixed model can be compared only with another of its kind and family. Compare their aic.",
    );
  }
  const pair = orderFits(first, second);
  const { smaller, larger, diagnostics } = pair;
  if (diagnostics.length === 0 && !hasRandomTermsOf(larger, smaller)) {
    const problem = "The larger model lacks a random term of the smaller, so the test may not hold.";
    diagnostics.push(warning("not-nested", problem, "compare their aic"));
  }
  const [before, after] = [smaller, larger].map((fit) =>
    fit.kind === "lmer" && fit.reml ? runSteps(fitMixedModel("anova", fit.model, false)) : fit,
  );
  const fall = Math.max(2 * (after.logLik - before.logLik), 0);
  return nestedResult(pair, "Chisq", chisqTestOf(fall, smaller.dfResidual - larger.dfResidual), [before, after]);
}
