// The two ways to cluster cells. Both number the clusters from the largest down.
import {
  type AsyncSteps,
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
  type Supervision,
} from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { countDistinctRows, fuzzyGraph, graphBytes, kmeansSteps } from "../../explore/index.js";
import { leidenBytes, leidenSteps } from "../../graph/index.js";
import { countOfLabels, refineClusters } from "../clusters/refine.js";
import { asPart } from "../progress.js";
import {
  type Context,
  fitToData,
  type NeighborGraph,
  type OptionsOf,
  type StepOutcome,
  type SettingsOf,
  step,
} from "../step.js";
import { variableGenesOf } from "./select-genes.js";
import { BASIS, SEED } from "./shared.js";

export interface CellClusters {
  kind: "cellClusters";
  /** Each cell's cluster. They are numbered from 0, the largest first. */
  cluster: Int32Array;
  /** The number of cells in each cluster. */
  size: Int32Array;
  /** Of Leiden's clusters on the neighbour graph, at their resolution and before any refining. */
  modularity?: number;
  /** Where they were refined: how many clusters Leiden had found. */
  unrefined?: number;
}

const USUAL = { resolution: 1, k: 10 };

/** How much higher the resolution is at which rare types are looked for. */
const FINER = 6;

const OPTIONS = {
  /**
   * Leiden finds the number of clusters itself, and of any shape. k-means, the best of 10 starts, makes exactly `k`
   * round ones. By default Leiden, or k-means where `k` is given.
   */
  clusters: {
    rule: is.oneOf("leiden", "kmeans").optional(),
    takes: "method",
    help: "the clustering method: leiden or kmeans",
    usual: "leiden, or kmeans where k is given",
  },
  /**
   * A higher resolution makes Leiden find more and smaller clusters. Giving one turns off `refine`, and is an error
   * with k-means. By default, 1.
   */
  resolution: {
    rule: is.number({ min: 0 }).optional(),
    takes: "number",
    help: "Leiden's resolution; a higher one finds more clusters",
    usual: USUAL.resolution,
  },
  /**
   * Whether to undo Leiden's splits that noise or a gradient could give, and split off rare types. States with no gap
   * between them then share a cluster. By default it does, unless `resolution` is given.
   */
  refine: {
    rule: is.boolean().optional(),
    takes: "switch",
    help: "keep only the splits that the counts support, and split off rare types",
    usual: "unless a resolution is given",
  },
  /** How many clusters k-means makes. It is an error with Leiden. By default, 10. */
  k: {
    rule: is.integer({ min: 1 }).optional(),
    takes: "number",
    help: "how many clusters k-means makes",
    usual: USUAL.k,
  },
  /** The embedding that k-means divides, as in `neighbors`. Leiden works in that of the neighbours. */
  basis: BASIS,
  /**
   * Another seed gives slightly different clusters. The same one gives the same bits, on any number of threads. By
   * default, 1.
   */
  seed: SEED,
};

type Settings = SettingsOf<typeof OPTIONS>;

export interface ClusterOptions extends OptionsOf<typeof OPTIONS>, Supervision {}

export const CLUSTER = step({
  title: "Clustering",
  options: OPTIONS,
  needs(settings, caller, { usualBasis }) {
    if (methodOf(caller, settings) === "kmeans") return [{ embedding: settings.basis ?? usualBasis }];
    return isRefined(settings) ? ["selectGenes", "neighbors"] : ["neighbors"];
  },
  phases: { kmeans: [0, 1], leiden: [0, 1], tally: [0.67, 0.95], join: [0.95, 1] },
  memory: (shape, settings) =>
    methodOf("cluster", settings) === "leiden" ? bytesForLeiden(shape, shape.neighbors) : 8 * shape.rows * shape.cols,

  async *run(context, settings) {
    const method = methodOf(context.caller, settings);
    const outcome = yield* (method === "leiden" ? leidenClusters : kmeansClusters)(context, settings);
    const column = clusterFactor(outcome.result);
    return { ...outcome, used: { ...outcome.used, clusters: method }, cellData: { [method]: column } };
  },
  largestFor: (cells) => ({ k: cells }),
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

/** A given resolution asks for Leiden's clusters as they are. */
function isRefined({ refine, resolution }: Settings): boolean {
  return refine ?? resolution === undefined;
}

interface Communities {
  cluster: Int32Array;
  modularity: number;
}

export function communitiesOf(
  caller: string,
  { points, k, lists }: Omit<NeighborGraph, "basis">,
  options: { resolution: number; seed: number },
): Steps<Communities> {
  return withScopeSteps(caller, function* (scope) {
    scope.require(bytesForLeiden(points, k));
    return yield* leidenSteps(scope, yield* fuzzyGraph(scope, points, k, lists), options);
  });
}

/** The communities of scanpy's neighbour graph. */
async function* leidenClusters(context: Context, settings: Settings): AsyncSteps<StepOutcome<Settings, CellClusters>> {
  const { resolution = USUAL.resolution, basis, seed } = settings;
  const graph = context.graph("neighbors");
  const { points } = graph;
  if (basis !== undefined && basis !== graph.basis) {
    const problem = say`Leiden works on the neighbours, which were not found in ${{ basis }}.`;
    throw new EigengeneError("invalid-option", context.caller, problem, [
      say`give ${option("basis")} to neighbors first`,
    ]);
  }
  const communities = (resolution: number): Steps<Communities> =>
    communitiesOf(context.caller, graph, { resolution, seed });
  const refine = isRefined(settings);
  const { cluster, modularity } = yield* asPart(communities(resolution), "leiden", 0, 1, refine ? 3 : 1);
  if (!refine) return { result: { ...toClusters(cluster), modularity }, used: { resolution, refine } };

  const fine = yield* asPart(communities(FINER * resolution), "leiden", 1, 1, 3);
  const genes = variableGenesOf(context);
  const refined = yield* refineClusters(context, points, { coarse: cluster, fine: fine.cluster }, genes);
  const result = { ...toClusters(refined), modularity, unrefined: countOfLabels(cluster) };
  return { result, used: { resolution, refine } };
}

function* kmeansClusters(
  context: Context,
  { k: given, basis, seed }: Settings,
): Steps<StepOutcome<Settings, CellClusters>> {
  const points = context.embedding(context.basis(basis));
  const most = countDistinctRows(points, given ?? USUAL.k);
  const reason = `the data has only ${countOf(most, "distinct cell")}`;
  const { used, diagnostics } = fitToData(context.caller, "k", { given, usual: USUAL.k, most }, reason);
  const found = yield* kmeansSteps(points, used.k, { seed });
  return { result: toClusters(numberBySize(found.cluster)), used, diagnostics: [...diagnostics, ...found.diagnostics] };
}

export function clusterFactor({ cluster, size }: CellClusters): Factor {
  return { kind: "factor", levels: Array.from(size.keys(), String), codes: cluster };
}

export function toClusters(cluster: Int32Array): CellClusters {
  return { kind: "cellClusters", cluster, size: countsOf(cluster, countOfLabels(cluster)) };
}
