import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { addMultiple, dot } from "./rows";

/** Right-hand sides solved together, in four accumulators. */
export const STRIP = 8;

/**
 * Replaces `b` with `triangle⁻¹ * b`. The triangle has contiguous rows or columns. Items are columns of `b`.
 * Scratch: a strip for each of its rows.
 */
@unmanaged
class SubstituteJob {
  triangle: DenseView<f64>;
  b: DenseView<f64>;
  upper: bool;
  /** Takes the diagonal as ones, whatever it holds. */
  unitDiagonal: bool;
}

/** Solves for one vector, in place, with a triangle whose contiguous rows start `stride` apart. */
export function solveByRows(
  rows: Pointer<f64>,
  stride: i32,
  size: i32,
  x: Pointer<f64>,
  upper: bool,
  unit: bool,
): void {
  for (let known = 0; known < size; known++) {
    const at = upper ? size - 1 - known : known;
    const first = upper ? at + 1 : 0;
    const row = rows.from(at * stride);
    x[at] = (x[at] - dot(row.from(first), x.from(first), known)) / (unit ? 1.0 : row[at]);
  }
}

/** Likewise, where the columns are contiguous. */
export function solveByColumns(
  columns: Pointer<f64>,
  stride: i32,
  size: i32,
  x: Pointer<f64>,
  upper: bool,
  unit: bool,
): void {
  for (let known = 0; known < size; known++) {
    const at = upper ? size - 1 - known : known;
    const first = upper ? 0 : at + 1;
    const column = columns.from(at * stride);
    if (!unit) x[at] /= column[at];
    addMultiple(x.from(first), -x[at], column.from(first), size - 1 - known);
  }
}


@inline
function subtractProduct(sum: v128, factor: v128, pair: v128): v128 {
  return f64x2.sub(sum, f64x2.mul(factor, pair));
}

/** Solves for one row of a packed strip, given the solutions in rows `first` up to `end`. */
function substituteRow(job: SubstituteJob, strip: Pointer<f64>, row: i32, first: i32, end: i32): void {
  const step = job.triangle.colStride;
  const target = strip.from(row * STRIP);
  let sum0 = target.vector(0);
  let sum1 = target.vector(2);
  let sum2 = target.vector(4);
  let sum3 = target.vector(6);
  let entry = job.triangle.at(row, first);
  for (let solution = strip.from(first * STRIP); solution != strip.from(end * STRIP); solution = solution.from(STRIP)) {
    const factor = entry.splat(0);
    sum0 = subtractProduct(sum0, factor, solution.vector(0));
    sum1 = subtractProduct(sum1, factor, solution.vector(2));
    sum2 = subtractProduct(sum2, factor, solution.vector(4));
    sum3 = subtractProduct(sum3, factor, solution.vector(6));
    entry = entry.from(step);
  }
  const diagonal = f64x2.splat(job.unitDiagonal ? 1.0 : job.triangle.at(row, row)[0]);
  target.setVector(0, f64x2.div(sum0, diagonal));
  target.setVector(2, f64x2.div(sum1, diagonal));
  target.setVector(4, f64x2.div(sum2, diagonal));
  target.setVector(6, f64x2.div(sum3, diagonal));
}

function substituteVector(job: SubstituteJob, x: Pointer<f64>): void {
  const a = job.triangle;
  const b = job.b;
  for (let row = 0; row < b.rows; row++) x[row] = b.row(row)[0];
  if (a.colStride == 1) solveByRows(a.data, a.rowStride, b.rows, x, job.upper, job.unitDiagonal);
  else solveByColumns(a.data, a.colStride, b.rows, x, job.upper, job.unitDiagonal);
  for (let row = 0; row < b.rows; row++) b.row(row)[0] = x[row];
}

/** Copies a row of a strip, of which `width` entries exist, between steps of these sizes. */
@inline
function copyStripRow(target: Pointer<f64>, targetStep: i32, source: Pointer<f64>, sourceStep: i32, width: i32): void {
  if (width == STRIP && targetStep == sourceStep) {
    for (let col = 0; col < STRIP; col += 2) target.setVector(col, source.vector(col));
  } else {
    for (let col = 0; col < width; col++) target[col * targetStep] = source[col * sourceStep];
  }
}

export function substitute(job: SubstituteJob, task: Task): void {
  const b = job.b;
  const size = b.rows;
  const strip = task.scratch.cast<f64>();
  if (b.cols == 1) return substituteVector(job, strip);
  for (let left = task.start; left < task.end; left += STRIP) {
    const width = min(STRIP, task.end - left);
    if (width < STRIP) strip.clear(size * STRIP);
    for (let row = 0; row < size; row++) copyStripRow(strip.from(row * STRIP), 1, b.at(row, left), b.colStride, width);
    if (job.upper) {
      for (let row = size - 1; row >= 0; row--) substituteRow(job, strip, row, row + 1, size);
    } else {
      for (let row = 0; row < size; row++) substituteRow(job, strip, row, 0, row);
    }
    for (let row = 0; row < size; row++) copyStripRow(b.at(row, left), b.colStride, strip.from(row * STRIP), 1, width);
  }
}
