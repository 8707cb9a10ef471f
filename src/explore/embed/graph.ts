import type { Steps } from "../../core/index.js";
import type { Scope, SparseView } from "../../engine/index.js";
import type { Neighbors } from "../neighbors/search.js";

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
