// The two ways to cluster cells. Both number the clusters from the largest down.
import {
  countOf,
  countsOf,
  EigengeneError,
  type Factor,
  is,
  leaveOut,
  numberBySize,
  option,
  say,
  set,
  type Shape,
  type Steps,
} from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { countDistinctRows, fuzzyGraph, graphBytes, kmeansSteps } from "../../explore/index.js";
import { leidenBytes, leidenSteps } from "../../graph/index.js";
import { type Context, fit, type OptionsOf, type Outcome, type SettingsOf, step } from "../step.js";
import { BASIS, SEED } from "./shared.js";

export interface CellClusters {
  kind: "cellClusters";
  /** Each cell's cluster. They are numbered from 0, the largest first. */
  cluster: Int32Array;
  /** The number of cells in each cluster. */
  size: Int32Array;
  /** Of Leiden's clusters on the neighbour graph, at their resolution. */
  modularity?: number;
}

const USUAL = { resolution: 1, k: 10 };

const OPTIONS = {
  /** The clustering method. By default Leiden, or k-means where `k` is given. */
  clusters: {
    rule: is.oneOf("leiden", "kmeans").optional(),
    takes: "method",
    help: "the clustering method: leiden or kmeans",
    usual: "leiden, or kmeans where k is given",
  },
  /** A higher resolution makes Leiden find more and smaller clusters. By default, 1. */
  resolution: {
    rule: is.number({ min: 0 }).optional(),
    takes: "number",
    help: "Leiden's resolution; a higher one finds more clusters",
    usual: USUAL.resolution,
  },
  /** How many clusters k-means makes. By default, 10. */
  k: {
    rule: is.integer({ min: 1 }).optional(),
    takes: "number",
    help: "how many clusters k-means makes",
    usual: USUAL.k,
  },
  /** The embedding that k-means divides. By default, the principal components. Leiden's is that of the neighbours. */
  basis: BASIS,
  seed: SEED,
};

type Settings = SettingsOf<typeof OPTIONS>;

export type ClusterOptions = OptionsOf<typeof OPTIONS>;

export const CLUSTER = step({
  title: "Clustering",
  options: OPTIONS,
  needs: (settings, caller, { usualBasis }) =>
    methodOf(caller, settings) === "leiden" ? ["neighbors"] : [{ embedding: settings.basis ?? usualBasis }],
  phases: { kmeans: [0, 1], affinities: [0, 0.1], leiden: [0.1, 1] },
  memory: (shape, settings) =>
    methodOf("cluster", settings) === "leiden" ? bytesForLeiden(shape, shape.neighbors) : 8 * shape.rows * shape.cols,

  *run(context, settings) {
    const method = methodOf(context.caller, settings);
    const outcome = yield* (method === "leiden" ? leiden : kmeans)(context, settings);
    const { cluster, size } = outcome.result;
    const column: Factor = { kind: "factor", levels: Array.from(size.keys(), String), codes: cluster };
    return { ...outcome, used: { ...outcome.used, clusters: method }, cellData: { [method]: column } };
  },
  fields: (clusters) => ({ clusters }),
});

/** `k` alone asks for k-means, since only that can be told how many clusters to make. */
function methodOf(caller: string, { clusters, k, resolution }: Settings): "leiden" | "kmeans" {
  const method = clusters ?? (k === undefined ? "leiden" : "kmeans");
  if (method === "leiden" && k !== undefined) {
    const problem = say`${option("k")} is ${{ k }}, but Leiden finds the number of clusters itself.`;
    throw new EigengeneError("invalid-option", caller, problem, [
      say`${set("resolution")} instead`,
      set("clusters", "kmeans"),
    ]);
  }
  if (method === "kmeans" && resolution !== undefined) {
    const problem = say`${option("resolution")} is ${{ resolution }}, but k-means has no use for it.`;
    const remedies = [leaveOut("resolution"), say`${leaveOut(clusters ? "clusters" : "k")} for Leiden`];
    throw new EigengeneError("invalid-option", caller, problem, remedies);
  }
  return method;
}

function bytesForLeiden(points: Shape, k: number): number {
  return graphBytes(points.rows, k) + leidenBytes(points.rows, points.rows * (2 * k + 3));
}

/** The communities of scanpy's neighbour graph. */
function leiden(
  context: Context,
  { resolution = USUAL.resolution, basis, seed }: Settings,
): Steps<Outcome<Settings, CellClusters>> {
  const graph = context.graph("neighbors");
  const { points, k, lists } = graph;
  if (basis !== undefined && basis !== graph.basis) {
    const problem = say`Leiden works on the neighbours, which were not found in ${{ basis }}.`;
    throw new EigengeneError("invalid-option", context.caller, problem, [
      say`give ${option("basis")} to neighbors first`,
    ]);
  }
  return withScopeSteps(context.caller, function* (scope) {
    scope.require(bytesForLeiden(points, k));
    const weights = yield* fuzzyGraph(scope, points, k, lists);
    const { cluster, modularity } = yield* leidenSteps(scope, weights, { resolution, seed });
    return { result: { ...toClusters(cluster), modularity }, used: { resolution } };
  });
}

function* kmeans(context: Context, { k: given, basis, seed }: Settings): Steps<Outcome<Settings, CellClusters>> {
  const points = context.embedding(context.basis(basis));
  const most = countDistinctRows(points, given ?? USUAL.k);
  const reason = `the data has only ${countOf(most, "distinct cell")}`;
  const { used, diagnostics } = fit(context.caller, "k", { given, usual: USUAL.k, most }, reason);
  const found = yield* kmeansSteps(points, used.k, { seed });
  return { result: toClusters(numberBySize(found.cluster)), used, diagnostics: [...diagnostics, ...found.diagnostics] };
}

function toClusters(cluster: Int32Array): CellClusters {
  const count = 1 + cluster.reduce((most, label) => Math.max(most, label), 0);
  return { kind: "cellClusters", cluster, size: countsOf(cluster, count) };
}
