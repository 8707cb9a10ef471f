// How variables and observations relate to the components: Abdi and Williams (2010), "Principal component analysis".
import { type Matrix, refuseOptions, withNames } from "../../core/index.js";
import { columnMoments } from "./standardize.js";
import { readPca } from "./pca-predict.js";
import type { PrcompResult } from "./prcomp.js";

/** Three matrices with a row for each variable or observation, and a column for each component. */
export interface PcaTables {
  kind: "pcaTables";
  /** The position on each component: a variable's loading times `sdev`, or an observation's score. */
  coord: Matrix;
  /**
   * The share of the row's variance, or squared distance from the centre, that the component shows. It sums to 1 over
   * all components, and so to less with a `rank`. It is 0 for a constant variable, or an observation at the centre.
   */
  cos2: Matrix;
  /** The row's share of the component, in percent. Each column sums to 100. */
  contrib: Matrix;
}

/**
 * Where each variable lies on the components, how well they show it, and how much it contributes to each, like
 * factoextra's `get_pca_var`. With `scale: true`, `coord` holds the correlations of variables and components.
 *
 * @example
 * pcaVariables(prcomp({ length: [2, 3, 5, 7], width: [1, 4, 4, 8] }, { scale: true })).contrib
 */
export function pcaVariables(pca: PrcompResult, ...extra: []): PcaTables {
  refuseOptions("pcaVariables", extra);
  const { rotation, sdev, variableSdev } = readPca("pcaVariables", pca);
  const coord = mapEntries(rotation, (value, _, col) => value * sdev[col]);
  const contrib = mapEntries(rotation, (value) => 100 * value ** 2);
  return { kind: "pcaTables", coord, cos2: squaredCosines(coord, variableSdev), contrib };
}

/**
 * Where each observation lies on the components, how well they show it, and how much it contributes to each, like
 * factoextra's `get_pca_ind`.
 *
 * @example
 * pcaObservations(prcomp({ length: [2, 3, 5, 7], width: [1, 4, 4, 8] })).cos2
 */
export function pcaObservations(pca: PrcompResult, ...extra: []): PcaTables {
  refuseOptions("pcaObservations", extra);
  const { scores, observationDistance } = readPca("pcaObservations", pca);
  // The scores' own spread, not `sdev`, which differs from it where both are only rounding.
  const { spreads } = columnMoments(scores, false);
  const degrees = Math.max(scores.rows - 1, 1);
  const contrib = mapEntries(scores, (value, _, col) =>
    spreads[col] > 0 ? (100 * (value / spreads[col]) ** 2) / degrees : 100 / scores.rows,
  );
  const coord = mapEntries(scores, (value) => value);
  return { kind: "pcaTables", coord, cos2: squaredCosines(coord, observationDistance), contrib };
}

function squaredCosines(coord: Matrix, lengths: Float64Array): Matrix {
  return mapEntries(coord, (value, row) => (lengths[row] > 0 ? Math.min((value / lengths[row]) ** 2, 1) : 0));
}

function mapEntries(x: Matrix, change: (value: number, row: number, col: number) => number): Matrix {
  const { rows, cols } = x;
  const data = x.data.map((value, at) => change(value, Math.floor(at / cols), at % cols));
  return withNames<Matrix>({ rows, cols, data }, x);
}
