import { is, isRecord, type Numbers, type ProgressListener, type Rules, type Settings } from "../../core/index.js";
import { VALUE_KINDS, type ValueKind } from "../../describe/index.js";

export const EXPRESSION_METHODS = ["negativeBinomial", "moderated", "lm"] as const;

export type ExpressionMethod = (typeof EXPRESSION_METHODS)[number];

export type ExpressionValues = ValueKind;

/** A column, its tested level and its baseline; or else weights, by the coefficients' names or in their order. */
export type ExpressionContrast = readonly (string | number | boolean)[] | Record<string, number>;

export interface DifferentialExpressionOptions {
  /** `["group", "b", "a"]` tests b against a, averaged over whatever `group` interacts with. Or weights by coefficient. */
  contrast?: ExpressionContrast;
  /** A term of the formula, all of whose coefficients are tested at once. */
  term?: string;
  /** The name of the design column to test, as `modelMatrix` gives it. Without any of these three, the last. */
  coefficient?: string;
  /** What `x` holds. By default the data decide, but `method: "lm"` takes them as they are. */
  values?: ExpressionValues;
  /** By default `"negativeBinomial"` for counts, and otherwise `"moderated"`. The linear ones test logarithms. */
  method?: ExpressionMethod;
  /**
   * Whether to even out the samples, which supposes that most features do not change. By default that is done to counts
   * and intensities of 50 features or more.
   */
  normalize?: boolean;
  /** With `false`, features too weak to test count in the priors and in `pAdj`, which costs the others power. */
  filter?: boolean;
  /** The column whose samples are technical replicates. By default lanes (`_L001`) are; `false` keeps all apart. */
  sumBy?: string | false;
  /** For counts: the φ of the variance μ + φμ², for all features or for each. By default estimated and shrunken. */
  dispersion?: number | Numbers;
  /** For counts: the natural log of the library size of each row of `x`. By default from the trimmed mean of M values. */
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
