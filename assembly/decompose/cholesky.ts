import { DenseView } from "../support/views";

/** Replaces the lower triangle of a small matrix with contiguous rows by its Cholesky factor. */
@unmanaged
class CholeskyJob {
  a: DenseView<f64>;
}

/** Returns how many rows were factored: all, or those before the first whose pivot is not positive. */
export function choleskyBlock(job: CholeskyJob): i32 {
  const a = job.a;
  for (let row = 0; row < a.rows; row++) {
    const target = a.row(row);
    let pivot = target[row];
    for (let col = 0; col < row; col++) {
      const above = a.row(col);
      let entry = target[col];
      for (let k = 0; k < col; k++) entry -= target[k] * above[k];
      entry /= above[col];
      target[col] = entry;
      pivot -= entry * entry;
    }
    if (!(pivot > 0.0)) return row;
    target[row] = sqrt(pivot);
  }
  return a.rows;
}
