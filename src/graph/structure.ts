// What follows from the edges alone, whatever their weights.
import {
  countsOf,
  indicesBelow,
  is,
  numberByAppearance,
  readOptions,
  refuseOptions,
  type Rules,
  type SparseMatrix,
} from "../core/index.js";
import { type Graph, readGraph } from "./adjacency.js";

export interface DegreeOptions {
  /**
   * Which arrows of a directed graph count: those that come `"in"`, those that go `"out"`, or by default `"all"`, also
   * called `"total"`.
   */
  mode?: "all" | "in" | "out" | "total";
}

export interface Components {
  kind: "components";
  /** Each vertex's component, numbered by first appearance. */
  membership: Int32Array;
  /** How many vertices each component has. */
  sizes: Int32Array;
}

const DEGREE_OPTIONS = { mode: is.oneOf("all", "in", "out", "total").or("all") } satisfies Rules<DegreeOptions>;

/**
 * The number of edges at each vertex, whatever their weights, like igraph's `degree`. A loop counts once for each of
 * its ends.
 *
 * @example
 * degree(graph({ from: ["a", "a", "b"], to: ["b", "c", "c"] }, { directed: true }), { mode: "in" })
 */
export function degree(g: Graph, options?: DegreeOptions): Int32Array {
  const { mode } = readOptions("degree", options, DEGREE_OPTIONS);
  const { directed, adjacency } = readGraph("degree", g);
  const { rows, rowPointers, colIndices } = adjacency;
  const leaving = rowPointers.subarray(1).map((end, vertex) => end - rowPointers[vertex]);
  if (!directed || mode === "out") return leaving;
  const entering = countsOf(colIndices, rows);
  return mode === "in" ? entering : entering.map((count, vertex) => count + leaving[vertex]);
}

/**
 * The parts of a graph that no edge connects, whichever way it points, like igraph's `components`.
 *
 * @example
 * components(graph({ from: ["a", "b", "x"], to: ["b", "c", "y"] })).sizes
 */
export function components(g: Graph, ...extra: []): Components {
  refuseOptions("components", extra);
  return componentsOf(readGraph("components", g).adjacency);
}

/** By union and find, with path halving: Tarjan and van Leeuwen (1984), "Worst-case analysis of set union algorithms". */
export function componentsOf({ rows, rowPointers, colIndices }: SparseMatrix): Components {
  const parents = indicesBelow(rows);
  const rootOf = (vertex: number): number => {
    while (parents[vertex] !== vertex) {
      parents[vertex] = parents[parents[vertex]];
      vertex = parents[vertex];
    }
    return vertex;
  };
  for (let vertex = 0; vertex < rows; vertex++) {
    let root = rootOf(vertex);
    for (let at = rowPointers[vertex]; at < rowPointers[vertex + 1]; at++) {
      if (parents[colIndices[at]] === root) continue;
      const other = rootOf(colIndices[at]);
      // The lower root wins, so that a large component keeps its own and its trees stay flat.
      parents[Math.max(root, other)] = Math.min(root, other);
      root = Math.min(root, other);
    }
  }
  const membership = new Int32Array(rows);
  for (let vertex = 0; vertex < rows; vertex++) membership[vertex] = rootOf(vertex);
  return { kind: "components", membership, sizes: countsOf(membership, numberByAppearance(membership).length) };
}

/**
 * Whether a graph has no cycle, like igraph's `is_acyclic`. A loop is a cycle, and so is a repeated edge of an
 * undirected graph.
 *
 * @example
 * isAcyclic(graph({ from: ["a", "a", "b"], to: ["b", "c", "c"] }, { directed: true }))
 */
export function isAcyclic(g: Graph, ...extra: []): boolean {
  refuseOptions("isAcyclic", extra);
  const { directed, adjacency } = readGraph("isAcyclic", g);
  const { rows, rowPointers, colIndices } = adjacency;
  // A tree has one edge fewer than it has vertices.
  if (!directed) return colIndices.length / 2 === rows - componentsOf(adjacency).sizes.length;

  // Kahn (1962), "Topological sorting of large networks": peel off the vertices that no arrow enters.
  const entering = countsOf(colIndices, rows);
  const peeled = new Int32Array(rows);
  let count = 0;
  for (let vertex = 0; vertex < rows; vertex++) if (entering[vertex] === 0) peeled[count++] = vertex;
  for (let place = 0; place < count; place++) {
    const vertex = peeled[place];
    for (let at = rowPointers[vertex]; at < rowPointers[vertex + 1]; at++) {
      if (--entering[colIndices[at]] === 0) peeled[count++] = colIndices[at];
    }
  }
  return count === rows;
}
