import { solveByColumns, solveByRows } from "../blas/substitute";
import { Pointer } from "../support/pointer";
import { DenseView } from "../support/views";

/** Replaces the lower triangle of a small matrix with contiguous rows by its Cholesky factor. */
@unmanaged
class CholeskyJob {
  a: DenseView<f64>;
}

export function choleskyBlock(job: CholeskyJob): i32 {
  return factorLower(job.a.data, job.a.rows, job.a.rowStride);
}

/** Returns how many rows were factored: all, or those before the first whose pivot is not positive. */
export function factorLower(a: Pointer<f64>, rows: i32, stride: i32): i32 {
  for (let row = 0; row < rows; row++) {
    const target = a.from(row * stride);
    let pivot = target[row];
    for (let col = 0; col < row; col++) {
      const above = a.from(col * stride);
      let entry = target[col];
      for (let k = 0; k < col; k++) entry -= target[k] * above[k];
      entry /= above[col];
      target[col] = entry;
      pivot -= entry * entry;
    }
    if (!(pivot > 0.0)) return row;
    target[row] = sqrt(pivot);
  }
  return rows;
}

/** Solves `L y = b` in place, for a factor with contiguous rows of `size` entries. */
export function solveLowerVector(factor: Pointer<f64>, size: i32, b: Pointer<f64>): void {
  solveByRows(factor, size, size, b, false, false);
}

/** Likewise `Lᵀ x = b`. */
export function solveUpperVector(factor: Pointer<f64>, size: i32, b: Pointer<f64>): void {
  solveByColumns(factor, size, size, b, true, false);
}
