// The two ways to cluster cells. Both number the clusters from the largest down.
import { countsOf, type Matrix, numberBySize, type Shape, type Steps } from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { affinityGraphBytes, fuzzyGraph, kmeansSteps, type NeighborLists } from "../../explore/index.js";
import { leidenBytes, leidenSteps } from "../../graph/index.js";
import type { CellClusters } from "../types.js";

export function leidenClustersBytes(scores: Shape, k: number): number {
  return affinityGraphBytes(scores, k) + leidenBytes(scores.rows, scores.rows * (2 * k + 3));
}

/** The communities of scanpy's neighbour graph. */
export function leidenClusters(
  caller: string,
  scores: Matrix,
  neighbors: NeighborLists,
  settings: { resolution: number; seed: number },
): Steps<CellClusters> {
  return withScopeSteps(caller, function* (scope) {
    scope.require(leidenClustersBytes(scores, neighbors.k));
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
