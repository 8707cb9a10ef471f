// The options that several models, or several of the functions that act on a fit, have in common.
import { is, type Numbers, type ProgressListener, type Rules } from "../../core/index.js";
import { confLevelRule } from "../../inference/index.js";
import { type Contrasts, contrastsRule } from "../design/design.js";

export interface FitOptions {
  /** A weight for each row of the data, inversely proportional to its variance. For a binomial share, its trials. */
  weights?: Numbers;
  /** How factors are coded. By default `"treatment"`. */
  contrasts?: Contrasts;
  onProgress?: ProgressListener;
}

export interface WaldOptions {
  /** By default 0.95. */
  level?: number;
  method?: "wald";
}

export interface ConfintOptions extends Omit<WaldOptions, "method"> {
  /** By default `"profile"`. For a linear model the two are the same. */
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
