// The fitted models. Each meets the contract `Fit`, and so has predict, confint, vcov, tidy, format and plot.
import type * as Models from "./public.js";

/** What has no form that serves every fit, so that a model has it only by a function of its own. */
type Method = "anova" | "compare" | "influence" | "profile" | "residuals";

export interface Entry<Result extends Models.Fit, Own extends Method = never> {
  fit: Result;
  own: Own;
}

export interface Entries {
  lm: Entry<Models.LmFit, Method>;
  aov: Entry<Models.AovFit, Method>;
  glm: Entry<Models.GlmFit, Method>;
  firth: Entry<Models.FirthFit, "profile">;
  multinom: Entry<Models.MultinomFit>;
  lmer: Entry<Models.LmerFit, "anova" | "compare" | "residuals">;
  glmer: Entry<Models.GlmerFit, "anova" | "compare" | "residuals">;
  coxph: Entry<Models.CoxFit, "anova" | "compare" | "residuals">;
  nls: Entry<Models.NlsFit, "profile" | "residuals">;
}

export type FitKind = keyof Entries;

export type Fits = { [Kind in FitKind]: Entries[Kind]["fit"] };

export type AnyFit = Fits[FitKind];

/** The kinds of fit that have a method. Its table must list these, and no others. */
export type KindWith<Wanted extends Method> = {
  [Kind in FitKind]: Wanted extends Entries[Kind]["own"] ? Kind : never;
}[FitKind];

/** A table of functions by kind, with `Shared` standing for each kind of fit that it does not list. */
export type WithShared<Table, Shared> = Table & Record<Exclude<FitKind, keyof Table>, Shared>;
