// The functions that act on a fit. Where models differ, there is a table from a fit's kind to the function for it.
import {
  type ArgumentsOfKind,
  callByKind,
  EigengeneError,
  isResult,
  type Matrix,
  methodFor,
  type MethodsFor,
  refuseOptions,
  type ResultOfKind,
} from "../core/index.js";
import type { CoefficientInterval } from "./fit/coefficients.js";
import { readFit } from "./fit/contract.js";
import { gaussianResiduals } from "./fit/gaussian.js";
import type { Influence } from "./fit/influence.js";
import { confintFit, type Profiler } from "./fit/intervals.js";
import type { ConfintOptions, WaldOptions } from "./fit/options.js";
import { profileFirth } from "./generalized/firth.js";
import { anovaGlm, compareGlm } from "./generalized/methods/anova.js";
import { influenceGlm, residualsGlm } from "./generalized/methods/diagnostics.js";
import { profileGlm } from "./generalized/methods/inference.js";
import type { AnyFit, Fits, KindWith } from "./kinds.js";
import { influenceLm } from "./linear/methods.js";
import { confintMlm, type MlmFit, refuseResponses } from "./linear/responses.js";
import { anovaMixed } from "./mixed/anova.js";
import { compareMixed, residualsGlmer } from "./mixed/methods.js";
import { confintDoses } from "./nonlinear/dose-methods.js";
import type { DoseResponse } from "./nonlinear/dose-response.js";
import { profileNls } from "./nonlinear/methods.js";
import { anovaCox, compareCox, residualsCox } from "./survival/methods.js";
import { anovaLm, compareLm } from "./variance/anova.js";
import { refuseStrata } from "./variance/strata.js";

const ANOVA = {
  lm: anovaLm,
  aov: anovaLm,
  glm: anovaGlm,
  lmer: anovaMixed,
  glmer: anovaMixed,
  coxph: anovaCox,
} satisfies MethodsFor<Fits, KindWith<"anova">>;

const COMPARE = {
  lm: compareLm,
  aov: compareLm,
  lmer: compareMixed,
  glmer: compareMixed,
  glm: compareGlm,
  coxph: compareCox,
} satisfies MethodsFor<Fits, KindWith<"compare">>;

const RESIDUALS = {
  lm: gaussianResiduals,
  aov: gaussianResiduals,
  lmer: gaussianResiduals,
  nls: gaussianResiduals,
  glm: residualsGlm,
  glmer: residualsGlmer,
  coxph: residualsCox,
} satisfies MethodsFor<Fits, KindWith<"residuals">>;

const INFLUENCE = { lm: influenceLm, aov: influenceLm, glm: influenceGlm } satisfies MethodsFor<
  Fits,
  KindWith<"influence">
>;

const sameAsWald = (): undefined => undefined;

const PROFILES: { [Kind in KindWith<"profile">]: Profiler<Fits[Kind]> } = {
  lm: sameAsWald,
  aov: sameAsWald,
  glm: profileGlm,
  firth: profileFirth,
  nls: profileNls,
};

/** The forms of `anova` that compare two fits, by their kind. */
export type Comparisons = { [Kind in keyof typeof COMPARE]: (typeof COMPARE)[Kind] };

// As a mapped type with a name, a table is not spelt out in each signature that an editor or the reference shows.
type TermTests = { [Kind in keyof typeof ANOVA]: (typeof ANOVA)[Kind] };
type Residuals = { [Kind in keyof typeof RESIDUALS]: (typeof RESIDUALS)[Kind] };
type Influences = { [Kind in keyof typeof INFLUENCE]: (typeof INFLUENCE)[Kind] };

/**
 * Tests each term of a fit, like R's `anova` or, for types 2 and 3, car's `Anova`. It takes `lm`, `aov` without
 * `Error()`, `glm`, `glmNb`, `lmer`, `glmer` and `coxph`. A term that is wholly aliased has no row.
 *
 * Given two nested fits of one kind, in either order, it tests the smaller against the larger. Two of `lmer` are first
 * fitted again by maximum likelihood. It throws if the fits differ in their rows, responses or weights, or have the
 * same degrees of freedom, and warns if they are not nested.
 *
 * @example
 * const data = { y: [3, 5, 4, 9, 7, 12], dose: [1, 2, 3, 1, 2, 3], sex: ["f", "f", "f", "m", "m", "m"] };
 * anova(lm("y ~ dose + sex", data), { type: 2 }).table;
 * anova(lm("y ~ dose", data), lm("y ~ dose * sex", data)).pValue;
 */
export function anova<Kind extends keyof TermTests>(
  fit: ResultOfKind<TermTests, Kind>,
  ...options: ArgumentsOfKind<TermTests, Kind>
): ReturnType<TermTests[Kind]>;
export function anova<Kind extends keyof Comparisons>(
  smaller: ResultOfKind<Comparisons, Kind>,
  ...larger: ArgumentsOfKind<Comparisons, Kind>
): ReturnType<Comparisons[Kind]>;
export function anova(fit: unknown, ...rest: unknown[]): unknown {
  const isPair = isResult(rest[0]);
  if (rest.length > (isPair ? 2 : 1) || isResult(rest[1])) {
    const message = "it takes one fit or two, and then its options. Compare more fits two at a time.";
    throw new EigengeneError("invalid-argument", "anova", message);
  }
  refuseStrata("anova", fit);
  refuseResponses("anova", fit);
  return callByKind("anova", isPair ? COMPARE : ANOVA, fit, rest);
}

/**
 * Confidence intervals for the coefficients of any fit, like R's `confint`. They are by the profile likelihood for
 * `glm`, `glmNb`, `firth` and `nls`, and otherwise the estimate ± some standard errors. An aliased coefficient has
 * `NaN`, and a limit that the data never reach is infinite.
 *
 * It throws where it cannot profile: a fit that has not converged, or one whose means reach the edge of their range.
 *
 * @example
 * confint(lm("y ~ x", { x: [1, 2, 3, 4], y: [2.1, 3.9, 6.2, 7.8] }), { level: 0.9 })
 */
export function confint(fit: MlmFit, options?: ConfintOptions): (CoefficientInterval & { response: string })[];
export function confint(fit: DoseResponse, options?: WaldOptions): (CoefficientInterval & { label: string })[];
export function confint(fit: Fits["multinom"], options?: WaldOptions): (CoefficientInterval & { level: string })[];
export function confint(fit: Fits[KindWith<"profile">], options?: ConfintOptions): CoefficientInterval[];
export function confint(fit: AnyFit, options?: WaldOptions): CoefficientInterval[];
export function confint(fit: AnyFit | MlmFit | DoseResponse, options?: unknown): unknown {
  return callByKind(
    "confint",
    { mlm: confintMlm, doseResponse: confintDoses },
    fit,
    [options, methodFor(PROFILES, fit)],
    confintFit,
  );
}

/**
 * The covariance matrix of a fit's coefficients, like R's `vcov`. An aliased one has `NaN` in its row and column. It
 * throws where a variance is too large or too small for floating point.
 *
 * @example
 * vcov(lm("y ~ x", { x: [1, 2, 3, 4], y: [2.1, 3.9, 6.2, 7.8] }))
 */
export function vcov(fit: AnyFit): Matrix;
export function vcov(fit: AnyFit, ...extra: []): unknown {
  refuseOptions("vcov", extra);
  refuseResponses("vcov", fit);
  return callByKind("vcov", {}, fit, [], () => readFit("vcov", fit).covariance());
}

/**
 * A fit's residuals, one for each complete row, like R's `residuals`. It takes every model but `firth` and `multinom`.
 * The option `type` depends on the model: see `ResidualsOptions`, `GlmResidualsOptions` and `CoxResidualsOptions`.
 *
 * @example
 * residuals(lm("y ~ x", { x: [1, 2, 3, 4], y: [2.1, 3.9, 6.2, 7.8] }, { weights: [1, 1, 2, 2] }), { type: "pearson" })
 */
export function residuals<Kind extends keyof Residuals>(
  fit: ResultOfKind<Residuals, Kind>,
  ...options: ArgumentsOfKind<Residuals, Kind>
): Float64Array;
export function residuals(fit: unknown, ...rest: unknown[]): unknown {
  refuseResponses("residuals", fit);
  return callByKind("residuals", RESIDUALS, fit, rest);
}

/**
 * How much each row sways a fit of `lm`, `aov`, `glm` or `glmNb`: R's `hatvalues`, `cooks.distance`, `rstandard` and
 * `rstudent`. Where the other rows leave nothing to judge a residual by, it is `NaN`, with a warning.
 *
 * @example
 * influence(lm("y ~ x", { x: [1, 2, 3, 4, 9], y: [2.1, 3.9, 6.2, 7.8, 11] })).cooksDistance
 */
export function influence<Kind extends keyof Influences>(fit: ResultOfKind<Influences, Kind>): Influence;
export function influence(fit: unknown, ...extra: []): unknown {
  refuseOptions("influence", extra);
  refuseResponses("influence", fit);
  return callByKind("influence", INFLUENCE, fit, []);
}
