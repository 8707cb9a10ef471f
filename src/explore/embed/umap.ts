// McInnes, Healy and Melville (2018), "UMAP: uniform manifold approximation and projection for dimension reduction".
import * as kernels from "#generated/kernels";
import { UMAP_TABLE_LENGTH } from "#generated/kernels";
import {
  is,
  type Matrix,
  type MatrixLike,
  type ProgressListener,
  readFiniteMatrix,
  readOptions,
  type Rules,
  runSteps,
  type Settings,
  type Steps,
} from "../../core/index.js";
import { type Scope, type SparseView, withScopeSteps } from "../../engine/index.js";
import { type NeighborLists, searchBytes, tooFewRows } from "../neighbors/search.js";
import { fuzzyGraph, graphBytes } from "./graph.js";
import {
  allocateLike,
  downloadLayout,
  type Positions,
  layoutBytes,
  showingLayout,
  startBytes,
  startPositions,
  uploadLayout,
} from "./layout.js";
import { fitSimilarity } from "./umap-curve.js";

export interface UmapOptions {
  /** 2, the default, or 3, which keeps more structure. */
  dims?: number;
  /**
   * The size of each point's neighbourhood, the point itself included. By default 15. A smaller one shows finer
   * clusters. A larger one keeps more of the overall shape, and takes longer.
   */
  neighbors?: number;
  /**
   * How closely the map may pack points, from 0 to 1. By default 0.1. Less makes tight clumps, and more spreads each
   * cluster out.
   */
  minDist?: number;
  /**
   * Passes over the edges. By default 500, or 200 for more than 10,000 rows. More take longer, and settle the map
   * further.
   */
  epochs?: number;
  /**
   * Where the points start. By default `"pca"`, at their principal scores, which keeps the arrangement of the clusters.
   * From `"random"` that is a matter of chance.
   */
  init?: "pca" | "random";
  /** Decides the start, and which points repel each other in each epoch. By default 1. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface UmapResult {
  kind: "umap";
  /** A row for each row of the data. */
  embedding: Matrix;
}

const UMAP_OPTIONS = {
  dims: is.integer({ min: 2, max: 3 }).or(2),
  neighbors: is.integer({ min: 2 }).or(15),
  minDist: is.number({ min: 0, max: 1 }).or(0.1),
  epochs: is.integer({ min: 0, max: 1_000_000 }).optional(),
  init: is.oneOf("pca", "random").or("pca"),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<UmapOptions>;

/** About the spread of a finished map, so that the arrangement of the start survives. */
const START_SPREAD = 3;

/**
 * Draws the rows of `x` as a map in two or three dimensions that keeps neighbours together, by UMAP, like `umap` in R's
 * uwot package. It needs finite values, and at least as many rows as `neighbors`. Duplicate rows are fine.
 *
 * @example
 * const spiral = Array.from({ length: 100 }, (_, i) => [Math.cos(i / 5), Math.sin(i / 5), i / 20]);
 * umap(spiral, { neighbors: 10 }).embedding
 */
export function umap(x: MatrixLike, options?: UmapOptions): UmapResult {
  return runSteps(umapSteps(x, options), options?.onProgress);
}

/** `known` neighbours of `x` spare the search, if they are enough. */
export function umapSteps(x: MatrixLike, options?: UmapOptions, known?: NeighborLists): Steps<UmapResult> {
  const settings = readOptions("umap", options, UMAP_OPTIONS);
  const matrix = readFiniteMatrix("umap", "x", x);
  const { rows } = matrix;
  const k = settings.neighbors - 1;
  if (k >= rows) throw tooFewRows("umap", "neighbors", settings.neighbors, k, rows, rows > 1 ? rows : 0);

  return withScopeSteps("umap", function* (scope) {
    const searching = known && known.k >= k ? 0 : searchBytes(matrix, k);
    scope.require(Math.max(startBytes(matrix), searching, graphBytes(rows, k) + layoutBytes(rows, 2)));
    const start = yield* startPositions(scope, matrix, settings, START_SPREAD);
    const graph = yield* fuzzyGraph(scope, matrix, k, known);
    const layout = uploadLayout(scope, start);
    yield* showingLayout(runEpochs(scope, graph, layout, settings), layout, "umap");
    return { kind: "umap", embedding: downloadLayout(layout, "umap", matrix) };
  });
}

/** Moves a layout by stochastic gradient descent, in place, at a rate that falls to zero. */
function* runEpochs(
  scope: Scope,
  graph: SparseView<Float32Array>,
  layout: Positions,
  settings: Settings<typeof UMAP_OPTIONS>,
): Steps<void> {
  const { dims, minDist, seed, neighbors, epochs = layout.rows > 10_000 ? 200 : 500 } = settings;
  const forces = scope.allocate(Float32Array, 2 * UMAP_TABLE_LENGTH);
  scope.call(kernels.umapForces, { ...fitSimilarity(minDist), forces });

  const pointers = graph.rowPointers.view;
  const longestRow = pointers.reduce(
    (longest, end, row) => Math.max(longest, row > 0 ? end - pointers[row - 1] : 0),
    0,
  );
  const work = 300 * layout.rows * Math.log2(neighbors);
  const plan = { items: layout.rows, grain: 128, work, scratchBytes: 4 * longestRow };

  let before = layout.data;
  let after = allocateLike(scope, layout);
  for (let epoch = 0; epoch < epochs; epoch++) {
    scope.parallel(
      kernels.umapEpoch,
      { dims, graph, forces, before, after, epoch, rate: 1 - epoch / epochs, seed },
      plan,
    );
    [before, after] = [after, before];
    yield { step: "umap", done: epoch + 1, total: epochs };
  }
  layout.data.view.set(before.view);
}
