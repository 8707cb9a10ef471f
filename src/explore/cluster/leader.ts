// Hartigan (1975), "Clustering Algorithms", chapter 3, with the running mean of a cluster as its leader.
import * as kernels from "#generated/kernels";
import {
  is,
  type Matrix,
  type MatrixLike,
  type ProgressListener,
  readFiniteMatrix,
  readOptions,
  type Rules,
  runSteps,
  type Steps,
  withNames,
} from "../../core/index.js";
import { allocateDense, type Scope, uploadDense, withScopeSteps } from "../../engine/index.js";
import { FLOAT64_COMFORT, requireComparable, multiplyInPlace, safeScale } from "../distance/scale.js";

export interface LeaderClusterOptions {
  /**
   * The largest Euclidean distance from a centre at which a row joins it. It has no default. A larger one gives fewer
   * clusters.
   */
  threshold: number;
  onProgress?: ProgressListener;
}

export interface LeaderClusterResult {
  kind: "leaderCluster";
  /** Each row's cluster, numbered from 0 by first appearance. */
  cluster: Int32Array;
  /** Clusters × columns. */
  centers: Matrix;
  /** How many rows each cluster has. */
  size: Int32Array;
}

const LEADER_OPTIONS = {
  threshold: is.number({ min: 0 }),
  onProgress: is.progress(),
} satisfies Rules<LeaderClusterOptions>;

const ROWS_PER_CALL = 256;

/**
 * Clusters in one pass: each row joins the nearest centre within `threshold`, which then moves to its new mean, or else
 * starts a cluster. The result depends on the order of the rows. It refuses a value that is missing or infinite.
 *
 * @example
 * leaderCluster([[400], [440], [700], [460]], { threshold: 50 }).cluster // 0, 0, 1, 0
 */
export function leaderCluster(x: MatrixLike, options: LeaderClusterOptions): LeaderClusterResult {
  const { threshold, onProgress } = readOptions("leaderCluster", options, LEADER_OPTIONS);
  const data = readFiniteMatrix("leaderCluster", "x", x);
  return runSteps(
    withScopeSteps("leaderCluster", (scope) => follow(scope, data, threshold)),
    onProgress,
  );
}

function* follow(scope: Scope, data: Matrix, threshold: number): Steps<LeaderClusterResult> {
  const { rows, cols, colNames } = data;
  scope.require(16 * rows * cols + 8 * rows);
  const scale = safeScale(data.data, FLOAT64_COMFORT);
  requireComparable(scope.caller, data, scale);
  const job = {
    x: uploadDense(scope, data),
    threshold: threshold * scale,
    labels: scope.allocate(Int32Array, rows),
    centers: allocateDense(scope, rows, cols),
    sizes: scope.allocate(Int32Array, rows),
  };
  multiplyInPlace(job.x.data.view, scale);

  let clusters = 0;
  for (let start = 0; start < rows; start += ROWS_PER_CALL) {
    const end = Math.min(start + ROWS_PER_CALL, rows);
    clusters = scope.call(kernels.followLeaders, { ...job, start, end, clusters });
    yield { step: "leaderCluster", done: end, total: rows };
  }
  const centers = withNames(job.centers.block(0, 0, clusters).download(), { colNames });
  multiplyInPlace(centers.data, 1 / scale);
  return {
    kind: "leaderCluster",
    cluster: job.labels.download(),
    centers,
    size: job.sizes.part(0, clusters).download(),
  };
}
