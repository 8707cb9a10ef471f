// All pairs of rows, four by four. Each lane sums one pair's terms in the columns' order, so the bits are those of the
// plain loop, and distances that are tied in R are tied here.
import { packPanel } from "../blas/tile";
import { addProduct } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { isSound, Metric, pairDistance } from "./pair";
import { rowOffset } from "./triangle";

/** The side of a tile. With two vectors a row this makes 8 accumulators, as in the tile of a product. */
export const SIDE = 4;


@unmanaged
class PanelsJob {
  x: DenseView<f64>;
  /** The rows of `x` in fours, each four interleaved. */
  panels: Pointer<f64>;
}

export function packRowPanels(job: PanelsJob): void {
  const x = job.x;
  for (let row = 0; row < x.rows; row += SIDE) {
    packPanel(job.panels.from(row * x.cols), x.row(row), x.rows - row, x.rowStride, x.cols, 1);
  }
}

/** The distances from some rows to all later ones. Items are rows from `firstRow` on, in fours. Scratch: a tile. */
@unmanaged
class PairsJob extends PanelsJob {
  metric: i32;
  p: f64;
  firstRow: i32;
  /** The part of the triangle that starts with `firstRow`. */
  values: Pointer<f64>;
  /** Set to 1 if any distance is `NaN`. */
  anyMissing: Pointer<i32>;
}

// How a difference enters a pair's sum. These are types so that each is compiled into a loop of its own.

@unmanaged
class Squares {

  @inline
  add(sum: v128, difference: v128): v128 {
    return addProduct<f64>(sum, difference, difference);
  }
}


@unmanaged
class Magnitudes {

  @inline
  add(sum: v128, difference: v128): v128 {
    return f64x2.add(sum, f64x2.abs(difference));
  }
}


@unmanaged
class Largest {

  @inline
  add(sum: v128, difference: v128): v128 {
    return f64x2.pmax(sum, f64x2.abs(difference));
  }
}

function sumTerms<Terms>(a: Pointer<f64>, b: Pointer<f64>, cols: i32, tile: Pointer<f64>): void {
  const terms = changetype<Terms>(0);
  let left0 = i32x4.splat(0);
  let left1 = left0;
  let left2 = left0;
  let left3 = left0;
  let right0 = left0;
  let right1 = left0;
  let right2 = left0;
  let right3 = left0;

  const end = a.from(cols * SIDE);
  do {
    const left = b.vector(0);
    const right = b.vector(2);
    let value = a.splat(0);
    left0 = terms.add(left0, f64x2.sub(value, left));
    right0 = terms.add(right0, f64x2.sub(value, right));
    value = a.splat(1);
    left1 = terms.add(left1, f64x2.sub(value, left));
    right1 = terms.add(right1, f64x2.sub(value, right));
    value = a.splat(2);
    left2 = terms.add(left2, f64x2.sub(value, left));
    right2 = terms.add(right2, f64x2.sub(value, right));
    value = a.splat(3);
    left3 = terms.add(left3, f64x2.sub(value, left));
    right3 = terms.add(right3, f64x2.sub(value, right));
    a = a.from(SIDE);
    b = b.from(SIDE);
  } while (a != end);

  tile.setVector(0, left0);
  tile.setVector(2, right0);
  tile.setVector(4, left1);
  tile.setVector(6, right1);
  tile.setVector(8, left2);
  tile.setVector(10, right2);
  tile.setVector(12, left3);
  tile.setVector(14, right3);
}

function sumTile(metric: i32, a: Pointer<f64>, b: Pointer<f64>, cols: i32, tile: Pointer<f64>): void {
  if (metric == Metric.Maximum) sumTerms<Largest>(a, b, cols, tile);
  else if (metric == Metric.Manhattan) sumTerms<Magnitudes>(a, b, cols, tile);
  else sumTerms<Squares>(a, b, cols, tile);
}

/** Indexed by any later row. */
@inline
function distancesFrom(job: PairsJob, row: i32): Pointer<f64> {
  const size = job.x.rows;
  return job.values.from(rowOffset(size, row) - rowOffset(size, job.firstRow) - job.firstRow - 1);
}

/** Writes one row of a tile's sums, as far as they belong in the triangle. */
@inline
function storeSums(job: PairsJob, sums: Pointer<f64>, row: i32, left: i32): void {
  const target = distancesFrom(job, row);
  if (row < left && left + SIDE <= job.x.rows) {
    target.setVector(left, sums.vector(0));
    target.setVector(left + 2, sums.vector(2));
    return;
  }
  for (let other = max(left, row + 1); other < min(left + SIDE, job.x.rows); other++) {
    target[other] = sums[other - left];
  }
}

function sumTiles(job: PairsJob, start: i32, end: i32, tile: Pointer<f64>): void {
  const cols = job.x.cols;
  for (let left = start; left < job.x.rows; left += SIDE) {
    for (let row = start; row < min(end, left + SIDE); row += SIDE) {
      sumTile(job.metric, job.panels.from(row * cols), job.panels.from(left * cols), cols, tile);
      for (let line = 0; line < SIDE; line++) storeSums(job, tile.from(line * SIDE), row + line, left);
    }
  }
}

/** Takes roots two at a time, for as long as the sums are sound. Returns where it stopped. */
function takeRoots(sums: Pointer<f64>, start: i32, end: i32): i32 {
  let at = start;
  for (; at + 2 <= end && isSound(sums[at]) && isSound(sums[at + 1]); at += 2) {
    sums.setVector(at, f64x2.sqrt(sums.vector(at)));
  }
  return at;
}

/** Turns a row's sums, if it has them, into distances. A pair without a sum that can be trusted is measured with care. */
function finishRow(job: PairsJob, row: i32, summed: bool): void {
  const x = job.x;
  const metric = job.metric;
  const target = distancesFrom(job, row);
  const first = metric == Metric.Euclidean ? takeRoots(target, row + 1, x.rows) : row + 1;
  for (let other = first, size = x.rows; other < size; other++) {
    const sum = target[other];
    if (summed && isSound(sum)) {
      if (metric == Metric.Euclidean) target[other] = Math.sqrt(sum);
      else if (metric == Metric.HalfSquared) target[other] = 0.5 * sum;
      continue;
    }
    target[other] = pairDistance(metric, x.row(row), x.row(other), x.cols, job.p);
    if (isNaN(target[other])) job.anyMissing[0] = 1;
  }
}

export function measurePairs(job: PairsJob, task: Task): void {
  const start = job.firstRow + task.start;
  const end = job.firstRow + task.end;
  // The metrics from Canberra's on have no tile.
  const tiled = job.metric < Metric.Canberra;
  if (tiled) sumTiles(job, start, end, task.scratch.cast<f64>());
  for (let row = start; row < end; row++) finishRow(job, row, tiled);
}
