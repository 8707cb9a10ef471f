import * as kernels from "#generated/kernels";
import {
  didYouMean,
  EigengeneError,
  inCode,
  is,
  type Matrix,
  option,
  readArgument,
  readOptions,
  refuseOptions,
  runSteps,
  say,
  show,
  withNames,
} from "../../core/index.js";
import { allocateDense, bytesToUpload, uploadSparse, withScope, withScopeSteps } from "../../engine/index.js";
import { mirrorLower } from "../../linalg/index.js";
import { type Graph, readWeightedGraph } from "../adjacency.js";
import { PATH_OPTIONS, type PathOptions, planSearches, searchScratchBytes, uploadGraph } from "./search.js";

export interface ShortestPath {
  kind: "shortestPath";
  /** The names from start to end. Empty where there is no path. */
  path: string[];
  /** The sum of the weights, or the number of edges. Infinity where there is no path. */
  length: number;
}

/** A misspelt name is compared with every vertex only where that is quick. */
const MOST_NAMES_COMPARED = 100_000;

/**
 * A shortest path between two vertices, which are given by name, like igraph's `shortest_paths`. It follows the arrows,
 * and weights are lengths. It refuses a negative weight, and a name that is no vertex's.
 *
 * @example
 * shortestPath(graph({ from: ["a", "b", "a"], to: ["b", "c", "c"], weight: [1, 1, 5] }), "a", "c").path
 */
export function shortestPath(g: Graph, from: string | number, to: string | number, ...extra: []): ShortestPath {
  refuseOptions("shortestPath", extra);
  const { names, weighted, adjacency } = readWeightedGraph("shortestPath", g);
  const source = findVertex(names, "from", from);
  const target = findVertex(names, "to", to);
  return withScope("shortestPath", (scope) => {
    scope.require(bytesToUpload(adjacency) + searchScratchBytes(adjacency) + 4 * names.length);
    const graph = uploadSparse(scope, adjacency);
    const scratch = scope.reserve(Uint8Array, searchScratchBytes(adjacency));
    const backwards = scope.reserve(Int32Array, names.length);
    const length = scope.call(kernels.tracePath, { graph, weighted, source, target, scratch, backwards });
    const visited = backwards.view.subarray(0, length < Infinity ? backwards.view.indexOf(source) + 1 : 0);
    return { kind: "shortestPath", path: Array.from(visited, (vertex) => names[vertex]).reverse(), length };
  });
}

function findVertex(names: string[], argument: string, given: unknown): number {
  const name = String(readArgument("shortestPath", argument, given, is.either(is.string(), is.number())));
  const vertex = names.indexOf(name);
  if (vertex >= 0) return vertex;
  const question = names.length <= MOST_NAMES_COMPARED ? didYouMean(name, names) : "";
  const problem = say`${option(argument)} is ${show(given)}, which names no vertex.${question}`;
  throw new EigengeneError(
    "invalid-argument",
    "shortestPath",
    problem,
    question ? [] : [inCode("give one of g.names")],
  );
}

/**
 * The length of a shortest path from each vertex (a row) to each other (a column), or `Infinity` where there is none,
 * like igraph's `distances`. Weights are lengths, and a negative one is refused. It takes 8 bytes for each pair, in the
 * engine and again in the result.
 *
 * @example
 * distances(graph({ from: ["a", "b"], to: ["b", "c"], weight: [1, 2.5] }))
 */
export function distances(g: Graph, options?: PathOptions): Matrix {
  const { onProgress } = readOptions("distances", options, PATH_OPTIONS);
  const network = readWeightedGraph("distances", g);
  const { names, directed } = network;
  const plan = planSearches(network);
  const steps = withScopeSteps("distances", function* (scope) {
    const job = uploadGraph(scope, network, plan, 8 * names.length ** 2);
    const lengths = allocateDense(scope, names.length, names.length);
    yield* scope.parallelSteps("distances", kernels.pathLengths, { ...job, lengths: lengths.data }, plan);
    // The weights of a path round differently when they are added from its other end.
    if (!directed) mirrorLower(scope, lengths);
    return withNames(lengths.download(), { rowNames: names, colNames: names });
  });
  return runSteps(steps, onProgress);
}
