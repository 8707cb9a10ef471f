import type { Matrix, Shape, Steps } from "../../core/index.js";
import type { Scope, SparseView } from "../../engine/index.js";
import { findNeighbors, type NeighborLists, type Neighbors, searchBytes, uploadPoints } from "../neighbors/search.js";

/** A row has its own `k` edges, on average as many that point to it, and up to 3 of padding. */
function mostEdges(rows: number, k: number): number {
  return rows * (2 * k + 3);
}

/** The memory that building a graph takes. */
export function graphBytes(rows: number, k: number): number {
  return 8 * mostEdges(rows, k) + 4 * rows * (k + 2);
}

/** The undirected, weighted neighbour graph that a method lays out. `target` is what it tunes each point's weights to. */
export function* affinityGraph(
  scope: Scope,
  neighbors: Neighbors,
  method: "tsne" | "umap",
  target: number,
): Steps<SparseView<Float32Array>> {
  const { k, points } = neighbors;
  const { rows, cols } = points;
  const graph = {
    rows,
    cols: rows,
    rowPointers: scope.allocate(Int32Array, rows + 1),
    colIndices: scope.allocate(Int32Array, mostEdges(rows, k)),
    values: scope.allocate(Float32Array, mostEdges(rows, k)),
  };
  const weights = scope.allocate(Float32Array, rows * k);
  const slots = scope.allocate(Int32Array, rows);
  const plan = { items: rows, grain: 128, work: rows * k * (cols + 200), scratchBytes: 8 * k };
  yield* scope.parallelSteps("affinities", `${method}Weights`, { neighbors, target, weights }, plan);
  scope.call("symmetrize", { neighbors, weights, fuzzyUnion: method === "umap", graph, slots });
  scope.free(weights, slots);
  return graph;
}

/** UMAP's graph of the rows of `x` and their `known` neighbours, which is also the graph that scanpy clusters. */
export function* fuzzyGraph(scope: Scope, x: Matrix, known: NeighborLists): Steps<SparseView<Float32Array>> {
  const { points } = uploadPoints(scope, x);
  const neighbors = yield* findNeighbors(scope, points, known.k, known);
  const graph = yield* affinityGraph(scope, neighbors, "umap", Math.log2(known.k + 1));
  scope.free(points.data, neighbors.indices);
  return graph;
}

export function fuzzyGraphBytes(x: Shape, k: number): number {
  return searchBytes(x, k) + graphBytes(x.rows, k);
}
