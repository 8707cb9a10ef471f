import {
  type Diagnosed,
  EigengeneError,
  inCode,
  isRecord,
  isSparse,
  option,
  readUnsortedSparse,
  say,
  show,
  type SparseMatrix,
} from "../core/index.js";

/** A network. Results about its vertices follow the order of `names`. */
export interface Graph extends Partial<Diagnosed> {
  kind: "graph";
  directed: boolean;
  /** Whether the edges were given weights. If not, every weight is 1. */
  weighted: boolean;
  /** The vertices, each once. */
  names: string[];
  /**
   * Row `i` holds the weights of the edges that leave vertex `i`, in the order in which they were given. A repeated edge
   * has an entry for each copy. An undirected edge is in the rows of both its ends, and so a loop is in its row twice.
   */
  adjacency: SparseMatrix;
}

/** Edges between vertices that are numbered from 0. */
export interface Edges {
  from: ArrayLike<number>;
  to: ArrayLike<number>;
  weight?: ArrayLike<number>;
}

export const MOST_VERTICES = 10_000_000;

export function numberedNames(count: number): string[] {
  return new Array(count).fill(0).map((_, vertex) => `${vertex}`);
}

export function graphOf(names: string[], edges: Edges, directed: boolean): Graph {
  const adjacency = adjacencyOf(names.length, edges, directed);
  return { kind: "graph", directed, weighted: edges.weight !== undefined, names, adjacency };
}

export function adjacencyOf(vertices: number, { from, to, weight }: Edges, directed: boolean): SparseMatrix {
  const rowPointers = new Int32Array(vertices + 1);
  for (let edge = 0; edge < from.length; edge++) {
    rowPointers[from[edge] + 1]++;
    if (!directed) rowPointers[to[edge] + 1]++;
  }
  for (let vertex = 0; vertex < vertices; vertex++) rowPointers[vertex + 1] += rowPointers[vertex];

  const cursors = rowPointers.slice();
  const colIndices = new Int32Array(rowPointers[vertices]);
  const values = new Float64Array(colIndices.length);
  const place = (tail: number, head: number, value: number): void => {
    colIndices[cursors[tail]] = head;
    values[cursors[tail]++] = value;
  };
  for (let edge = 0; edge < from.length; edge++) {
    place(from[edge], to[edge], weight?.[edge] ?? 1);
    if (!directed) place(to[edge], from[edge], weight?.[edge] ?? 1);
  }
  return { rows: vertices, cols: vertices, rowPointers, colIndices, values };
}

/** The vertex that each entry leaves. */
export function tailsOf({ rows, rowPointers, colIndices }: SparseMatrix): Int32Array {
  const tails = new Int32Array(colIndices.length);
  for (let vertex = 0; vertex < rows; vertex++) tails.fill(vertex, rowPointers[vertex], rowPointers[vertex + 1]);
  return tails;
}

/** A graph with every index checked, since kernels check none. It shares the caller's arrays: do not write to them. */
export function readGraph(caller: string, g: Graph): Graph {
  if (!isRecord(g) || g.kind !== "graph" || !Array.isArray(g.names) || !isSparse(g.adjacency)) {
    const problem = say`${option("g")} must be a graph, but got ${show(g)}.`;
    throw new EigengeneError("invalid-argument", caller, problem, [inCode("make one with graph(edges)")]);
  }
  const adjacency = readUnsortedSparse(caller, "g.adjacency", g.adjacency);
  if (adjacency.rows !== g.names.length || adjacency.cols !== g.names.length) {
    throw new EigengeneError("shape-mismatch", caller, "g.adjacency must have a row and a column for each of g.names.");
  }
  return { ...g, adjacency };
}

/** As `readGraph`, for methods that add weights up. */
export function readWeightedGraph(caller: string, g: Graph, rule: "positive" | "zero or more" = "zero or more"): Graph {
  const checked = readGraph(caller, g);
  const { names, adjacency } = checked;
  const { values, colIndices } = adjacency;
  const least = rule === "positive" ? Number.MIN_VALUE : 0;
  let total = 0;
  for (let at = 0; at < values.length; at++) {
    total += values[at];
    if (values[at] >= least) continue;
    const edge = `the edge from ${show(names[tailsOf(adjacency)[at]])} to ${show(names[colIndices[at]])}`;
    const message = `weights must be ${rule}, but ${edge} has weight ${values[at]}.`;
    throw new EigengeneError("invalid-argument", caller, `${message} Remove the edge, or transform the weights.`);
  }
  if (!Number.isFinite(total * names.length)) {
    const message = "the weights are so large that their sums overflow. Divide them by a common factor.";
    throw new EigengeneError("non-finite", caller, message);
  }
  return checked;
}
