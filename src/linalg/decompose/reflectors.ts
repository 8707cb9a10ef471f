// Finding and applying products of Householder reflectors. assembly/decompose/block.ts describes the method.
import * as kernels from "#generated/kernels";
import { REFLECTOR_STRIP, TILE_ROWS } from "#generated/kernels";
import { type Progress, runSteps, type Steps } from "../../core/index.js";
import type { DenseView, Plan, Scope, Span } from "../../engine/index.js";

/** An orthogonal matrix as a product of reflectors. Each lies below the diagonal in its column of `a`. */
export interface Reflectors {
  a: DenseView;
  tau: Span<Float64Array>;
}

/** Reflectors that act together. It is the depth of a matrix product. */
const PANEL = 64;

/** Reflectors that are packed together, and that a strip of columns goes through while it is in the cache. */
const BLOCK = 4 * PANEL;

/** No more reflectors than this go faster one by one. */
const MOST_UNBLOCKED = 48;

/** A strip has at most this many entries, to stay near the second cache, and is narrow enough to leave many tasks. */
const STRIP_ENTRIES = 2 ** 16;
const ENOUGH_STRIPS = 16;
const MOST_STRIP_COLS = 32;

/** One thread factors a panel. A tall one is cut into narrow ones, which leaves most of its work to products. */
const NARROW_PANEL = 16;
const LEAST_SPLIT_ROWS = 500;

/** The plan of a kernel that takes `a` in chunks of rows and reflects `cols` columns of each. */
export function chunkPlan(a: DenseView, chunkRows: number, cols: number): Plan {
  const items = Math.floor(a.rows / chunkRows);
  const lastHeight = a.rows - (items - 1) * chunkRows;
  const work = a.rows * Math.min(a.cols, a.rows) * cols;
  return { items, grain: 1, work, scratchBytes: 8 * (REFLECTOR_STRIP + (a.cols + REFLECTOR_STRIP) * lastHeight) };
}

/** The memory that finding or applying `count` reflectors of this height takes. */
export function panelBytes(rows: number, count: number): number {
  return 8 * (Math.min(count, BLOCK) + TILE_ROWS) * (2 * (rows + TILE_ROWS) + PANEL);
}

function inWholeTiles(count: number): number {
  return Math.ceil(count / TILE_ROWS) * TILE_ROWS;
}

/** The reflectors from `first` on, up to `width` of them, without the rows above. */
function panelAt({ a, tau }: Reflectors, first: number, width: number): Reflectors {
  const count = Math.min(width, a.cols - first, a.rows - first);
  return { a: a.block(first, first, a.rows - first, count), tau: tau.part(first) };
}

/** Multiplies `c` by the product of up to a block of reflectors, or by its transpose. Yields `progress` at each pause. */
function applyBlock(
  scope: Scope,
  { a, tau }: Reflectors,
  c: DenseView,
  transposed: boolean,
  progress: Progress,
): Steps<void> {
  const [height, count] = [inWholeTiles(a.rows), inWholeTiles(a.cols)];
  const width = Math.min(count, PANEL);
  const grain = inWholeTiles(Math.min(STRIP_ENTRIES / height, c.cols / ENOUGH_STRIPS, MOST_STRIP_COLS));
  return scope.nestedSteps(function* (temporary) {
    const byGroups = temporary.reserve(Float64Array, count * height);
    const byRows = temporary.reserve(Float64Array, Math.ceil(count / width) * width * height);
    const overlaps = temporary.reserve(Float64Array, count * width);
    const job = { a, tau, transposed, height, width, byGroups, byRows, overlaps, c };
    const items = count / TILE_ROWS;
    temporary.parallel(kernels.packReflectors, job, { items, grain: 2, work: 4 * count * height });
    temporary.parallel(kernels.overlapReflectors, job, { items, grain: 1, work: (count * height * width) / 4 });
    const plan = { items: c.cols, grain, work: count * height * c.cols, scratchBytes: 8 * grain * (height + width) };
    const batches = temporary.parallelSteps(progress.step, kernels.applyBlock, job, plan);
    while (!batches.next().done) yield progress;
  });
}

/** Multiplies `c` by the product of the reflectors, in place. */
export function* applyReflectors(scope: Scope, reflectors: Reflectors, c: DenseView): Steps<void> {
  const { a, tau } = reflectors;
  const count = Math.min(a.rows, a.cols);
  if (count === 0 || c.cols === 0) return;
  if (count <= MOST_UNBLOCKED) {
    scope.parallel(kernels.applyChunks, { a, tau, chunkRows: a.rows, c }, chunkPlan(a, a.rows, c.cols));
    return;
  }
  const blocks = Math.ceil(count / BLOCK);
  for (let done = 1; done <= blocks; done++) {
    const first = BLOCK * (blocks - done);
    const progress = { step: "reflections", done, total: blocks };
    yield* applyBlock(scope, panelAt(reflectors, first, BLOCK), c.block(first, 0), false, progress);
  }
}

/** Overwrites `a` with the R of its QR decomposition, and with the reflectors of Q below that. */
export function* findReflectors(scope: Scope, reflectors: Reflectors, width = PANEL): Steps<void> {
  const { a } = reflectors;
  const count = Math.min(a.rows, a.cols);
  for (let first = 0; first < count; first += width) {
    const panel = panelAt(reflectors, first, width);
    const { rows, cols } = panel.a;
    if (cols > NARROW_PANEL && rows >= LEAST_SPLIT_ROWS) runSteps(findReflectors(scope, panel, NARROW_PANEL));
    else scope.parallel(kernels.factorChunks, { ...panel, chunkRows: rows }, chunkPlan(panel.a, rows, cols));
    if (first + cols === a.cols) return;
    const progress = { step: "qr", done: first + cols, total: count };
    yield* applyBlock(scope, panel, a.block(first, first + cols), true, progress);
  }
}
