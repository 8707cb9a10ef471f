import { addProduct, sumLanesF64 } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";

/** Rows taken at a time. A panel of twenty or thirty columns of them stays in the first cache. */
export const BLOCK_ROWS = 128;

const PANEL_COLUMN_BYTES = BLOCK_ROWS * 8;

/**
 * The lower triangle of the cross-products of some columns of a design, each row times its root, and of the residuals
 * as one more column. Tasks take an even number of rows, and have scratch for `width + 2` columns of a block.
 */
@unmanaged
export class ProductsJob {
  /** Column after column, of `rows` entries each. */
  design: Pointer<f64>;
  rows: i32;
  chosen: Pointer<i32>;
  count: i32;
  /** The roots of the working weights, with the signs of the slopes. */
  roots: Pointer<f64>;
  /** The working residuals, times the roots. */
  residuals: Pointer<f64>;
  /** `count + 1`, rounded up to an even number. */
  width: i32;
  /** For each task, `width + 2` rows of `width` entries: the tiles reach up to two rows past the triangle. */
  partials: Pointer<f64>;
}


@inline
function addPair(target: Pointer<f64>, first: v128, second: v128): void {
  target[0] += sumLanesF64(first);
  target[1] += sumLanesF64(second);
}

/** Adds the products of four columns of the panel with two others to a tile of the triangle. */
function addTile(four: usize, two: usize, count: i32, tile: Pointer<f64>, width: i32): void {
  let a0 = f64x2.splat(0.0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  const end = two + ((<usize>count) << 3);
  do {
    const first = v128.load(two);
    const second = v128.load(two, PANEL_COLUMN_BYTES);
    const a = v128.load(four);
    a0 = addProduct<f64>(a0, a, first);
    a1 = addProduct<f64>(a1, a, second);
    const b = v128.load(four, PANEL_COLUMN_BYTES);
    b0 = addProduct<f64>(b0, b, first);
    b1 = addProduct<f64>(b1, b, second);
    const c = v128.load(four, PANEL_COLUMN_BYTES * 2);
    c0 = addProduct<f64>(c0, c, first);
    c1 = addProduct<f64>(c1, c, second);
    const d = v128.load(four, PANEL_COLUMN_BYTES * 3);
    d0 = addProduct<f64>(d0, d, first);
    d1 = addProduct<f64>(d1, d, second);
    four += 16;
    two += 16;
  } while (two < end);
  addPair(tile, a0, a1);
  addPair(tile.from(width), b0, b1);
  addPair(tile.from(width * 2), c0, c1);
  addPair(tile.from(width * 3), d0, d1);
}

/** Clears the task's sums, and its panel, whose spare columns must hold no slow subnormal numbers. */
export function startProducts(job: ProductsJob, task: Task): Pointer<f64> {
  const size = (job.width + 2) * job.width;
  task.scratch
    .cast<f64>()
    .from(job.count * BLOCK_ROWS)
    .clear((job.width + 2 - job.count) * BLOCK_ROWS);
  job.partials.from(task.index * size).clear(size);
  return job.partials.from(task.index * size);
}

export function addBlockProducts(
  job: ProductsJob,
  top: i32,
  count: i32,
  panel: Pointer<f64>,
  sums: Pointer<f64>,
): void {
  const roots = job.roots.from(top);
  for (let k = 0; k < job.count; k++) {
    const source = job.design.from(job.chosen[k] * job.rows + top);
    const target = panel.from(k * BLOCK_ROWS);
    for (let row = 0; row < count; row += 2) target.setVector(row, f64x2.mul(source.vector(row), roots.vector(row)));
  }
  panel.from(job.count * BLOCK_ROWS).copyFrom(job.residuals.from(top), count);

  const width = job.width;
  for (let col = 0; col < job.count; col += 2) {
    const two = panel.from(col * BLOCK_ROWS).address;
    for (let row = col; row < width; row += 4) {
      addTile(panel.from(row * BLOCK_ROWS).address, two, count, sums.from(row * width + col), width);
    }
  }
}

export function weightedProducts(job: ProductsJob, task: Task): void {
  const sums = startProducts(job, task);
  for (let top = task.start; top < task.end; top += BLOCK_ROWS) {
    addBlockProducts(job, top, min(BLOCK_ROWS, task.end - top), task.scratch.cast<f64>(), sums);
  }
}
