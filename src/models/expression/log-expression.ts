import {
  diagnosed,
  type Diagnosed,
  type LabelList,
  type Matrix,
  type MatrixLike,
  type ModelData,
  indicesBelow,
  readOptions,
  runSteps,
} from "../../core/index.js";
import { logCpmOf } from "../../describe/index.js";
import { type Experiment, readExperiment } from "./experiment.js";
import { totalsOf } from "./filter.js";
import { type DifferentialExpressionOptions, type ExpressionValues, OPTIONS } from "./options.js";
import { pickSamples } from "./same-samples.js";

/** The tested samples × every feature. What was not detected is NaN. */
export interface LogExpression extends Matrix, Diagnosed {
  /** What `x` was taken to hold. */
  values: ExpressionValues;
  /** The sample table, with a row for each row here. */
  rowData: Record<string, LabelList>;
  /** The sum of each sample's values as they were given: for counts, its library size. */
  totals: Float64Array;
  /** Whether each feature is strong enough to test. */
  kept: boolean[];
}

/**
 * The normalised logarithms of what `differentialExpression` tests, given the same arguments: for a PCA or a heat map.
 * Counts become log2 counts per million, and intensities log2. Technical replicates are merged, and samples with a
 * missing covariate are left out. It throws where the test would for its values, samples or question.
 *
 * @example
 * const counts = { DUSP1: [610, 545, 4820, 5390], GAPDH: [9100, 8400, 9500, 10300], XIST: [0, 3, 1, 0] };
 * logExpression(counts, "~ drug", { drug: ["no", "no", "yes", "yes"] }).kept
 */
export function logExpression(
  x: MatrixLike,
  formula: string,
  samples: ModelData,
  options?: DifferentialExpressionOptions,
): LogExpression {
  const caller = "logExpression";
  const settings = readOptions(caller, options, OPTIONS);
  const experiment = runSteps(readExperiment(caller, x, formula, samples, settings), settings.onProgress);
  const { raw, table, features, kind = "logarithms", filtered, diagnostics } = experiment;
  const { rows, cols, data } = logsOf(experiment);
  return {
    rows,
    cols,
    data: data === raw.data ? data.slice() : data,
    ...(raw.rowNames && { rowNames: [...raw.rowNames] }),
    colNames: features,
    values: kind,
    rowData: Object.fromEntries(pickSamples(table, indicesBelow(rows)).columns) as Record<string, LabelList>,
    totals: totalsOf(raw),
    kept: Array.from(filtered, (isWeak) => !isWeak),
    ...diagnosed(diagnostics),
  };
}

export function logsOf({ values, offset }: Pick<Experiment, "values" | "offset">): Matrix {
  return offset ? logCpmOf(values, offset.map(Math.exp)) : values;
}
