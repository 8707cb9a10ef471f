// The options that several models, or several of the functions that act on a fit, have in common.
import { is, type Numbers, type ProgressListener, type Rules } from "../../core/index.js";
import { confLevelRule } from "../../inference/index.js";
import { type Contrasts, contrastsRule } from "../design/design.js";

/** The options of most models with a formula. */
export interface FitOptions {
  /**
   * A weight for each row of the data, inversely proportional to its variance; for a binomial share, its trials. `NaN`
   * omits a row. A row of weight 0 gets a fitted value but does not count in `n`, and `lmer` refuses it.
   */
  weights?: Numbers;
  /**
   * How factors are coded. `"treatment"`, the default, compares each level with the first, and `"sum"` each but the
   * last with the mean of all. It changes what the coefficients mean, and no fitted value.
   */
  contrasts?: Contrasts;
  onProgress?: ProgressListener;
}

/** For `confint` of a model that is not profiled. */
export interface WaldOptions {
  /** The confidence level. By default the `confLevel` that the fit was made with, or else 0.95. */
  level?: number;
  /**
   * `"wald"` gives a mixed model lme4's limits, by the normal distribution. They are narrower than the default ones,
   * which are on each coefficient's `df` and so agree with its p-value. For other models it changes nothing.
   */
  method?: "wald";
}

/** For `confint` of `lm`, `aov`, `glm`, `glmNb`, `firth` and `nls`. */
export interface ConfintOptions extends Omit<WaldOptions, "method"> {
  /**
   * `"profile"`, the default, follows the likelihood. `"wald"` is the estimate ± some standard errors: quicker, but
   * poor in small samples and under separation. For a linear model the two are the same.
   */
  method?: "profile" | "wald";
}

export const FIT_OPTIONS = {
  weights: is.data().optional(),
  contrasts: contrastsRule(),
  onProgress: is.progress(),
} satisfies Rules<FitOptions>;

export const WALD_OPTIONS = {
  level: confLevelRule().optional(),
  method: is.oneOf("wald").optional(),
} satisfies Rules<WaldOptions>;

export const CONFINT_OPTIONS = {
  ...WALD_OPTIONS,
  method: is.oneOf("profile", "wald").or("profile"),
} satisfies Rules<ConfintOptions>;
