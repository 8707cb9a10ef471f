// Matrices in the engine's memory, in the shapes that kernels take them (see assembly/support/views.ts).
import { type Matrix, type SparseMatrix, zeros } from "../core/index.js";
import type { Scope } from "./scope.js";
import type { Span } from "./span.js";

export type Floats = Float64Array | Float32Array;

/** A dense matrix, a block of one or its transpose. Strides count elements. */
export class DenseView<T extends Floats = Float64Array> {
  /** Starts at the first entry. */
  readonly data: Span<T>;
  readonly rows: number;
  readonly cols: number;
  readonly rowStride: number;
  readonly colStride: number;

  constructor(data: Span<T>, rows: number, cols: number, rowStride = cols, colStride = 1) {
    this.data = data;
    this.rows = rows;
    this.cols = cols;
    this.rowStride = rowStride;
    this.colStride = colStride;
  }

  /** The transpose, sharing this matrix's memory. */
  get transposed(): DenseView<T> {
    return new DenseView(this.data, this.cols, this.rows, this.colStride, this.rowStride);
  }

  /** A block, sharing this matrix's memory. By default it reaches to the last row and column. */
  block(top: number, left: number, rows = this.rows - top, cols = this.cols - left): DenseView<T> {
    const start = Math.min(top * this.rowStride + left * this.colStride, this.data.length);
    return new DenseView(this.data.part(start), rows, cols, this.rowStride, this.colStride);
  }

  /** A float64 copy that outlives the scope. */
  download(): Matrix {
    const { rows, cols, rowStride, colStride } = this;
    const { data } = zeros(this.data.caller, rows, cols);
    if (colStride === 1 && rowStride === cols) {
      data.set(this.data.part(0, rows * cols).view);
      return { rows, cols, data };
    }
    const source = this.data.view;
    for (let row = 0; row < rows; row++) {
      for (let col = 0; col < cols; col++) data[row * cols + col] = source[row * rowStride + col * colStride];
    }
    return { rows, cols, data };
  }
}

/** A matrix compressed by rows. */
export interface SparseView<T extends Floats = Float64Array> {
  readonly rows: number;
  readonly cols: number;
  readonly rowPointers: Span<Int32Array>;
  readonly colIndices: Span<Int32Array>;
  readonly values: Span<T>;
}

/** A matrix of zeros, row after row. */
export function allocateDense(scope: Scope, rows: number, cols: number): DenseView {
  return new DenseView(scope.allocate(Float64Array, rows * cols), rows, cols);
}

/** A matrix that holds whatever was there before, for a kernel that writes each entry before it is read. */
export function reserveDense(scope: Scope, rows: number, cols: number): DenseView {
  return new DenseView(scope.reserve(Float64Array, rows * cols), rows, cols);
}

export function uploadDense(scope: Scope, { rows, cols, data }: Matrix): DenseView {
  return new DenseView(scope.upload(Float64Array, data), rows, cols);
}

/** `x` has been through `readSparse`. */
export function uploadSparse(scope: Scope, x: SparseMatrix): SparseView {
  return {
    rows: x.rows,
    cols: x.cols,
    rowPointers: scope.upload(Int32Array, x.rowPointers),
    colIndices: scope.upload(Int32Array, x.colIndices),
    values: scope.upload(Float64Array, x.values),
  };
}

/** A copy that outlives the scope. */
export function downloadSparse({ rows, cols, rowPointers, colIndices, values }: SparseView): SparseMatrix {
  return {
    rows,
    cols,
    rowPointers: rowPointers.download(),
    colIndices: colIndices.download(),
    values: values.download(),
  };
}

/** The memory that `uploadDense` or `uploadSparse` takes. */
export function bytesToUpload(x: Matrix | SparseMatrix): number {
  return "data" in x ? x.data.byteLength : x.rowPointers.byteLength + x.colIndices.byteLength + x.values.byteLength;
}
