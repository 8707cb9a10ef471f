import * as kernels from "#generated/kernels";
import {
  is,
  type MatrixLike,
  type ProgressListener,
  readArgument,
  readFiniteMatrix,
  readOptions,
  type Rules,
  runSteps,
  type Steps,
} from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { reserveFound } from "./exact.js";
import { copyNearest, type NeighborLists, searchNeighbors, searchBytes, tooFewRows, uploadPoints } from "./search.js";

export interface KnnOptions {
  /**
   * Insists on the exact neighbours, in time that grows with the square of the rows. By default, from 10,000 rows on
   * (and 50 for each neighbour), an index finds 95% or more of them far sooner. The distances are exact either way.
   */
  exact?: boolean;
  onProgress?: ProgressListener;
}

export interface KnnResult {
  kind: "knn";
  k: number;
  /** `k` for each row in turn, nearest first, without the row itself. */
  indices: Int32Array;
  /** Euclidean, laid out like `indices`. */
  distances: Float64Array;
}

const KNN_OPTIONS = {
  exact: is.boolean().or(false),
  onProgress: is.progress(),
} satisfies Rules<KnnOptions>;

/**
 * Finds each row's `k` nearest other rows by Euclidean distance, like `get.knn` in R's FNN package. Of rows at one
 * distance, the earlier comes first. It needs finite values, and more rows than `k`.
 *
 * @example
 * knn([[0, 0], [1, 0], [5, 5], [5, 6]], 1).indices
 */
export function knn(x: MatrixLike, k: number, options?: KnnOptions): KnnResult {
  const { exact, onProgress } = readOptions("knn", options, KNN_OPTIONS);
  return runSteps(knnSteps(x, k, undefined, exact), onProgress);
}

/** `known` neighbours of `x` spare the search, if they are enough. */
export function knnSteps(x: MatrixLike, k: number, known?: NeighborLists, exact = false): Steps<KnnResult> {
  const matrix = readFiniteMatrix("knn", "x", x);
  const { rows, cols } = matrix;
  readArgument("knn", "k", k, is.integer({ min: 1 }));
  if (k >= rows) throw tooFewRows("knn", "k", k, k, rows, rows - 1);

  return withScopeSteps("knn", function* (scope) {
    scope.require(searchBytes(matrix, k) + 4 * rows * k);
    const { points, unit } = uploadPoints(scope, matrix);
    const found = reserveFound(scope, rows, k, true);
    if (known && known.k >= k) {
      copyNearest(known.indices, known.k, k, found.indices.view);
      const plan = { items: rows, grain: 256, work: rows * k * cols };
      yield* scope.parallelSteps("distances", kernels.neighborSquares, { ...found, points }, plan);
    } else yield* searchNeighbors(scope, points, found, exact);

    const distances = found.squares.download();
    for (let at = 0; at < distances.length; at++) distances[at] = Math.sqrt(distances[at]) * unit;
    return { kind: "knn", k, indices: found.indices.download(), distances };
  });
}
