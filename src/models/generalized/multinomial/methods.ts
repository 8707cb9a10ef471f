import { type Matrix, type ModelData, readOptions, requireWhole } from "../../../core/index.js";
import { rowsOf } from "../../../describe/index.js";
import { restoreRows } from "../../design/new-data.js";
import { readFit } from "../../fit/contract.js";
import { bindColumns } from "../../fit/matrices.js";
import type { MultinomFit } from "./multinom.js";
import { logOdds, toProbabilities } from "./objective.js";

/** What `predict` gives for `multinom`. */
export interface MultinomPrediction {
  kind: "classPrediction";
  /** The likeliest level of each row, or `null` for an incomplete one. */
  classes: (string | null)[];
  /** A column for each level. */
  probabilities: Matrix;
}

export function predictMultinom(
  fit: MultinomFit,
  data?: ModelData,
  options?: Record<string, never>,
): MultinomPrediction {
  readOptions("predict", options, {});
  const { estimates, designAt } = readFit("predict", fit);
  const { levels } = fit;
  const { frame, columns: design } = designAt(data);
  requireWhole("predict", estimates.length === (levels.length - 1) * design.length);
  const odds = logOdds(design, estimates, levels.length, frame.rows);
  const columns = toProbabilities(odds).map((column) => restoreRows(frame, column));
  const probabilities = { ...bindColumns("predict", columns, columns[0].length), colNames: [...levels] };
  const classes = rowsOf(probabilities).map((row) => levels[row.indexOf(Math.max(...row))] ?? null);
  return { kind: "classPrediction", classes, probabilities };
}
