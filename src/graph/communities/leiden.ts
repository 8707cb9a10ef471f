import {
  countsOf,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  type Labels,
  numberByAppearance,
  option,
  type ProgressListener,
  readFactor,
  readOptions,
  requireSameLength,
  type Rules,
  runSteps,
  say,
  type SparseMatrix,
  type Steps,
  warning,
} from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { adjacencyOf, type Graph, readWeightedGraph, tailsOf } from "../adjacency.js";
import { modularityOf, strengthsOf } from "./quality.js";
import { type Communities, leidenBytes, leidenSteps } from "./search.js";

export interface ModularityOptions {
  /** By default 1. A larger one favours more and smaller communities. */
  resolution?: number;
}

export interface LeidenOptions extends ModularityOptions {
  /** Decides the order in which vertices move, and so which of several good divisions is found. By default 1. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface LeidenResult extends Communities, Diagnosed {
  kind: "leiden";
  /** The number of vertices in each cluster. */
  size: Int32Array;
  resolution: number;
}

const MODULARITY_OPTIONS = { resolution: is.number({ min: 0 }).or(1) } satisfies Rules<ModularityOptions>;

const LEIDEN_OPTIONS = {
  ...MODULARITY_OPTIONS,
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<LeidenOptions>;

const NO_WEIGHT = "has no edge of positive weight, so its modularity is undefined.";

/**
 * Divides a graph into connected communities of high modularity by the Leiden algorithm, like igraph's
 * `cluster_leiden`. Weights are strengths, and a negative one is refused. Without an edge, the modularity is `NaN`,
 * with a warning.
 *
 * It stops once an iteration gains less than 0.0001, or after 4. Time and memory grow about in step with the edges.
 *
 * @example
 * leiden(graph({ from: [1, 2, 3, 3, 4, 5, 6], to: [2, 3, 1, 4, 5, 6, 4] })).cluster
 */
export function leiden(g: Graph, options?: LeidenOptions): LeidenResult {
  const settings = readOptions("leiden", options, LEIDEN_OPTIONS);
  const { adjacency, directed } = readWeightedGraph("leiden", g);
  const { rows } = adjacency;
  const arrows = withLargestWeightOne(adjacency);
  const strengths = directed ? strengthsOf(arrows) : undefined;
  const { rowPointers, colIndices, values } = directed
    ? adjacencyOf(rows, { from: tailsOf(arrows), to: arrows.colIndices, weight: arrows.values }, false)
    : arrows;

  const steps = withScopeSteps("leiden", function* (scope): Steps<LeidenResult> {
    scope.require(4 * rows + 8 * values.length + leidenBytes(rows, values.length));
    const bothWays = {
      rows,
      cols: rows,
      rowPointers: scope.upload(Int32Array, rowPointers),
      colIndices: scope.upload(Int32Array, colIndices),
      values: scope.upload(Float32Array, values),
    };
    const { cluster } = yield* leidenSteps(scope, bothWays, settings, strengths);
    const size = countsOf(cluster, new Set(cluster).size);
    const modularity = modularityOf(arrows, cluster, settings.resolution);
    const warnings = Number.isNaN(modularity) ? [warning("no-edges", say`${option("g")} ${NO_WEIGHT}`)] : [];
    return { kind: "leiden", cluster, size, modularity, resolution: settings.resolution, ...diagnosed(warnings) };
  });
  return runSteps(steps, settings.onProgress);
}

/** Modularity does not depend on the unit of the weights, and in this one they fit the search's float32. */
function withLargestWeightOne(adjacency: SparseMatrix): SparseMatrix {
  const { values } = adjacency;
  let largest = Number.MIN_VALUE;
  for (let at = 0; at < values.length; at++) if (values[at] > largest) largest = values[at];
  return largest === 1 ? adjacency : { ...adjacency, values: values.map((weight) => weight / largest) };
}

/**
 * The share of a graph's weight that lies within communities, less the share that chance would put there, like igraph's
 * `modularity`. It refuses a negative weight, and a graph without edges.
 *
 * @param membership A label of any type for each vertex, with none missing.
 *
 * @example
 * modularity(graph({ from: ["a", "b", "c"], to: ["b", "c", "d"] }), ["left", "left", "right", "right"])
 */
export function modularity(g: Graph, membership: Labels, options?: ModularityOptions): number {
  const { resolution } = readOptions("modularity", options, MODULARITY_OPTIONS);
  const { names, adjacency } = readWeightedGraph("modularity", g);
  const labels = readFactor("modularity", "membership", membership).codes.slice();
  requireSameLength("modularity", { "g.names": names, membership: labels });
  if (labels.includes(-1)) {
    const problem = say`${option("membership")}[${{ index: labels.indexOf(-1) }}] is missing.`;
    throw new EigengeneError("non-finite", "modularity", problem, ["give every vertex a community"]);
  }
  numberByAppearance(labels);
  const quality = modularityOf(adjacency, labels, resolution);
  if (!Number.isNaN(quality)) return quality;
  throw new EigengeneError("degenerate-data", "modularity", say`${option("g")} ${NO_WEIGHT}`, ["add edges"]);
}
