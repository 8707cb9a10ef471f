import {
  asList,
  type Column,
  countOf,
  type DataFrame,
  EigengeneError,
  findNonFinite,
  type Frame,
  is,
  isFactor,
  isList,
  isMissing,
  type Labels,
  option,
  readFrame,
  readOptions,
  readVector,
  refuseOptions,
  type Rules,
  say,
  show,
  showList,
} from "../core/index.js";
import { type Edges, type Graph, graphOf, MOST_VERTICES, readGraph } from "./adjacency.js";

export interface GraphOptions {
  /** Whether an edge is an arrow from `from` to `to`, which paths then follow only that way. By default it is not. */
  directed?: boolean;
  /**
   * Every vertex once, in the order wanted, also those without an edge. By default, all of `from` and then of `to`, by
   * first appearance.
   */
  vertices?: Labels;
}

/** A data frame with a row for each edge. */
export type EdgeList = { from: string[]; to: string[]; weight?: number[] };

const GRAPH_OPTIONS = {
  directed: is.boolean().or(false),
  vertices: is.data().optional(),
} satisfies Rules<GraphOptions>;

/**
 * A network from a data frame with the columns `from`, `to` and optionally `weight`, in any letter case, like igraph's
 * `graph_from_data_frame`. A vertex is named by a string or a number, and `7` is the same as `"7"`.
 *
 * Loops and repeated edges are kept. It refuses a missing name, and a weight that is missing or infinite.
 *
 * @example
 * graph({ from: ["TP53", "TP53", "MDM2"], to: ["MDM2", "CDKN1A", "TP53"] }, { directed: true }).names
 */
export function graph(edges: DataFrame, options?: GraphOptions): Graph {
  const { directed, vertices } = readOptions("graph", options, GRAPH_OPTIONS);
  const frame = readFrame("graph", "edges", edges);
  const numbers = new Map<string, number>();
  for (const name of readNames("vertices", vertices ?? [])) {
    if (numbers.has(name)) {
      const problem = say`${option("vertices")} lists ${{ vertex: name }} twice.`;
      throw new EigengeneError("invalid-option", "graph", problem, ["list each vertex once"]);
    }
    addVertex(numbers, name);
  }

  const [from, to] = ["from", "to"].map((end) => {
    const names = readNames(`edges.${end}`, requireColumn(frame, end));
    const ends = new Int32Array(names.length);
    for (let row = 0; row < names.length; row++) {
      const name = names[row];
      ends[row] = numbers.get(name) ?? (vertices === undefined ? addVertex(numbers, name) : -1);
      if (ends[row] >= 0) continue;
      const problem = say`${option("edges")}.${end}[${{ row }}] is ${{ vertex: name }}, which is not in ${option("vertices")}.`;
      throw new EigengeneError("invalid-argument", "graph", problem, ["add it or drop the edge"]);
    }
    return ends;
  });
  return graphOf([...numbers.keys()], { from, to, weight: readWeights(frame) }, directed);
}

/**
 * The edges of a graph as a data frame that `graph` takes, like igraph's `as_data_frame`. A vertex without edges is not
 * in it.
 *
 * @example
 * edgeList(sampleGnm(5, 4))
 */
export function edgeList(g: Graph, ...extra: []): EdgeList {
  refuseOptions("edgeList", extra);
  const checked = readGraph("edgeList", g);
  const { from, to, weight } = edgesOf(checked);
  const nameOf = (vertex: number): string => checked.names[vertex];
  const ends = { from: from.map(nameOf), to: to.map(nameOf) };
  return checked.weighted ? { ...ends, weight } : ends;
}

/** Each edge once, between vertices by their numbers. */
export function edgesOf({ directed, adjacency }: Graph): Record<keyof Edges, number[]> {
  const { rows, rowPointers, colIndices, values } = adjacency;
  const [from, to, weight] = [0, 1, 2].map(() => new Array<number>(Math.ceil(values.length / (directed ? 1 : 2))));
  let [count, loopEntries] = [0, 0];
  for (let tail = 0; tail < rows; tail++) {
    for (let at = rowPointers[tail]; at < rowPointers[tail + 1]; at++) {
      const head = colIndices[at];
      const isFirstOfTwo = tail === head ? loopEntries++ % 2 === 0 : tail < head;
      if (!directed && !isFirstOfTwo) continue;
      from[count] = tail;
      to[count] = head;
      weight[count++] = values[at];
    }
  }
  from.length = to.length = weight.length = count;
  return { from, to, weight };
}

function addVertex(numbers: Map<string, number>, name: string): number {
  if (numbers.size === MOST_VERTICES) {
    const message = `the limit is ${countOf(MOST_VERTICES, "vertex", "vertices")}. Use a part of the network.`;
    throw new EigengeneError("limit-exceeded", "graph", message);
  }
  return numbers.set(name, numbers.size).size - 1;
}

/** A column by its heading in any letter case, since a "Weight" that was passed over would change every result. */
function findColumn({ columns }: Frame, heading: string): Column | undefined {
  return columns.get(heading) ?? [...columns].find(([key]) => key.trim().toLowerCase() === heading)?.[1];
}

function requireColumn(frame: Frame, heading: string): Column {
  const column = frame.rows === 0 ? [] : findColumn(frame, heading);
  if (column) return column;
  const found = showList([...frame.columns.keys()]);
  const message = say`${option("edges")} has no column "${heading}", only ${found}. Name the two ends "from" and "to".`;
  throw new EigengeneError("invalid-argument", "graph", message);
}

function readNames(place: string, column: unknown): string[] {
  const labels = isFactor(column) ? Array.from(column.codes, (code) => column.levels[code]) : asList(column);
  if (!isList(labels)) {
    throw new EigengeneError(
      "invalid-argument",
      "graph",
      `${place} must be an array of names, but got ${show(column)}.`,
    );
  }
  return Array.from(labels).map((label, i) => {
    if (typeof label === "string") return label;
    if (typeof label === "number" && !isMissing(label)) return String(label);
    const message = `${place}[${i}] is ${show(label)}, which cannot name a vertex. Use a string or a number.`;
    throw new EigengeneError("invalid-argument", "graph", message);
  });
}

function readWeights(frame: Frame): Float64Array | undefined {
  const column = findColumn(frame, "weight") ?? findColumn(frame, "weights");
  if (!column) return undefined;
  const weights = readVector("graph", "edges.weight", column);
  const row = findNonFinite(weights);
  if (row < 0) return weights;
  const fault = Number.isNaN(weights[row]) ? "missing" : "infinite";
  const problem = say`${option("edges")}.weight[${{ row }}] is ${fault}.`;
  throw new EigengeneError("non-finite", "graph", problem, ["give a number or drop the edge"]);
}
