// The graphs that the search works on. assembly/graph/leiden/job.ts explains their fields.
import type { Scope, Span, SparseView } from "../../engine/index.js";
import { expectedShare, type Strengths } from "./quality.js";

/** The graph, or one whose vertices stand for connected sets of its vertices. */
export interface Level {
  vertices: number;
  starts: Span<Int32Array>;
  ends: Span<Int32Array>;
  neighbors: Span<Int32Array>;
  weights: Span<Float32Array>;
  strengths: Span<Float64Array>;
  community: Span<Int32Array>;
  /** At most so many edges: in all, counted from both ends, and at one vertex. */
  edges: number;
  widest: number;
}

/** A smaller level fits the cache, and its rounds would be too short to share among threads. */
export function isLarge({ edges }: Level): boolean {
  return edges >= 2 ** 20;
}

/** The graph itself, and the weight of all its arrows. Without `strengths`, an entry is half an arrow each way. */
export function finestLevel(
  scope: Scope,
  { rows, rowPointers, colIndices, values }: SparseView<Float32Array>,
  strengths?: Strengths,
): { level: Level; total: number } {
  const [pointers, weights] = [rowPointers.view, values.view];
  const pairs = strengths?.pairs ?? new Float64Array(2 * rows);
  const edges = pointers[rows];
  let [total, widest] = [0, 0];
  for (let vertex = 0; vertex < rows; vertex++) {
    const [start, end] = [pointers[vertex], pointers[vertex + 1]];
    if (!strengths) pairs[2 * vertex] = pairs[2 * vertex + 1] = sumBetween(weights, start, end) / 2;
    total += pairs[2 * vertex];
    widest = Math.max(widest, end - start);
  }
  const level = {
    vertices: rows,
    starts: rowPointers,
    ends: scope.reserve(Int32Array, rows),
    neighbors: colIndices,
    weights: values,
    strengths: scope.upload(Float64Array, pairs),
    community: scope.reserve(Int32Array, rows),
    edges,
    widest,
  };
  level.ends.view.set(rowPointers.view.subarray(1, rows + 1));
  return { level, total };
}

function sumBetween(weights: Float32Array, start: number, end: number): number {
  let sum = 0;
  for (let at = start; at < end; at++) sum += weights[at];
  return sum;
}

/** Room for any level that is no finer than this one. */
export function allocateLevel(scope: Scope, level: Level): Level {
  const { vertices, edges } = level;
  return {
    ...level,
    starts: scope.reserve(Int32Array, vertices),
    ends: scope.reserve(Int32Array, vertices),
    neighbors: scope.reserve(Int32Array, edges),
    weights: scope.reserve(Float32Array, edges),
    strengths: scope.reserve(Float64Array, 2 * vertices),
    community: scope.reserve(Int32Array, vertices),
  };
}

/** The modularity where each vertex of a level is a community. `total` is the weight of all arrows. */
export function modularityOfVertices(level: Level, total: number, resolution: number): number {
  const [starts, ends, neighbors, weights] = [
    level.starts.view,
    level.ends.view,
    level.neighbors.view,
    level.weights.view,
  ];
  let between = 0;
  for (let vertex = 0; vertex < level.vertices; vertex++) {
    for (let at = starts[vertex]; at < ends[vertex]; at++) if (neighbors[at] !== vertex) between += weights[at] / 2;
  }
  const pairs = level.strengths.view.subarray(0, 2 * level.vertices);
  return 1 - between / total - resolution * expectedShare(pairs, total);
}
