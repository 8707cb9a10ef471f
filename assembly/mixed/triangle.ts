import { Pointer } from "../support/pointer";

/**
 * A lower triangle whose first columns are sparse and whose last, the tail, are dense. A sparse column starts with its
 * diagonal, and its rows rise. The tail follows them in `values`, as a square, row after row.
 */
@unmanaged
export class SparseTriangle {
  sparseCols: i32;
  tailSize: i32;
  colPointers: Pointer<i32>;
  rowIndices: Pointer<i32>;
  values: Pointer<f64>;

  /** The index in `values` of an entry that is stored. */
  @inline
  locate(row: i32, col: i32): i32 {
    const first = this.sparseCols;
    if (col >= first) return this.colPointers[first] + (row - first) * this.tailSize + (col - first);
    const start = this.colPointers[col];
    return row == col ? start : indexOf(this.rowIndices, start, this.colPointers[col + 1] - start, row);
  }
}

/** Halves the range without a branch, which would be guessed wrong every other time. */
function indexOf(sorted: Pointer<i32>, start: i32, count: i32, wanted: i32): i32 {
  while (count > 1) {
    const half = count >>> 1;
    start += half & -(<i32>(sorted[start + half] <= wanted));
    count -= half;
  }
  return start;
}
