import { type Matrix, requireWhole, type Shape, withNames } from "../../core/index.js";
import { requireNoOverflow } from "../../linalg/index.js";
import { matrixBy } from "./rows.js";

/** What `predict` gives for a classifier. */
export interface ClassPrediction {
  kind: "classPrediction";
  /** The predicted class of each sample. */
  classes: string[];
  /** A row for each sample and a column for each class, in level order. Each row sums to 1. */
  probabilities: Matrix;
}

/** What `predict` gives for a regression that has no formula. */
export interface RegressionPrediction<Fit = Float64Array> {
  kind: "regressionPrediction";
  /** The predicted value of each sample. */
  fit: Fit;
}

/**
 * The prediction for the rows of `x` from their weights for each level, row after row, which are divided by their
 * sums in place. The class is the one in `codes`, or else the first of those with the most weight.
 */
export function classPrediction(
  x: Shape,
  levels: string[],
  weights: Float64Array,
  codes?: ArrayLike<number>,
): ClassPrediction {
  const cols = levels.length;
  requireWhole("predict", cols > 0 && weights.length === x.rows * cols);
  const classes = new Array<string>(x.rows);
  for (let row = 0, start = 0; row < x.rows; row++, start += cols) {
    classes[row] = levels[codes?.[row] ?? indexOfLargest(weights, start, start + cols) - start];
    let total = 0;
    for (let at = start; at < start + cols; at++) total += weights[at];
    for (let at = start; at < start + cols; at++) weights[at] /= total;
  }
  requireNoOverflow("predict", weights);
  const probabilities = withNames({ rows: x.rows, cols, data: weights }, { rowNames: x.rowNames, colNames: levels });
  return { kind: "classPrediction", classes, probabilities };
}

/** The same for two levels, from the chances of the second. Those of a link such as the log can pass 1, and stop there. */
export function classesByChance(x: Shape, levels: string[], chances: Float64Array): ClassPrediction {
  const bounded = chances.map((chance) => Math.min(Math.max(chance, 0), 1));
  return classPrediction(x, levels, matrixBy(x.rows, 2, (row, col) => (col ? bounded[row] : 1 - bounded[row])).data);
}

/** The first, in a tie. */
export function indexOfLargest(values: Float64Array, start = 0, end = values.length): number {
  let best = start;
  for (let at = start + 1; at < end; at++) if (values[at] > values[best]) best = at;
  return best;
}

/** Turns logarithms into weights for `classPrediction`, in place. The largest of each row becomes 1, so none overflows. */
export function fromLogWeights(logs: Float64Array, cols: number): Float64Array {
  requireWhole("predict", cols > 0);
  for (let start = 0; start < logs.length; start += cols) {
    const largest = logs[indexOfLargest(logs, start, start + cols)];
    for (let at = start; at < start + cols; at++) logs[at] = Math.exp(logs[at] - largest);
  }
  return logs;
}

export function regressionPrediction<Fit>(fit: Fit): RegressionPrediction<Fit> {
  return { kind: "regressionPrediction", fit };
}
