// The moments of each row or column (a "line") of a matrix in the engine's memory. Missing values are left out.
// Long lines are cut into stretches ("slabs"), each with running sums (a "tally") of its own, which are then added up.
import * as kernels from "#generated/kernels";
import { TALLY_BYTES } from "#generated/kernels";
import { findNonFinite, isSparse, type Matrix, type SparseMatrix } from "../../core/index.js";
import {
  bytesToUpload,
  DenseView,
  type Scope,
  type Span,
  type SparseView,
  taskCount,
  uploadDense,
  uploadSparse,
} from "../../engine/index.js";

export type Axis = "row" | "column";

/** A value `x` deviates from its line's mean by `x * scale - center`, where the scale is a power of two. */
export interface Origins {
  scales: Span<Float64Array>;
  centers: Span<Float64Array>;
}

export interface Moments {
  origins: Origins;
  /** The values that are not missing. */
  counts: Span<Int32Array>;
  /** The values that are stored, which in a dense matrix is all of them. */
  stored: Span<Int32Array>;
  sums: Span<Float64Array>;
  /** The sums of the squares of the scaled deviations. Zeros unless the second order was asked for. */
  squares: Span<Float64Array>;
}

/** The size of a line's entries in `Moments`. */
const MOMENTS_BYTES = 40;

/** Lines that one task takes together. */
const GROUP_SIZE = 128;

/** With fewer groups than this, the lines are cut into slabs too, so that every thread has work. */
const ENOUGH_TASKS = 16;
const LEAST_SLAB_LENGTH = 1024;

/** A slab of a sparse matrix has at least this many entries for each column, to be worth its own tallies. */
const LEAST_ENTRIES_PER_TALLY = 16;

const WORK_PER_VALUE = 6;

/** The memory that `lineMoments` takes, with the upload of `x`. */
export function momentsBytes(x: Matrix | SparseMatrix, axis: Axis): number {
  const lines = axis === "row" ? x.rows : x.cols;
  const denseSlabs = Math.ceil(ENOUGH_TASKS / Math.ceil(Math.max(lines, 1) / GROUP_SIZE));
  const slabs = isSparse(x) && axis === "column" ? sparseSlabs(x) : denseSlabs;
  return bytesToUpload(x) + lines * (MOMENTS_BYTES + slabs * TALLY_BYTES);
}

export function uploadMatrix(scope: Scope, x: Matrix | SparseMatrix): DenseView | SparseView {
  return isSparse(x) ? uploadSparse(scope, x) : uploadDense(scope, x);
}

/** Counts, sums and means in one pass; for the second `order`, squared deviations in another. */
export function lineMoments(scope: Scope, x: DenseView | SparseView, axis: Axis, order: 1 | 2): Moments {
  const [lines, length] = axis === "row" ? [x.rows, x.cols] : [x.cols, x.rows];
  const origins = { scales: scope.allocate(Float64Array, lines), centers: scope.allocate(Float64Array, lines) };
  const counts = scope.allocate(Int32Array, lines);
  const stored = scope.allocate(Int32Array, lines);
  const sums = scope.allocate(Float64Array, lines);
  const squares = scope.allocate(Float64Array, lines);
  const pass = (finish: typeof kernels.finishMeans): void =>
    scope.nested((temporary) => {
      const { tallies, slabs } =
        x instanceof DenseView
          ? tallyDense(temporary, axis === "row" ? x : x.transposed, origins)
          : tallySparse(temporary, x, axis, origins);
      const plan = { items: lines, grain: 1024, work: 20 * lines * slabs };
      // Spreading objects into this one would take longer than all else that is done for a small matrix.
      scope.parallel(finish, { origins, counts, stored, sums, squares, tallies, slabs, lines, length }, plan);
    });

  origins.scales.view.fill(1);
  pass(kernels.finishMeans);
  if (findNonFinite(sums.view) >= 0) {
    // A sum may have overflowed on its way. With the scales now known, it cannot.
    origins.centers.view.fill(0);
    pass(kernels.finishMeans);
  }
  if (order === 2) pass(kernels.finishSquares);
  return { origins, counts, stored, sums, squares };
}

interface Tallied {
  tallies: Span<Uint8Array>;
  slabs: number;
}

function tallyDense(scope: Scope, x: DenseView, origins: Origins): Tallied {
  const groups = Math.ceil(x.rows / GROUP_SIZE);
  const slabs = Math.max(1, Math.min(Math.ceil(ENOUGH_TASKS / groups), Math.floor(x.cols / LEAST_SLAB_LENGTH)));
  const tallies = scope.allocate(Uint8Array, slabs * x.rows * TALLY_BYTES);
  const job = { x, origins, tallies, slabs, slabLength: Math.ceil(x.cols / slabs), groupSize: GROUP_SIZE };
  const grain = Math.ceil(LEAST_SLAB_LENGTH / (x.cols + GROUP_SIZE));
  scope.parallel(kernels.tallyDense, job, { items: groups * slabs, grain, work: WORK_PER_VALUE * x.rows * x.cols });
  return { tallies, slabs };
}

function sparseSlabs({ cols, values }: SparseMatrix | SparseView): number {
  return Math.max(1, Math.min(Math.floor(values.length / (LEAST_ENTRIES_PER_TALLY * cols + 1)), ENOUGH_TASKS));
}

function tallySparse(scope: Scope, x: SparseView, axis: Axis, origins: Origins): Tallied {
  const byColumn = axis === "column";
  const grain = byColumn ? Math.max(1, Math.ceil(x.rows / sparseSlabs(x))) : GROUP_SIZE;
  const plan = { items: x.rows, grain, work: WORK_PER_VALUE * x.values.length };
  const slabs = byColumn ? Math.max(1, taskCount(plan)) : 1;
  const tallies = scope.allocate(Uint8Array, (byColumn ? slabs * x.cols : x.rows) * TALLY_BYTES);
  scope.parallel(kernels.tallySparse, { x, origins, tallies, byColumn }, plan);
  return { tallies, slabs };
}
