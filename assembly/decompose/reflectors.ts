// Householder reflectors `I - tau * v * vᵀ`. The first entry of `v` is 1 and is not stored.
import { addMultiple, addToFour, dot, dotFour, scale } from "../blas/rows";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";

/** A sum of squares between this and its inverse has lost nothing to underflow or overflow. */
const LEAST_SAFE_SQUARE = 1e-270;

/** 2⁶⁰⁰, which brings the tiniest numbers to a safe size without rounding them, as its inverse does the hugest. */
export const RESCUE = 4.149515568880993e180;

/** Columns reflected together. They stay in the first cache while the reflectors go by. */
export const STRIP = 4;

/** Finds the reflector that clears all of `x` but its first entry. Leaves that entry and `v` in `x`; returns `tau`. */
export function makeReflector(x: Pointer<f64>, length: i32): f64 {
  if (length < 2) return 0;
  const tail = x.from(1);
  let tailSquare = dot(tail, tail, length - 1);
  const square = x[0] * x[0] + tailSquare;
  let factor = 1.0;
  if (square < LEAST_SAFE_SQUARE || square > 1.0 / LEAST_SAFE_SQUARE) {
    factor = square < 1 ? RESCUE : 1.0 / RESCUE;
    scale(tail, factor, length - 1);
    tailSquare = dot(tail, tail, length - 1);
  }
  if (tailSquare == 0) return 0;

  const head = x[0] * factor;
  const image = -copysign(sqrt(head * head + tailSquare), head);
  scale(tail, 1.0 / (head - image), length - 1);
  x[0] = image / factor;
  return (image - head) / image;
}

export function reflectColumn(v: Pointer<f64>, tau: f64, length: i32, column: Pointer<f64>): void {
  const factor = -tau * (column[0] + dot(column.from(1), v.from(1), length - 1));
  column[0] += factor;
  addMultiple(column.from(1), factor, v.from(1), length - 1);
}

/** Reflects up to a strip of columns that start `stride` apart. `factors` is space for a strip of numbers. */
function reflect(
  v: Pointer<f64>,
  tau: f64,
  length: i32,
  columns: Pointer<f64>,
  stride: i32,
  count: i32,
  factors: Pointer<f64>,
): void {
  if (count < STRIP) {
    for (let col = 0; col < count; col++) reflectColumn(v, tau, length, columns.from(col * stride));
    return;
  }
  dotFour(factors, columns.from(1), stride, v.from(1), length - 1);
  for (let col = 0; col < STRIP; col++) {
    factors[col] = -tau * (columns[col * stride] + factors[col]);
    columns[col * stride] += factors[col];
  }
  addToFour(columns.from(1), stride, factors, v.from(1), length - 1);
}

/** Copies `count` columns of `height` entries, from `corner` on, out of a matrix or `back` into it. */
@inline
function moveColumns(
  columns: Pointer<f64>,
  matrix: DenseView<f64>,
  corner: Pointer<f64>,
  height: i32,
  count: i32,
  back: bool,
): void {
  const rowStride = matrix.rowStride;
  for (let col = 0; col < count; col++) {
    const packed = columns.from(col * height);
    let entry = corner.from(col * matrix.colStride);
    for (let row = 0; row < height; row++) {
      if (back) entry[0] = packed[row];
      else packed[row] = entry[0];
      entry = entry.from(rowStride);
    }
  }
}

/**
 * A matrix cut into chunks of rows, the last of which takes what is left over. Each chunk holds its own triangle, and
 * its reflectors below that; their `tau` start `a.cols` apart. Items are chunks.
 * Scratch: `4 + (a.cols + 4) * height` numbers, for the height of the last chunk.
 */
@unmanaged
class ChunksJob {
  a: DenseView<f64>;
  tau: Pointer<f64>;
  chunkRows: i32;

  heightFrom(top: i32): i32 {
    const left = this.a.rows - top;
    return left < this.chunkRows * 2 ? left : this.chunkRows;
  }
}

/** Factors each chunk as QR, in place. */
export function factorChunks(job: ChunksJob, task: Task): void {
  const a = job.a;
  const factors = task.scratch.cast<f64>();
  const columns = factors.from(STRIP);
  for (let chunk = task.start; chunk < task.end; chunk++) {
    const top = chunk * job.chunkRows;
    const height = job.heightFrom(top);
    const tau = job.tau.from(chunk * a.cols);
    for (let left = 0; left < a.cols; left += STRIP) {
      const strip = columns.from(left * height);
      const right = min(left + STRIP, a.cols);
      moveColumns(strip, a, a.at(top, left), height, right - left, false);
      for (let k = 0; k < min(right, height); k++) {
        const v = columns.from(k * height + k);
        if (k >= left) tau[k] = makeReflector(v, height - k);
        const first = max(left, k + 1);
        reflect(v, tau[k], height - k, columns.from(first * height + k), height, right - first, factors);
      }
      moveColumns(strip, a, a.at(top, left), height, right - left, true);
    }
  }
}


@unmanaged
class ApplyChunksJob extends ChunksJob {
  c: DenseView<f64>;
}

/** Multiplies each chunk of `c` by that chunk's Q. */
export function applyChunks(job: ApplyChunksJob, task: Task): void {
  const a = job.a;
  const c = job.c;
  const factors = task.scratch.cast<f64>();
  const strip = factors.from(STRIP);
  for (let chunk = task.start; chunk < task.end; chunk++) {
    const top = chunk * job.chunkRows;
    const height = job.heightFrom(top);
    const tau = job.tau.from(chunk * a.cols);
    const count = min(a.cols, height);
    const reflectors = strip.from(STRIP * height);
    moveColumns(reflectors, a, a.row(top), height, count, false);
    for (let left = 0; left < c.cols; left += STRIP) {
      const width = min(STRIP, c.cols - left);
      moveColumns(strip, c, c.at(top, left), height, width, false);
      for (let k = count - 1; k >= 0; k--) {
        reflect(reflectors.from(k * height + k), tau[k], height - k, strip.from(k), height, width, factors);
      }
      moveColumns(strip, c, c.at(top, left), height, width, true);
    }
  }
}
