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
    return firstNotBelow(this.rowIndices, this.colPointers[col], this.colPointers[col + 1] - 1, row);
  }
}

function firstNotBelow(sorted: Pointer<i32>, low: i32, high: i32, wanted: i32): i32 {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
