// The two ways to cluster cells. Both number the clusters from the largest down.
import { countsOf, type Matrix, numberBySize, type Steps } from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { affinityGraphBytes, fuzzyGraph, kmeansSteps, type NeighborLists } from "../../explore/index.js";
import { leidenBytes, leidenSteps } from "../../graph/index.js";
import type { CellClusters } from "../types.js";

/** The communities of scanpy's neighbour graph. */
export function leidenClusters(
  caller: string,
  scores: Matrix,
  neighbors: NeighborLists,
  settings: { resolution: number; seed: number },
): Steps<CellClusters> {
  return withScopeSteps(caller, function* (scope) {
    const { rows } = scores;
    scope.require(affinityGraphBytes(scores, neighbors.k) + leidenBytes(rows, rows * (2 * neighbors.k + 3)));
    const graph = yield* fuzzyGraph(scope, scores, neighbors);
    const { cluster, modularity } = yield* leidenSteps(scope, graph, settings);
    return { ...toClusters(cluster), modularity };
  });
}

export function* kmeansClusters(
  scores: Matrix,
  k: number,
  seed: number,
): Steps<{ result: CellClusters; warnings: string[] }> {
  const { cluster, warnings } = yield* kmeansSteps(scores, k, { seed });
  return { result: toClusters(numberBySize(cluster)), warnings };
}

function toClusters(cluster: Int32Array): CellClusters {
  const count = 1 + cluster.reduce((most, label) => Math.max(most, label), 0);
  return { kind: "cellClusters", cluster, size: countsOf(cluster, count) };
}
