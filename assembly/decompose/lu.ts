import { Pointer } from "../support/pointer";
import { DenseView } from "../support/views";

/** Eliminates columns `first` up to `end` of a square matrix with contiguous rows, and updates only those. */
@unmanaged
class EliminateJob {
  a: DenseView<f64>;
  first: i32;
  end: i32;
  /** For each column, the row that was swapped with the diagonal's. Rows are swapped whole. */
  pivots: Pointer<i32>;
}

function findPivot(a: DenseView<f64>, col: i32): i32 {
  const column = a.data.from(col);
  const stride = a.rowStride;
  let pivot = col;
  let largest = 0.0;
  for (let row = col, rows = a.rows; row < rows; row++) {
    const size = abs(column[row * stride]);
    if (size > largest) {
      largest = size;
      pivot = row;
    }
  }
  return pivot;
}

function swap(one: Pointer<f64>, other: Pointer<f64>, count: i32): void {
  for (let i = 0; i < count; i++) {
    const value = one[i];
    one[i] = other[i];
    other[i] = value;
  }
}

export function eliminatePanel(job: EliminateJob): void {
  const a = job.a;
  const size = a.rows;
  const end = job.end;
  for (let col = job.first; col < end; col++) {
    const pivot = findPivot(a, col);
    const top = a.row(col);
    job.pivots[col] = pivot;
    if (pivot != col) swap(top, a.row(pivot), size);

    const diagonal = top[col];
    if (diagonal == 0.0) continue;
    for (let row = col + 1; row < size; row++) {
      const target = a.row(row);
      const multiplier = target[col] / diagonal;
      target[col] = multiplier;
      for (let next = col + 1; next < end; next++) target[next] -= multiplier * top[next];
    }
  }
}
