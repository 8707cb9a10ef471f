// Products with a sparse matrix.
import * as kernels from "#generated/kernels";
import { allocateDense, type DenseView, type Scope, type SparseView } from "../../engine/index.js";

/** About how many multiplications make a task. */
const TASK_WORK = 2 ** 16;

/** The most partial results ("slabs") of a transposed product. Each is as large as the result. */
const MOST_SLABS = 8;

/** A slab has to be cleared and summed, which is worth it for this many entries in each column. */
const LEAST_ENTRIES_PER_SLAB_COLUMN = 8;

export function entryCount({ rows, rowPointers }: SparseView): number {
  const pointers = rowPointers.view;
  return pointers[rows] - pointers[0];
}

/** `c = x * b`. The rows of `b` and `c` are contiguous. */
export function multiplySparse(scope: Scope, x: SparseView, b: DenseView, c: DenseView): void {
  const work = (entryCount(x) + x.rows) * b.cols;
  if (work === 0) return;
  const plan = { items: x.rows, grain: Math.ceil(x.rows / Math.ceil(work / TASK_WORK)), work };
  scope.parallel(kernels.multiplySparse, { x, b, c }, plan);
}

function slabCount(entries: number, cols: number): number {
  return Math.min(Math.floor(entries / (LEAST_ENTRIES_PER_SLAB_COLUMN * cols)) || 1, MOST_SLABS);
}

/** The memory that `multiplySparseTransposed` takes, besides its three matrices, for a `b` of this `width`. */
export function sparseTransposedBytes(entries: number, cols: number, width: number): number {
  return 8 * slabCount(entries, cols) * cols * width;
}

/** `c = xᵀ * b`. The rows of `b` and `c` are contiguous. */
export function multiplySparseTransposed(scope: Scope, x: SparseView, b: DenseView, c: DenseView): void {
  const entries = entryCount(x);
  const count = slabCount(entries, x.cols);
  scope.nested((temporary) => {
    const slabs = allocateDense(temporary, count * c.rows, c.cols);
    const plan = { items: x.rows, grain: Math.ceil(x.rows / count) || 1, work: entries * b.cols };
    scope.parallel(kernels.scatterSparse, { x, b, c: slabs }, plan);
    scope.call(kernels.sumSlabs, { slabs: slabs.data, count, c, accumulate: false });
  });
}

export function transposeSparse(scope: Scope, x: SparseView): SparseView {
  const entries = entryCount(x);
  const transposed = {
    rows: x.cols,
    cols: x.rows,
    rowPointers: scope.allocate(Int32Array, x.cols + 1),
    colIndices: scope.allocate(Int32Array, entries),
    values: scope.allocate(Float64Array, entries),
  };
  scope.call(kernels.transposeSparse, { x, transposed });
  return transposed;
}
