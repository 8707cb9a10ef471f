// The sparse columns' share of a Cholesky factorisation, of its solves and of its inverse. The host does the tail's.
import { addMultiple, scale } from "../blas/rows";
import { Pointer } from "../support/pointer";
import { DenseView } from "../support/views";
import { SparseTriangle } from "./triangle";


@unmanaged
class EliminateJob {
  lower: SparseTriangle;
}

/** Factors the sparse columns, and leaves their Schur complement in the tail. Returns their log determinant, or NaN. */
export function eliminateSparse(job: EliminateJob): f64 {
  const lower = job.lower;
  const rowIndices = lower.rowIndices;
  const values = lower.values;
  let logDeterminant = 0.0;
  for (let col = 0; col < lower.sparseCols; col++) {
    const diagonal = lower.colPointers[col];
    const end = lower.colPointers[col + 1];
    if (!(values[diagonal] > 0)) return NaN;
    logDeterminant += Math.log(values[diagonal]);
    scale(values.from(diagonal), 1.0 / Math.sqrt(values[diagonal]), end - diagonal);
    for (let at = diagonal + 1; at < end; at++) {
      const row = rowIndices[at];
      const entry = values[at];
      for (let above = diagonal + 1; above <= at; above++) {
        const target = lower.locate(row, rowIndices[above]);
        values[target] -= entry * values[above];
      }
    }
  }
  return logDeterminant;
}

/** The rows of `b` are contiguous. */
@unmanaged
class SparseSolveJob extends EliminateJob {
  b: DenseView<f64>;
}

/** The start of solving `L x = b`, in place: what is left is the system of the tail. */
export function forwardSparse(job: SparseSolveJob): void {
  const lower = job.lower;
  const b = job.b;
  for (let col = 0; col < lower.sparseCols; col++) {
    const diagonal = lower.colPointers[col];
    scale(b.row(col), 1.0 / lower.values[diagonal], b.cols);
    for (let at = diagonal + 1, end = lower.colPointers[col + 1]; at < end; at++) {
      addMultiple(b.row(lower.rowIndices[at]), -lower.values[at], b.row(col), b.cols);
    }
  }
}

/** The end of solving `Lᵀ x = b`, in place, once the tail's rows are solved. */
export function backwardSparse(job: SparseSolveJob): void {
  const lower = job.lower;
  const b = job.b;
  for (let col = lower.sparseCols - 1; col >= 0; col--) {
    const diagonal = lower.colPointers[col];
    for (let at = diagonal + 1, end = lower.colPointers[col + 1]; at < end; at++) {
      addMultiple(b.row(col), -lower.values[at], b.row(lower.rowIndices[at]), b.cols);
    }
    scale(b.row(col), 1.0 / lower.values[diagonal], b.cols);
  }
}


@unmanaged
class InvertJob extends EliminateJob {
  /** Room for a column. */
  products: Pointer<f64>;
}

/** Replaces the factor's sparse columns with the same entries of `(L Lᵀ)⁻¹`, which the tail holds already. */
export function invertSparse(job: InvertJob): void {
  const lower = job.lower;
  const values = lower.values;
  const products = job.products;
  for (let col = lower.sparseCols - 1; col >= 0; col--) {
    const diagonal = lower.colPointers[col];
    const count = lower.colPointers[col + 1] - diagonal;
    const rows = lower.rowIndices.from(diagonal);
    const column = values.from(diagonal);

    // The product of the inverse so far, which is symmetric, with the column below its diagonal.
    for (let i = 1; i < count; i++) {
      const row = rows[i];
      const entry = column[i];
      let sum = values[lower.locate(row, row)] * entry;
      for (let k = 1; k < i; k++) {
        const inverse = values[lower.locate(row, rows[k])];
        sum += inverse * column[k];
        products[k] += inverse * entry;
      }
      products[i] = sum;
    }
    const reciprocal = 1.0 / column[0];
    let quadratic = 1.0;
    for (let i = 1; i < count; i++) {
      quadratic += column[i] * products[i];
      column[i] = -reciprocal * products[i];
    }
    column[0] = quadratic * reciprocal * reciprocal;
  }
}
