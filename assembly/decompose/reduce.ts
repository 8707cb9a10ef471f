// Reduction to tridiagonal and to bidiagonal form with delayed updates, after Dongarra, Hammarling and Sorensen (1989),
// "Block reduction of matrices to condensed forms for eigenvalue computations".
import { addMultiple, addRows, dot, dotRows, scale } from "../blas/rows";
import { addProduct, sumLanesF64 } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { makeReflector } from "./reflectors";

/**
 * One direction in which a matrix is reflected. The matrix meant is `a - leftᵀ right`: within a panel, updates wait
 * in the rows of those two. The rows of a matrix are cleared as the columns of its transpose, with the two swapped.
 */
@unmanaged
class Side {
  a: DenseView<f64>;
  left: Pointer<f64>;
  right: Pointer<f64>;
  tau: Pointer<f64>;
  /** How far below the diagonal the last entry that is kept lies: 0 or 1. */
  offset: i32;
}

/** The clearing of one column, which leaves its reflector in its place. */
@unmanaged
class StepJob {
  side: Side;
  /** Reflects the rows too, and reads only the lower triangle, whose rows are contiguous. */
  symmetric: bool;
  column: i32;
  /** How many rows of `left` and `right` are waiting. */
  pending: i32;
  /** The distance between the rows of `left`, `right` and `partials`. */
  stride: i32;
  /** A row for each band's share of the product, and one for that of the waiting updates. */
  partials: Pointer<f64>;
  bands: i32;
  /** Space for `pending` numbers. */
  factors: Pointer<f64>;
}

/** Brings the column up to date and finds its reflector, which becomes the next row of `left`. */
export function startReflection(job: StepJob): void {
  const side = job.side;
  const rows = side.a.rows;
  const rowStride = side.a.rowStride;
  const column = side.a.at(0, job.column);
  const top = job.column + side.offset;
  const first = job.symmetric ? job.column : top;
  const v = side.left.from(job.pending * job.stride);

  for (let row = first; row < rows; row++) v[row] = column[row * rowStride];
  for (let k = 0; k < job.pending; k++) job.factors[k] = -side.right[k * job.stride + job.column];
  addRows(v.from(first), side.left.from(first), job.stride, job.pending, job.factors, rows - first);
  side.tau[job.column] = makeReflector(v.from(top), rows - top);
  for (let row = first; row < rows; row++) column[row * rowStride] = v[row];
  if (top < rows) v[top] = 1;
}

/** Adds to `y` what the first `length` entries of four rows give to a symmetric product: as rows, and as columns. */
function addFourBothWays(y: Pointer<f64>, rows: Pointer<f64>, stride: i32, x: Pointer<f64>, length: i32): void {
  const end = x.from(length);
  const factor0 = end.splat(0);
  const factor1 = end.splat(1);
  const factor2 = end.splat(2);
  const factor3 = end.splat(3);
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  // Moving the pointers takes fewer registers than indexing four rows.
  for (; x != end; x = x.from(2), y = y.from(2), rows = rows.from(2)) {
    const pair = x.vector(0);
    let row = rows;
    let entries = row.vector(0);
    sum0 = addProduct<f64>(sum0, pair, entries);
    let total = addProduct<f64>(y.vector(0), factor0, entries);
    row = row.from(stride);
    entries = row.vector(0);
    sum1 = addProduct<f64>(sum1, pair, entries);
    total = addProduct<f64>(total, factor1, entries);
    row = row.from(stride);
    entries = row.vector(0);
    sum2 = addProduct<f64>(sum2, pair, entries);
    total = addProduct<f64>(total, factor2, entries);
    entries = row.vector(stride);
    sum3 = addProduct<f64>(sum3, pair, entries);
    y.setVector(0, addProduct<f64>(total, factor3, entries));
  }
  y[0] += sumLanesF64(sum0);
  y[1] += sumLanesF64(sum1);
  y[2] += sumLanesF64(sum2);
  y[3] += sumLanesF64(sum3);
}

/** Adds to `y` what the rows of a lower triangle from `start`, which is even, up to `end` give to a product. */
function addSymmetricBand(y: Pointer<f64>, a: Pointer<f64>, stride: i32, x: Pointer<f64>, start: i32, end: i32): void {
  for (let top = start; top < end; top += 4) {
    const whole = top + 4 <= end;
    if (whole) addFourBothWays(y, a.from(top * stride), stride, x, top);
    for (let row = top; row < min(top + 4, end); row++) {
      const entries = a.from(row * stride);
      let sum = entries[row] * x[row];
      for (let col = whole ? top : 0; col < row; col++) {
        sum += entries[col] * x[col];
        y[col] += entries[col] * x[row];
      }
      y[row] += sum;
    }
  }
}

/** Where a band starts among `length` lines, so that the bands of a rectangle or of a triangle have equal areas. */
function bandStart(job: StepJob, band: i32, length: i32): i32 {
  if (band == job.bands) return length;
  const share = <f64>band / job.bands;
  return (<i32>((job.symmetric ? sqrt(share) : share) * length)) & ~3;
}

function multiplyBand(job: StepJob, band: i32): void {
  const side = job.side;
  const a = side.a;
  const top = job.column + side.offset;
  const next = job.column + 1;
  const height = a.rows - top;
  const width = a.cols - next;
  const v = side.left.from(job.pending * job.stride + top);
  const y = job.partials.from(band * job.stride);
  y.clear(width);

  if (band == job.bands) {
    dotRows(job.factors, side.left.from(top), job.stride, job.pending, v, height);
    scale(job.factors, -1, job.pending);
    addRows(y, side.right.from(next), job.stride, job.pending, job.factors, width);
    return;
  }
  const byRows = a.colStride == 1;
  const start = bandStart(job, band, byRows ? height : width);
  const end = bandStart(job, band + 1, byRows ? height : width);
  if (job.symmetric) addSymmetricBand(y, a.at(top, next), a.rowStride, v, start, end);
  else if (byRows) addRows(y, a.at(top + start, next), a.rowStride, end - start, v.from(start), width);
  else dotRows(y.from(start), a.at(top, next + start), a.colStride, end - start, v, height);
}

/** Multiplies the later columns by the reflector. Items are the bands, and one more for the waiting updates. */
export function multiplyReflection(job: StepJob, task: Task): void {
  for (let band = task.start; band < task.end; band++) multiplyBand(job, band);
}

/** Turns that product into the update that the reflector makes: one more waiting row, or two if symmetric. */
export function finishReflection(job: StepJob): void {
  const side = job.side;
  const stride = job.stride;
  const next = job.column + 1;
  const width = side.a.cols - next;
  const tau = side.tau[job.column];
  const v = side.left.from(job.pending * stride + next);
  const w = side.right.from(job.pending * stride + next);
  w.clear(width);
  for (let band = 0; band <= job.bands; band++) addMultiple(w, tau, job.partials.from(band * stride), width);
  if (!job.symmetric) return;
  addMultiple(w, -0.5 * tau * dot(w, v, width), v, width);
  v.from(stride).copyFrom(w, width);
  w.from(stride).copyFrom(v, width);
}


@unmanaged
class PanelJob extends StepJob {
  /** The side that clears rows. A symmetric matrix does not use it. */
  across: Side;
  end: i32;
}

function reflectSide(job: StepJob, side: Side): void {
  job.side = side;
  startReflection(job);
  for (let band = 0; band <= job.bands; band++) multiplyBand(job, band);
  finishReflection(job);
  job.pending += job.symmetric ? 2 : 1;
}

/** Takes every step from `column` up to `end` in one call, for a matrix too small to share among threads. */
export function reducePanel(job: PanelJob): void {
  const down = job.side;
  for (; job.column < job.end; job.column++) {
    reflectSide(job, down);
    if (!job.symmetric) reflectSide(job, job.across);
  }
}
