// Reduction to tridiagonal and bidiagonal form. assembly/decompose/reduce.ts describes the method.
import * as kernels from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import { DenseView, type Scope } from "../../engine/index.js";
import type { SerialJobs } from "#generated/kernels";
import { gemm } from "../blas/gemm.js";
import type { Reflectors } from "./reflectors.js";

type Step = SerialJobs["startReflection"];

/** Columns between updates of the rest. Each leaves two rows waiting, and each step reads all that wait. */
const PANEL = 24;

/** With fewer entries left than this, a step is too short to share, and a whole panel is one call. */
const LEAST_SHARED_ENTRIES = 200 ** 2;

/** A band's product has to be added to the others', so bands are no thinner than this. */
const BAND_LINES = 128;
const MOST_BANDS = 32;

/** The memory that reducing a matrix of so many rows takes. */
export function reductionBytes(rows: number): number {
  return 8 * (4 * PANEL + MOST_BANDS + 4) * rows;
}

/** Scales a huge or tiny matrix, whose rows or columns are contiguous, in place. Returns what undoes that. */
export function bringIntoRange(scope: Scope, a: DenseView, lowerOnly = false): number {
  return scope.call(kernels.bringIntoRange, { a: a.colStride === 1 ? a : a.transposed, lowerOnly });
}

function reflectOnThreads(scope: Scope, step: Step): void {
  const { rows, cols } = step.side.a;
  const work = (rows - step.column) * (cols - step.column) * 2;
  scope.call(kernels.startReflection, step);
  scope.parallel(kernels.multiplyReflection, step, { items: step.bands + 1, grain: 1, work });
  scope.call(kernels.finishReflection, step);
}

/** Returns the reflectors that cleared the columns, and those that cleared the rows. */
function* reduce(scope: Scope, a: DenseView, symmetric: boolean): Steps<[Reflectors, Reflectors]> {
  const { rows, cols } = a;
  const depth = 2 * Math.min(PANEL, cols);
  const mostBands = Math.min(2 * Math.ceil(cols / BAND_LINES / 2), MOST_BANDS);
  const space = scope.allocate(Float64Array, (2 * depth + mostBands + 1) * rows + 2 * cols + depth);
  const left = new DenseView(space, depth, rows);
  const right = new DenseView(space.part(depth * rows), depth, cols, rows);
  const partials = space.part(2 * depth * rows);
  const tau = partials.part((mostBands + 1) * rows);
  const factors = tau.part(2 * cols);
  const side = { a, left: left.data, right: right.data, tau, offset: symmetric ? 1 : 0 };
  const across = { a: a.transposed, left: right.data, right: left.data, tau: tau.part(cols), offset: 1 };

  for (let first = 0; first < cols; first += PANEL) {
    const end = Math.min(first + PANEL, cols);
    const step = { side, symmetric, column: first, pending: 0, stride: rows, partials, bands: 1, factors, across, end };
    if ((rows - first) * (cols - first) < LEAST_SHARED_ENTRIES) {
      scope.call(kernels.reducePanel, step);
    } else {
      step.bands = Math.min(2 * Math.ceil((cols - first) / BAND_LINES / 2), mostBands);
      for (; step.column < end; step.column++, step.pending += 2) {
        reflectOnThreads(scope, step);
        if (!symmetric) reflectOnThreads(scope, { ...step, side: across, pending: step.pending + 1 });
      }
    }
    if (end === cols) break;
    const update = { alpha: -1, accumulate: true, lowerOnly: symmetric };
    gemm(scope, left.block(0, end).transposed, right.block(0, end), a.block(end, end), update);
    yield { step: "reduction", done: end, total: cols };
  }
  return [
    { a: a.block(side.offset, 0), tau },
    { a: across.a.block(1, 0, cols - 1, cols - 1), tau: across.tau },
  ];
}

/**
 * Makes a symmetric matrix, given as a lower triangle with contiguous rows, `Q T Qᵀ` in place. The tridiagonal T is
 * left on and below the diagonal. Q leaves the first row alone, and is returned for the others.
 */
export function* tridiagonalize(scope: Scope, a: DenseView): Steps<Reflectors> {
  const [reflectors] = yield* reduce(scope, a, true);
  return reflectors;
}

/**
 * Makes a matrix with no more columns than rows `Q B Pᵀ` in place, and returns Q and P. The bidiagonal B is left on
 * and above the diagonal. P leaves the first row alone, and is returned for the others.
 */
export function bidiagonalize(scope: Scope, a: DenseView): Steps<[Reflectors, Reflectors]> {
  return reduce(scope, a, false);
}
