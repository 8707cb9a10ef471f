import {
  EigengeneError,
  indicesBelow,
  type Matrix,
  option,
  say,
  set,
  type Shape,
  type Steps,
} from "../../core/index.js";
import { medianOf } from "../../describe/index.js";
import { type DenseView, engineInfo, type Scope, type Span, uploadDense, withScopeSteps } from "../../engine/index.js";
import { divideByUnit } from "../../linalg/index.js";
import { requireComparable } from "../distance/scale.js";
import { approximateBytes, searchApproximately } from "./approximate.js";
import { batchFor, type Found, panelsBytes, reserveFound, searchExactly } from "./exact.js";

/** The nearest neighbours of some points. */
export interface NeighborLists<Indices = Int32Array, Shares = Float32Array> {
  k: number;
  /** `k` for each point, nearest first. */
  indices: Indices;
  /** Their squared distances, on a scale of each point's own. */
  shares: Shares;
  /** After an approximate search: the points, in an order in which near ones come together. */
  order?: Int32Array;
}

/** The same, in the engine's memory. */
export type Neighbors = NeighborLists<Span<Int32Array>, Span<Float32Array>>;

/** With fewer rows, or fewer rows for each neighbour, the exact search is about as quick as the approximate one. */
const LEAST_ROWS_TO_APPROXIMATE = 10_000;
const LEAST_ROWS_PER_NEIGHBOR = 50;

const ROWS_FOR_MIDDLE = 63;

/** The error for a `setting` that asks for `k` neighbours of too few rows. `largest` is what would do, or 0. */
export function tooFewRows(
  caller: string,
  name: string,
  value: number,
  k: number,
  rows: number,
  largest: number,
): EigengeneError {
  const x = option("x");
  const problem = say`${option(name)} = ${value} needs at least ${{ needed: k + 1 }} rows, but ${x} has ${{ rows }}.`;
  const remedies = [
    largest > 0 ? say`${set(name, largest)} or less` : "add rows",
    say`transpose ${x} if its columns are the samples`,
  ];
  return new EigengeneError("degenerate-data", caller, problem, remedies);
}

/** Copies points in, in a `unit` that keeps squares from overflowing. As a power of two, it changes no digit. */
export function uploadPoints(scope: Scope, x: Matrix): { points: DenseView; unit: number } {
  const points = uploadDense(scope, x);
  const unit = divideByUnit(points.data.view);
  requireComparable(scope.caller, x, 1 / unit);
  return { points, unit };
}

/** The medians of a sample of rows. A mean would follow an outlier to where rounding cannot tell the others apart. */
export function uploadMiddle(scope: Scope, { rows, cols, data }: DenseView): DenseView {
  const values = data.view;
  const sample = new Float64Array(Math.min(rows, ROWS_FOR_MIDDLE));
  const step = Math.floor(rows / sample.length) * cols;
  const medians = Float64Array.from({ length: cols }, (_, col) =>
    medianOf(sample.map((_, at) => values[at * step + col])),
  );
  return uploadDense(scope, { rows: 1, cols, data: medians });
}

function paysToApproximate(rows: number, k: number): boolean {
  return rows >= Math.max(LEAST_ROWS_TO_APPROXIMATE, LEAST_ROWS_PER_NEIGHBOR * k);
}

/** The memory that the points and the search for their neighbours take. */
export function searchBytes(x: Shape, k: number): number {
  const exact = panelsBytes(x) + 4 * x.rows + engineInfo().threads * batchFor(x.cols, k).bytes;
  const search = Math.max(exact, paysToApproximate(x.rows, k) ? approximateBytes(x, k) : 0);
  return 8 * (x.rows + 1) * x.cols + 8 * x.rows * k + search;
}

/** The `k` nearest others of each row: the `known` ones if they are enough, and approximate ones where that pays. */
export function* findNeighbors(scope: Scope, x: Matrix, k: number, known?: NeighborLists): Steps<Neighbors> {
  if (known && known.k >= k) {
    const [indices, shares] = [scope.reserve(Int32Array, x.rows * k), scope.reserve(Float32Array, x.rows * k)];
    copyNearest(known.indices, known.k, k, indices.view);
    copyNearest(known.shares, known.k, k, shares.view);
    return { k, indices, shares, order: known.order };
  }
  const { points } = uploadPoints(scope, x);
  const found = reserveFound(scope, x.rows, k);
  const order = yield* searchNeighbors(scope, points, found);
  scope.free(points.data, found.squares);
  return { k, indices: found.indices, shares: found.shares, order };
}

/** Writes the neighbours of all points. An approximate search also gives its `order`. */
export function* searchNeighbors(
  scope: Scope,
  points: DenseView,
  found: Found,
  exact = false,
): Steps<Int32Array | undefined> {
  let order: Int32Array | undefined;
  const center = uploadMiddle(scope, points);
  if (!exact && paysToApproximate(points.rows, found.k)) {
    order = yield* searchApproximately(scope, points, center, found);
  } else {
    const rows = indicesBelow(points.rows);
    yield* searchExactly(scope, "neighbors", { source: points, rows, targets: points, center }, found);
  }
  scope.free(center.data);
  return order;
}

/** A search whose result serves later calls as their `known` neighbours. `x` is finite and has more than `k` rows. */
export function neighborListsSteps(caller: string, x: Matrix, k: number): Steps<NeighborLists> {
  return withScopeSteps(caller, function* (scope) {
    scope.require(searchBytes(x, k));
    const { indices, shares, order } = yield* findNeighbors(scope, x, k);
    return { k, indices: indices.download(), shares: shares.download(), order };
  });
}

/** Fills `target` with the first `k` of each of some lists that are `width` long. */
export function copyNearest<T extends Int32Array | Float32Array>(lists: T, width: number, k: number, target: T): void {
  for (let row = 0; row * width < lists.length; row++) {
    for (let place = 0; place < k; place++) target[row * k + place] = lists[row * width + place];
  }
}
