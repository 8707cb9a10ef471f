import { addProduct } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView, SparseView } from "../support/views";

/** Columns of the dense factor that one walk over a sparse row serves, from two accumulators or from eight. */
const STRIP = 4;
export const WIDE_STRIP = 16;

/** Adds to `target` the product of a row of `x` with a wide strip, whose rows are `stride` apart. */
export function addWideStrip(
  x: SparseView<f64>,
  row: i32,
  strip: Pointer<f64>,
  stride: i32,
  target: Pointer<f64>,
): void {
  const colIndices = x.colIndices;
  const values = x.values;
  let sum0 = target.vector(0);
  let sum1 = target.vector(2);
  let sum2 = target.vector(4);
  let sum3 = target.vector(6);
  let sum4 = target.vector(8);
  let sum5 = target.vector(10);
  let sum6 = target.vector(12);
  let sum7 = target.vector(14);
  for (let at = x.rowPointers[row], end = x.rowPointers[row + 1]; at < end; at++) {
    const value = values.splat(at);
    const source = strip.from(colIndices[at] * stride).address;
    sum0 = addProduct<f64>(sum0, value, v128.load(source, 0));
    sum1 = addProduct<f64>(sum1, value, v128.load(source, 16));
    sum2 = addProduct<f64>(sum2, value, v128.load(source, 32));
    sum3 = addProduct<f64>(sum3, value, v128.load(source, 48));
    sum4 = addProduct<f64>(sum4, value, v128.load(source, 64));
    sum5 = addProduct<f64>(sum5, value, v128.load(source, 80));
    sum6 = addProduct<f64>(sum6, value, v128.load(source, 96));
    sum7 = addProduct<f64>(sum7, value, v128.load(source, 112));
  }
  target.setVector(0, sum0);
  target.setVector(2, sum1);
  target.setVector(4, sum2);
  target.setVector(6, sum3);
  target.setVector(8, sum4);
  target.setVector(10, sum5);
  target.setVector(12, sum6);
  target.setVector(14, sum7);
}

/** A product of `x` or its transpose with `b`. Items are rows of `x`. The rows of `b` and `c` are contiguous. */
@unmanaged
class SparseProductJob {
  x: SparseView<f64>;
  b: DenseView<f64>;
  c: DenseView<f64>;
}

function multiplyRow(job: SparseProductJob, row: i32): void {
  const colIndices = job.x.colIndices;
  const values = job.x.values;
  const start = job.x.rowPointers[row];
  const end = job.x.rowPointers[row + 1];
  const b = job.b.data;
  const stride = job.b.rowStride;
  const cols = job.b.cols;
  const target = job.c.row(row);

  let col = 0;
  target.clear(cols);
  for (; col + WIDE_STRIP <= cols; col += WIDE_STRIP) addWideStrip(job.x, row, b.from(col), stride, target.from(col));
  for (; col + STRIP <= cols; col += STRIP) {
    const strip = b.from(col);
    let left = f64x2.splat(0);
    let right = left;
    for (let at = start; at < end; at++) {
      const value = f64x2.splat(values[at]);
      const source = strip.from(colIndices[at] * stride);
      left = addProduct<f64>(left, value, source.vector(0));
      right = addProduct<f64>(right, value, source.vector(2));
    }
    target.setVector(col, left);
    target.setVector(col + 2, right);
  }
  for (; col < cols; col++) {
    let sum = 0.0;
    for (let at = start; at < end; at++) sum += values[at] * b[colIndices[at] * stride + col];
    target[col] = sum;
  }
}

/** `c = x * b`. */
export function multiplySparse(job: SparseProductJob, task: Task): void {
  for (let row = task.start; row < task.end; row++) multiplyRow(job, row);
}

function scatterRow(job: SparseProductJob, row: i32, sum: Pointer<f64>): void {
  const colIndices = job.x.colIndices;
  const values = job.x.values;
  const start = job.x.rowPointers[row];
  const end = job.x.rowPointers[row + 1];
  const cols = job.b.cols;
  const source = job.b.row(row);

  let col = 0;
  for (; col + STRIP <= cols; col += STRIP) {
    const strip = sum.from(col);
    const left = source.vector(col);
    const right = source.vector(col + 2);
    for (let at = start; at < end; at++) {
      const value = f64x2.splat(values[at]);
      const target = strip.from(colIndices[at] * cols);
      target.setVector(0, addProduct<f64>(target.vector(0), value, left));
      target.setVector(2, addProduct<f64>(target.vector(2), value, right));
    }
  }
  for (; col < cols; col++) {
    const factor = source[col];
    for (let at = start; at < end; at++) sum[colIndices[at] * cols + col] += values[at] * factor;
  }
}

/** Adds each task's share of `xᵀ * b` to its own slab: `c` holds one result for each task, one after another. */
export function scatterSparse(job: SparseProductJob, task: Task): void {
  for (let row = task.start; row < task.end; row++) scatterRow(job, row, job.c.row(task.index * job.x.cols));
}
