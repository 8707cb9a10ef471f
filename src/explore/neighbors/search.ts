import { EigengeneError, type Matrix, type Shape, type Steps } from "../../core/index.js";
import { type DenseView, engineInfo, type Scope, type Span, uploadDense, withScopeSteps } from "../../engine/index.js";
import { divideByUnit } from "../../linalg/index.js";
import { requireComparable } from "../distance/scale.js";
import { columnMoments } from "../reduce/standardize.js";

/** Points and their nearest neighbours, in the engine's memory. */
export interface Neighbors {
  points: DenseView;
  k: number;
  /** `k` for each point, nearest first. */
  indices: Span<Int32Array>;
}

/** The `k` nearest of each row, nearest first, kept from an earlier search. */
export interface NeighborLists {
  k: number;
  indices: Int32Array;
}

/** The kernel meets points in chunks of this size. */
const CHUNK = 64;

/** What a task's queries may take up, so that they stay in the second cache. */
const QUERIES_BYTES = 2 ** 17;

/** The error for a `setting` that asks for `k` neighbours of too few rows. `largest` is what would do, or 0. */
export function tooFewRows(caller: string, setting: string, k: number, rows: number, largest: number): EigengeneError {
  const problem = `${setting} needs at least ${k + 1} rows, but x has ${rows}`;
  const remedy = `${largest > 0 ? `Use ${largest} or less` : "Add rows"}, or transpose x if its columns are the samples`;
  return new EigengeneError("degenerate-data", `${caller}: ${problem}. ${remedy}.`);
}

/** Copies points in, in a `unit` that keeps squares from overflowing. As a power of two, it changes no digit. */
export function uploadPoints(scope: Scope, x: Matrix): { points: DenseView; unit: number } {
  const points = uploadDense(scope, x);
  const unit = divideByUnit(points.data.view);
  requireComparable(scope.caller, x, 1 / unit);
  return { points, unit };
}

function panelLength({ rows, cols }: Shape): number {
  return Math.ceil(rows / CHUNK) * CHUNK * (cols + 1);
}

/** How many queries make a task, and the scratch that the kernel needs for them. */
function taskSize(cols: number, k: number): { grain: number; scratchBytes: number } {
  const queryBytes = 32 + 8 * k + 4 * (cols + 1);
  const grain = 4 * Math.min(Math.ceil(QUERIES_BYTES / queryBytes / 4), CHUNK / 4);
  return { grain, scratchBytes: grain * queryBytes + 1024 };
}

/** The memory that the points and the search for their neighbours take. */
export function searchBytes(x: Shape, k: number): number {
  const scratch = engineInfo().threads * taskSize(x.cols, k).scratchBytes;
  return 8 * (x.rows + 1) * x.cols + 4 * panelLength(x) + 4 * x.rows * k + scratch;
}

/** The exact `k` nearest others of each point. Of points at one distance, those with lower indices come first. */
export function* findNeighbors(scope: Scope, points: DenseView, k: number, known?: NeighborLists): Steps<Neighbors> {
  if (known && known.k >= k) return { points, k, indices: scope.upload(Int32Array, firstOfEach(known, k)) };
  const { rows, cols } = points;
  const indices = scope.allocate(Int32Array, rows * k);
  const center = scope.upload(Float64Array, columnMoments({ rows, cols, data: points.data.view }, true).means);
  const panels = scope.allocate(Float32Array, panelLength(points));
  const job = { points, center, panels, k, indices };
  scope.parallel("packPoints", job, { items: rows, grain: 16 * CHUNK, work: rows * cols });

  const plan = { items: rows, work: (rows * rows * (cols + 16)) / 4, ...taskSize(cols, k) };
  yield* scope.parallelSteps("neighbors", "searchNeighbors", job, plan);
  scope.free(center, panels);
  return { points, k, indices };
}

/** A search whose result serves later calls as their `known` neighbours. `x` is finite and has more than `k` rows. */
export function neighborListsSteps(caller: string, x: Matrix, k: number): Steps<NeighborLists> {
  return withScopeSteps(caller, function* (scope) {
    scope.require(searchBytes(x, k));
    const { indices } = yield* findNeighbors(scope, uploadPoints(scope, x).points, k);
    return { k, indices: indices.download() };
  });
}

function firstOfEach(lists: NeighborLists, k: number): Int32Array {
  if (k === lists.k) return lists.indices;
  const shorter = new Int32Array((lists.indices.length / lists.k) * k);
  return shorter.map((_, at) => lists.indices[Math.floor(at / k) * lists.k + (at % k)]);
}
