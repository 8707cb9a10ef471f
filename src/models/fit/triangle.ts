// What follows from a factored design: standard errors, covariances and leverages, for any model that ends in one.
import { EigengeneError, inCode, type Matrix } from "../../core/index.js";
import { columnOf, rowsOf } from "../../describe/index.js";
import { allocateDense, uploadDense, withScope } from "../../engine/index.js";
import { euclideanLength, gemm, requireNoOverflow, solveLower } from "../../linalg/index.js";
import { leastSquares, spreadOverColumns, submatrix, type Triangle, uploadColumns } from "./least-squares.js";

/** A smaller number has lost digits. */
const LEAST_NORMAL = 2 ** -1022;

/** `offset + X * coefficients`, without the aliased columns. */
export function linearPredictor(
  columns: Float64Array[],
  coefficients: ArrayLike<number>,
  { rows, offset }: { rows: number; offset?: Float64Array },
): Float64Array {
  const sum = offset ? offset.slice() : new Float64Array(rows);
  for (const [index, column] of columns.entries()) {
    const coefficient = coefficients[index];
    if (Number.isNaN(coefficient)) continue;
    for (let row = 0; row < rows; row++) sum[row] += coefficient * column[row];
  }
  return sum;
}

/** Each coefficient's standard error, or `NaN` where it is aliased. `sigma` is the root of the dispersion. */
export function standardErrors({ kept, reduced, inverse }: Triangle, sigma: number): Float64Array {
  const errors = rowsOf(inverse).map((row) => sigma * euclideanLength(row));
  return spreadOverColumns(kept, reduced.cols, errors);
}

/** The coefficients' covariance matrix, with `NaN` in the row and column of each that is aliased. */
export function covarianceMatrix(
  caller: string,
  { kept, inverse }: Pick<Triangle, "kept" | "inverse">,
  sigma: number,
  names: string[],
): Matrix {
  const rank = kept.length;
  const size = names.length;
  const data = new Float64Array(size * size).fill(NaN);
  withScope(caller, (scope) => {
    const root = uploadDense(scope, { ...inverse, data: inverse.data.map((entry) => sigma * entry) });
    const product = allocateDense(scope, rank, rank);
    gemm(scope, root, root.transposed, product);
    const entries = product.data.view;
    // A fit without residual degrees of freedom has no sigma, and has said so.
    if (!Number.isNaN(sigma)) requireNoOverflow(caller, entries);
    if (sigma > 0 && kept.some((_, i) => entries[i * rank + i] < LEAST_NORMAL)) {
      const remedies = ["rescale the variables", inCode("use stdError")];
      throw new EigengeneError("non-finite", caller, "a variance is too small for floating point.", remedies);
    }
    kept.forEach((row, i) => kept.forEach((col, j) => (data[row * size + col] = entries[i * rank + j])));
  });
  return { rows: size, cols: size, data, rowNames: [...names], colNames: [...names] };
}

/**
 * `xᵀ (XᵀWX)⁻¹ x` for each row x of `columns`. Times the dispersion it is the variance of the row's linear predictor;
 * for a row of the fit, times its weight, it is the leverage.
 */
export function unscaledVariances(
  caller: string,
  { kept, reduced }: Triangle,
  columns: Float64Array[],
  rows: number,
): Float64Array {
  const variances = new Float64Array(rows);
  if (rows === 0 || kept.length === 0) return variances;
  withScope(caller, (scope) => {
    scope.require(8 * kept.length * (rows + kept.length));
    const used = kept.map((index) => columns[index]);
    const solved = uploadColumns(scope, used, rows).transposed;
    solveLower(scope, uploadDense(scope, submatrix(reduced, kept.length, kept)).transposed, solved);
    const entries = solved.data.view;
    for (let start = 0; start < entries.length; start += rows) {
      for (let row = 0; row < rows; row++) variances[row] += entries[start + row] ** 2;
    }
  });
  return variances;
}

/** The log determinant of `Xᵀ X`, over the kept columns. */
export function logDeterminantOf({ kept, reduced }: Triangle): number {
  return kept.reduce((sum, col, row) => sum + 2 * Math.log(Math.abs(reduced.data[row * reduced.cols + col])), 0);
}

/** Independent columns times an upper triangle. Their own R⁻¹ makes them orthonormal. */
export function inBasis(columns: Float64Array[], upper: Matrix, rows: number): Float64Array[] {
  return columns.map((_, k) => linearPredictor(columns.slice(0, k + 1), columnOf(upper, k), { rows }));
}

/** What each column that is not aliased adds to those before it, at a length of 1. */
export function orthonormalized(caller: string, columns: Float64Array[], rows: number): Float64Array[] {
  if (columns.length === 0) return [];
  const { kept, inverse } = leastSquares(caller, columns, [new Float64Array(rows)]);
  const independent = kept.map((col) => columns[col]);
  return inBasis(independent, inverse, rows);
}
