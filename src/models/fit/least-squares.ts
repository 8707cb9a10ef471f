// Least squares by the Householder QR of the design with the responses beside it, whose triangle holds all that a fit
// needs: Björck (1996), "Numerical Methods for Least Squares Problems", sections 2.4 and 3.2.
import {
  EigengeneError,
  findNonFinite,
  indicesBelow,
  type Matrix,
  pickColumns,
  type ProgressListener,
  runSteps,
  type Steps,
} from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { allocateDense, DenseView, type Scope, uploadDense, withScopeSteps } from "../../engine/index.js";
import { euclideanLength, factorQr, qrBytes, solveUpper, upperFactor } from "../../linalg/index.js";
import { ALIAS_TOLERANCE, type AliasRule, isAliased, spreadOf } from "./aliasing.js";

/** A design of full or deficient rank, factored. It is plain data, of a size that does not depend on the rows. */
export interface Triangle {
  /** The columns that are not aliased, in rising order. Their number is the rank. */
  kept: number[];
  /** Rank × columns: `Qᵀ X`. The kept columns make the upper triangle R. */
  reduced: Matrix;
  /** Rank × rank: R⁻¹. Its product with its transpose is the kept coefficients' covariance over the dispersion. */
  inverse: Matrix;
}

export interface LeastSquares extends Triangle {
  /** For each response, a coefficient for each column; `NaN` where it is aliased. */
  coefficients: Float64Array[];
  /** For each response, `Qᵀ y`: the square of entry k is what column `kept[k]` explains after those before it. */
  effects: Float64Array[];
  /** For each response, a short vector with its residuals' length, and their products with the other responses'. */
  remainders: Float64Array[];
}

export interface LeastSquaresSettings {
  weights?: Float64Array;
  /** By default `ALIAS_TOLERANCE`. */
  tolerance?: number;
  /** Where the columns are rotations of others, the one that each stands for. Only that shows how much it varies. */
  originalOf?: (col: number) => Float64Array;
  onProgress?: ProgressListener;
}

/** Columns of `rows` entries as a matrix in the engine, stored column after column. Rows are scaled by √weight. */
export function uploadColumns(scope: Scope, columns: Float64Array[], rows: number, weights?: Float64Array): DenseView {
  const span = scope.allocate(Float64Array, rows * columns.length);
  const entries = span.view;
  const roots = weights?.map(Math.sqrt);
  for (const [index, column] of columns.entries()) {
    const start = index * rows;
    if (roots) for (let row = 0; row < rows; row++) entries[start + row] = column[row] * roots[row];
    else entries.set(column, start);
  }
  return new DenseView(span, rows, columns.length, 1, rows);
}

/** The Givens rotation of rows `row - 1` and `row` that clears the latter's entry in `col`, from there rightwards. */
function rotateUp({ cols, data }: Matrix, row: number, col: number): void {
  const upper = (row - 1) * cols;
  const lower = row * cols;
  if (data[lower + col] === 0) return;
  const length = Math.hypot(data[upper + col], data[lower + col]);
  const cosine = data[upper + col] / length;
  const sine = data[lower + col] / length;
  for (let k = col; k < cols; k++) {
    const above = data[upper + k];
    data[upper + k] = cosine * above + sine * data[lower + k];
    data[lower + k] = cosine * data[lower + k] - sine * above;
  }
  data[lower + col] = 0;
}

/** Finds the columns to keep among the first `count`, and rotates the rows so that those make a triangle. */
function dropAliased(triangle: Matrix, count: number, rule: AliasRule): number[] {
  const { rows, cols, data } = triangle;
  const kept: number[] = [];
  const lengths: number[] = [];
  for (let col = 0; col < count; col++) {
    const column = columnOf({ rows: Math.min(col + 1, rows), cols, data }, col);
    const rank = kept.length;
    lengths.push(euclideanLength(column));
    if (!isAliased({ triangle, kept, lengths }, col, euclideanLength(column.slice(rank)), rule)) {
      for (let row = column.length - 1; row > rank; row--) rotateUp(triangle, row, col);
      kept.push(col);
    } else {
      for (let row = rank; row < column.length; row++) data[row * cols + col] = 0;
    }
  }
  return kept;
}

/** The first `rows` rows of some columns of a matrix. */
export function submatrix(source: Matrix, rows: number, columns: number[]): Matrix {
  return pickColumns({ ...source, rows }, columns);
}

/** R⁻¹, with the solution for each of `effects` in a further column. */
function backSubstitute(scope: Scope, upper: Matrix, effects: Float64Array[]): Matrix {
  const rank = upper.rows;
  const solutions = allocateDense(scope, rank, rank + effects.length);
  const entries = solutions.data.view;
  for (let row = 0; row < rank; row++) {
    entries[row * solutions.cols + row] = 1;
    effects.forEach((effect, k) => (entries[row * solutions.cols + rank + k] = effect[row]));
  }
  if (rank > 0) solveUpper(scope, uploadDense(scope, upper), solutions);
  return solutions.download();
}

/**
 * The core, for a problem that is in the engine already. `augmented` is the design's `count` columns and then the
 * responses, all scaled by √weight, in any layout and with at least one row. It is overwritten.
 */
export function* solveLeastSquares(
  scope: Scope,
  augmented: DenseView,
  count: number,
  rule: AliasRule,
): Steps<LeastSquares> {
  const triangle = yield* scope.nestedSteps(function* (temporary) {
    return upperFactor(temporary, yield* factorQr(temporary, augmented)).download();
  });
  if (findNonFinite(triangle.data) >= 0) {
    const message = "the values are too large for floating point. Divide the largest variables by a constant.";
    throw new EigengeneError("non-finite", scope.caller, message);
  }
  const kept = dropAliased(triangle, count, rule);
  const rank = kept.length;
  const rotated = Array.from({ length: augmented.cols - count }, (_, k) => columnOf(triangle, count + k));
  const effects = rotated.map((response) => response.slice(0, rank));
  const solutions = scope.nested((temporary) => backSubstitute(temporary, submatrix(triangle, rank, kept), effects));
  return {
    kept,
    reduced: submatrix(triangle, rank, [...indicesBelow(count)]),
    inverse: submatrix(solutions, rank, [...kept.keys()]),
    coefficients: effects.map((_, k) => spreadOverColumns(kept, count, columnOf(solutions, rank + k))),
    effects,
    remainders: rotated.map((response) => response.slice(rank)),
  };
}

/** A value for each kept column, spread out to one for each of `count` columns, with `NaN` for the aliased. */
export function spreadOverColumns(kept: number[], count: number, values: ArrayLike<number>): Float64Array {
  const spread = new Float64Array(count).fill(NaN);
  kept.forEach((column, k) => (spread[column] = values[k]));
  return spread;
}

/** Regresses each of `responses`, of which there is at least one, on `columns`. All are finite and of one length. */
export function leastSquares(
  caller: string,
  columns: Float64Array[],
  responses: Float64Array[],
  { weights, tolerance = ALIAS_TOLERANCE, originalOf, onProgress }: LeastSquaresSettings = {},
): LeastSquares {
  const rows = responses[0].length;
  const cols = columns.length + responses.length;
  const steps = withScopeSteps(caller, (scope) => {
    scope.require(8 * rows * cols + Math.max(qrBytes(rows, cols, 0), 16 * Math.min(rows, cols) * cols));
    const augmented = uploadColumns(scope, [...columns, ...responses], rows, weights);
    const spreads: number[] = [];
    const spread = (col: number): number => (spreads[col] ??= spreadOf(originalOf?.(col) ?? columns[col], weights));
    // A tolerance of the caller's own is taken as it is.
    const rule = tolerance === ALIAS_TOLERANCE ? { tolerance, spread } : { tolerance };
    return solveLeastSquares(scope, augmented, columns.length, rule);
  });
  return runSteps(steps, onProgress);
}
