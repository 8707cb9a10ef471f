import * as kernels from "#generated/kernels";
import { is, readOptions, type Rules, runSteps } from "../../core/index.js";
import { allocateDense, taskCount, withScopeSteps } from "../../engine/index.js";
import { type Graph, readWeightedGraph } from "../adjacency.js";
import { PATH_OPTIONS, type PathOptions, planSearches, uploadGraph } from "./search.js";

export interface CentralityOptions extends PathOptions {
  /** Whether to take means in place of sums, so that graphs of different sizes can be compared. By default, no. */
  normalized?: boolean;
}

const CENTRALITY_OPTIONS = { normalized: is.boolean().or(false), ...PATH_OPTIONS } satisfies Rules<CentralityOptions>;

/** Betweenness is summed in so many rows, one for each task of a round, so that threads cannot change the order. */
const MOST_SLABS = 32;

/**
 * One over the sum of each vertex's distances to those that it reaches, like igraph's `closeness`. It is `NaN` for a
 * vertex that reaches no other. Weights are lengths, and must be positive. Its time grows with vertices × edges.
 *
 * @example
 * closeness(graph({ from: ["a", "b", "c"], to: ["b", "c", "d"] }), { normalized: true })
 */
export function closeness(g: Graph, options?: CentralityOptions): Float64Array {
  const { normalized, onProgress } = readOptions("closeness", options, CENTRALITY_OPTIONS);
  const network = readWeightedGraph("closeness", g, "positive");
  const plan = planSearches(network);
  const steps = withScopeSteps("closeness", function* (scope) {
    const job = uploadGraph(scope, network, plan, 8 * plan.items);
    const scores = scope.reserve(Float64Array, plan.items);
    yield* scope.parallelSteps("closeness", kernels.closenessScores, { ...job, normalized, scores }, plan);
    return scores.download();
  });
  return runSteps(steps, onProgress);
}

/**
 * For each vertex, the share of the shortest paths between two others that pass through it, summed over all such pairs,
 * like igraph's `betweenness`. Weights are lengths, and must be positive. Its time grows with vertices × edges.
 *
 * Paths whose lengths differ by less than one part in 10¹⁰ are tied, and a repeated edge makes a path of its own.
 *
 * @example
 * betweenness(graph({ from: ["a", "b", "c"], to: ["b", "c", "d"] }))
 */
export function betweenness(g: Graph, options?: CentralityOptions): Float64Array {
  const { normalized, onProgress } = readOptions("betweenness", options, CENTRALITY_OPTIONS);
  const network = readWeightedGraph("betweenness", g, "positive");
  const vertices = network.names.length;
  const plan = planSearches(network, 24 * vertices);
  const count = Math.min(taskCount(plan), MOST_SLABS);

  const steps = withScopeSteps("betweenness", function* (scope) {
    const job = uploadGraph(scope, network, plan, 8 * vertices * (count + 1));
    const slabs = scope.allocate(Float64Array, count * vertices);
    for (let firstSource = 0; firstSource < vertices; firstSource += count * plan.grain) {
      const items = Math.min(count * plan.grain, vertices - firstSource);
      const round = { ...plan, items, work: (plan.work * items) / vertices };
      for (const { done } of scope.parallelSteps("", kernels.addBetweenness, { ...job, firstSource, slabs }, round)) {
        yield { step: "betweenness", done: firstSource + Math.min(done * plan.grain, items), total: vertices };
      }
    }
    const sums = allocateDense(scope, 1, vertices);
    scope.call(kernels.sumSlabs, { slabs, count, c: sums, accumulate: false });

    // The sums are over ordered pairs, so an undirected path is in them twice.
    const orderedPairs = Math.max((vertices - 1) * (vertices - 2), 1);
    const divisor = normalized ? orderedPairs : network.directed ? 1 : 2;
    return sums.data.view.map((sum) => sum / divisor);
  });
  return runSteps(steps, onProgress);
}
