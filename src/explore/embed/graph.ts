import * as kernels from "#generated/kernels";
import { EDGE_ROW_MULTIPLE } from "#generated/kernels";
import type { Matrix, Steps } from "../../core/index.js";
import type { Scope, SparseView } from "../../engine/index.js";
import { findNeighbors, type NeighborLists, type Neighbors } from "../neighbors/search.js";
import { renumberEdges } from "./order.js";

/** A serial pass yields after about this many edges. */
const EDGES_BETWEEN_YIELDS = 2 ** 22;

/** In the order that they run in. */
const SYMMETRIZING_PASSES = [kernels.countIncoming, kernels.spreadRows, kernels.scatterIncoming, kernels.mergeEdges];

/** A row has its own `k` edges, on average as many that point to it, and up to 3 of padding. */
function mostEdges(rows: number, k: number): number {
  return rows * (2 * k + EDGE_ROW_MULTIPLE - 1);
}

/** The memory that making a graph takes, with the `k` neighbours of each of so many points that it is made from. */
export function graphBytes(rows: number, k: number): number {
  // The lists may leave gaps that are too short for the graph's arrays.
  return 8 * mostEdges(rows, k) + 8 * rows * k + 12 * rows;
}

/**
 * The undirected, weighted neighbour graph that a method lays out. `target` is what it tunes each point's weights to.
 * It uses up `neighbors`, out of whose memory the graph grows. `order` gives the point for each of its rows; by default
 * they are in the same order.
 */
export function* affinityGraph(
  scope: Scope,
  { k, indices, shares: weights }: Neighbors,
  method: "tsne" | "umap",
  target: number,
  order?: Int32Array,
): Steps<SparseView<Float32Array>> {
  const rows = indices.length / k;
  const plan = { items: rows, grain: 128, work: 200 * rows * k, scratchBytes: 8 * k };
  const weigh = method === "tsne" ? kernels.tsneWeights : kernels.umapWeights;
  yield* scope.parallelSteps("affinities", weigh, { k, target, weights }, plan);

  if (order) renumberEdges(scope, { indices, weights }, k, order);
  const colIndices = scope.resize(indices, mostEdges(rows, k));
  const values = scope.resize(weights, mostEdges(rows, k));
  const graph = { rows, cols: rows, colIndices, values, rowPointers: scope.allocate(Int32Array, rows + 1) };
  yield* symmetrize(scope, graph, k, method === "umap");
  return graph;
}

/** Makes an undirected graph, in place, of one whose arrays start with the `k` edges from each point. */
function* symmetrize(scope: Scope, graph: SparseView<Float32Array>, k: number, fuzzyUnion: boolean): Steps<void> {
  const { rows } = graph;
  const batch = Math.ceil(EDGES_BETWEEN_YIELDS / k);
  const rooms = scope.allocate(Int32Array, rows + 1);
  const marks = scope.allocate(Int32Array, rows);
  for (const [pass, kernel] of SYMMETRIZING_PASSES.entries()) {
    for (let start = 0; start < rows; start += batch) {
      const end = Math.min(start + batch, rows);
      scope.call(kernel, { graph, k, fuzzyUnion, rooms, marks, start, end });
      yield { step: "graph", done: pass * rows + end, total: SYMMETRIZING_PASSES.length * rows };
    }
  }
  scope.free(rooms, marks);
}

/** UMAP's graph of the rows of `x` and `k` neighbours of each, which is also the graph that scanpy clusters. */
export function* fuzzyGraph(
  scope: Scope,
  x: Matrix,
  k: number,
  known?: NeighborLists,
): Steps<SparseView<Float32Array>> {
  return yield* affinityGraph(scope, yield* findNeighbors(scope, x, k, known), "umap", Math.log2(k + 1));
}
