import { is, isRecord, type Numbers, type ProgressListener, type Rules, type Settings } from "../../core/index.js";
import { VALUE_KINDS, type ValueKind } from "../../describe/index.js";

export const EXPRESSION_METHODS = ["negativeBinomial", "moderated", "lm"] as const;

/**
 * How each feature is tested.
 *
 * - `"negativeBinomial"`: for counts, edgeR's quasi-likelihood F test, or with a given `dispersion` its likelihood
 *   ratio test.
 * - `"moderated"`: limma's `eBayes(lmFit())`, which borrows variance across features. For counts, intensities and
 *   `log(x + 1)`, the prior follows the mean if the data show that.
 * - `"lm"`: `summary(lm())` for each feature, which borrows nothing and so has less power in small samples.
 */
export type ExpressionMethod = (typeof EXPRESSION_METHODS)[number];

export type ExpressionValues = ValueKind;

/** A column, its tested level and its baseline; or else weights, by the coefficients' names or in their order. */
export type ExpressionContrast = readonly (string | number | boolean)[] | Record<string, number>;

export interface DifferentialExpressionOptions {
  /**
   * `["group", "b", "a"]` tests b against a, under any coding: factors that interact with `group` weigh equally, and
   * covariates are at their means. `{ groupb: 1, groupc: -1 }` tests a weighted sum of coefficients, named as in
   * `modelMatrix`, and an array of numbers has a weight for each in turn.
   */
  contrast?: ExpressionContrast;
  /**
   * A term of the formula, all of whose coefficients are tested at once, by F. That finds any difference among its
   * levels, and `estimate` is of the last.
   */
  term?: string;
  /**
   * One column of the design, as `modelMatrix` names it. Without this, `contrast` or `term`, the last is tested, passing
   * over terms named such as `batch`, `donor` or `patient` where there is another.
   */
  coefficient?: string;
  /**
   * What `x` holds: `"counts"` of reads, which need not be whole; `"intensities"`, such as peak areas, concentrations
   * or TPM; or `"logarithms"`, such as those of arrays, or Ct. By default the data decide, but `method: "lm"` takes
   * them as they are.
   */
  values?: ExpressionValues;
  /**
   * By default `"negativeBinomial"` for counts, and otherwise `"moderated"`: see `ExpressionMethod`. The linear methods
   * test counts as `logCpm` gives them, and intensities as their log2, with zeros missing.
   */
  method?: ExpressionMethod;
  /**
   * Whether to even out the samples: counts by the trimmed mean of M values, and other values by a robust mean of their
   * log ratios. It supposes that most features do not change, so pass them all, not a chosen few. By default it is done
   * to counts and intensities of 50 features or more.
   */
  normalize?: boolean;
  /**
   * By default `true`, unless `dispersion` is given: a feature too weak to test keeps its estimate and `pValue`, but
   * has no `pAdj`. With `false`, such features count in the priors and in `pAdj`, which costs the others power.
   */
  filter?: boolean;
  /**
   * The column whose labels mark technical replicates, which become one sample: counts are summed, and other values
   * averaged. By default the lanes of a library (`_L001` to `_L008`) do. `false` keeps all apart, which makes the tests
   * too sure if they are replicates.
   */
  sumBy?: string | false;
  /**
   * For counts: the φ of the variance μ + φμ², from 0 (Poisson) to 10,000, for all features or for each. It allows a
   * test without replicates, which is only as good as this guess. By default it is estimated.
   */
  dispersion?: number | Numbers;
  /**
   * For counts: the natural log of the library size of each row of `x`, within ±50. Give it where `x` has too few genes
   * to be normalised. By default from the trimmed mean of M values.
   */
  offset?: Numbers;
  onProgress?: ProgressListener;
}

export type QuestionOptions = Pick<DifferentialExpressionOptions, "contrast" | "term" | "coefficient">;

function isContrast(value: unknown): value is ExpressionContrast {
  if (Array.isArray(value) && typeof value[0] === "string") {
    return value.length === 3 && value.every((entry) => ["string", "number", "boolean"].includes(typeof entry));
  }
  return (Array.isArray(value) || isRecord(value)) && Object.values(value).every(Number.isFinite);
}

export const OPTIONS = {
  contrast: is.satisfying('like ["group", "b", "a"], or weights by coefficient', isContrast).optional(),
  term: is.string().optional(),
  coefficient: is.string().optional(),
  values: is.oneOf(...VALUE_KINDS).optional(),
  method: is.oneOf(...EXPRESSION_METHODS).optional(),
  normalize: is.boolean().optional(),
  filter: is.boolean().optional(),
  sumBy: is
    .either(
      is.string(),
      is.satisfying("false", (value) => value === false),
    )
    .optional(),
  dispersion: is.data().optional(),
  offset: is.data().optional(),
  onProgress: is.progress(),
} satisfies Rules<DifferentialExpressionOptions>;

export type ExpressionSettings = Settings<typeof OPTIONS>;
