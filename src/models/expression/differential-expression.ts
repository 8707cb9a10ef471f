import {
  diagnosed,
  type Diagnosed,
  type Label,
  type MatrixLike,
  type ModelData,
  noted,
  type Noted,
  readOptions,
  runSteps,
  type Steps,
} from "../../core/index.js";
import { pAdjust } from "../../inference/index.js";
import { annotationsOf } from "./annotations.js";
import { testCounts } from "./counts.js";
import { readExperiment } from "./experiment.js";
import { testLinear } from "./linear.js";
import { logsOf } from "./log-expression.js";
import {
  type DifferentialExpressionOptions,
  type ExpressionMethod,
  type ExpressionValues,
  OPTIONS,
} from "./options.js";
import { shrinkEstimates } from "./shrink.js";

/** The columns have an entry for each feature, in the order of the columns of `x`. */
export interface DifferentialExpression extends Diagnosed, Noted {
  kind: "differentialExpression";
  method: ExpressionMethod;
  formula: string;
  /** What `x` was taken to hold. */
  values: ExpressionValues;
  /** Whether the samples were evened out. */
  isNormalized: boolean;
  /** What was tested, in words: "drug: aspirin against placebo". */
  comparison: string;
  /** The design column, or the sum of columns, that `estimate` is of. Of a whole term, it is the last. */
  coefficient: string;
  /** How many coefficients were tested together. */
  testedDf: number;
  /** The names of the columns of `x`, or else their indices. */
  feature: string[];
  /** The `colData` of `x`, where it has any: the file's other columns about each feature. `tidy` includes them. */
  annotations?: Record<string, Float64Array | Label[]>;
  /**
   * Each feature's gene symbol, or `""`, where an annotation with a heading such as `symbol` or `gene_name` has them.
   * The printed table and the figures show it.
   */
  symbol?: string[];
  /** The mean logarithm or, for `"negativeBinomial"`, the log2 of the mean count per million. */
  meanExpression: Float64Array;
  /** For counts and intensities, a log2 fold change; otherwise in the units of `x`. */
  estimate: Float64Array;
  /**
   * The estimate, drawn towards 0 as far as it is uncertain (Stephens 2017). It is always finite: for ranking and
   * plotting.
   */
  shrunkenEstimate: Float64Array;
  stdError: Float64Array;
  /**
   * t, or F for a whole term. For `"negativeBinomial"` it is F, or with a given `dispersion` the likelihood ratio's
   * chi-squared.
   */
  statistic: Float64Array;
  pValue: Float64Array;
  /** Benjamini and Hochberg's, over the features that have a p-value and are not too weak to test. */
  pAdj: Float64Array;
  /**
   * For counts: each feature's φ, in the variance `quasiDispersion` × (μ + φμ²). Unless it was given, it is a trend in
   * abundance, between 0.00006 and 64.
   */
  dispersion?: Float64Array;
  /**
   * For counts: each feature's own factor on its variance, shrunken towards those of like features. It is 1 where the
   * dispersion was given.
   */
  quasiDispersion?: Float64Array;
  /** For counts: the offset of each sample that was used. */
  offset?: Float64Array;
  /** Where variances or dispersions were shrunken: the degrees of freedom that each feature borrows from the others. */
  priorDf?: number;
  /** How many samples were tested, once replicates were merged. */
  samples: number;
  /** How many samples were left out for a missing covariate. */
  omitted: number;
}

/**
 * Fits one model to every feature and tests the same question of each, like limma's `lmFit` and `eBayes`, or edgeR's
 * pipeline. A feature with missing values is fitted to its other samples. `comparison` says what was tested, and
 * `notes` what was chosen unasked.
 *
 * It throws where the data leave the kind of the values or their normalising in doubt, where the samples' names do not
 * match, and where what is tested is confounded or has no replicates.
 *
 * @param x Counts, intensities or logarithms, with a row for each sample. Most count files need `transpose(x)`.
 * @param formula The design, with no left side, such as `"~ patient + drug"`.
 * @param samples The formula's columns. They are matched to `x` by name, or else by position.
 *
 * @example
 * const x = { actin: [9.1, 9.3, 9.2, 9.0], fos: [4.2, 4.6, 7.9, 7.4], myc: [6.0, 6.9, 6.4, 6.1] };
 * differentialExpression(x, "~ group", { group: ["control", "control", "treated", "treated"] }).pAdj
 */
export function differentialExpression(
  x: MatrixLike,
  formula: string,
  samples: ModelData,
  options?: DifferentialExpressionOptions,
): DifferentialExpression {
  return runSteps(differentialExpressionSteps(x, formula, samples, options), options?.onProgress);
}

export function* differentialExpressionSteps(
  x: MatrixLike,
  formula: string,
  samples: ModelData,
  options?: DifferentialExpressionOptions,
  caller = "differentialExpression",
): Steps<DifferentialExpression> {
  const settings = readOptions(caller, options, OPTIONS);
  const experiment = yield* readExperiment(caller, x, formula, samples, settings);
  const { method, offset, filtered, diagnostics } = experiment;
  const tests = yield* offset && method === "negativeBinomial"
    ? testCounts(experiment, offset, settings.dispersion)
    : testLinear({ ...experiment, values: logsOf(experiment) });
  const counted = filtered.includes(1) ? tests.pValue.map((p, gene) => (filtered[gene] ? NaN : p)) : tests.pValue;
  return {
    kind: "differentialExpression",
    method,
    formula: experiment.model.formula,
    values: experiment.kind ?? "logarithms",
    isNormalized: experiment.isNormalized,
    comparison: experiment.comparison,
    coefficient: experiment.coefficient,
    testedDf: experiment.tested,
    feature: experiment.features,
    ...annotationsOf(caller, x, experiment.features),
    ...tests,
    shrunkenEstimate: yield* shrinkEstimates(experiment, tests),
    pAdj: pAdjust(counted, { method: "BH" }),
    samples: experiment.values.rows,
    omitted: experiment.omitted,
    ...noted(diagnostics),
    ...diagnosed(diagnostics),
  };
}
