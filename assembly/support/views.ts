import { Pointer } from "./pointer";

/** A dense matrix, a block of one or its transpose: the host's `DenseView`. Strides count elements. */
@unmanaged
export class DenseView<T> {
  data: Pointer<T>;
  rows: i32;
  cols: i32;
  rowStride: i32;
  colStride: i32;


  @inline
  at(row: i32, col: i32): Pointer<T> {
    return this.data.from(row * this.rowStride + col * this.colStride);
  }


  @inline
  row(row: i32): Pointer<T> {
    return this.data.from(row * this.rowStride);
  }
}

/** A matrix compressed by rows: the host's `SparseView`. */
@unmanaged
export class SparseView<T> {
  rows: i32;
  cols: i32;
  rowPointers: Pointer<i32>;
  colIndices: Pointer<i32>;
  values: Pointer<T>;
}
