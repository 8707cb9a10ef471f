import {
  countOf,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  EigengeneError,
  is,
  type Matrix,
  type MatrixLike,
  numberByAppearance,
  option,
  type ProgressListener,
  readArgument,
  readFiniteMatrix,
  readMatrixLike,
  readOptions,
  requireEntries,
  type Rules,
  runSteps,
  say,
  type Steps,
  warning,
  withNames,
} from "../../../core/index.js";
import { withScopeSteps } from "../../../engine/index.js";
import { overflowWarning, multiplyInPlace } from "../../distance/scale.js";
import { requireDistinctRows } from "./distinct.js";
import { bestOfStarts, refineCenters, type KmeansFit, kmeansBytes } from "./fit.js";
import { Partition } from "./partition.js";
import { ClusteredRows } from "./points.js";

export interface KmeansOptions {
  /**
   * How many sets of k-means++ seeds to try, where no centres are given. By default 10. More take longer, and miss the
   * best clusters less often. They are compared once nearly settled, and only the best runs to its end.
   */
  nstart?: number;
  /**
   * The most Lloyd steps, and then the most rounds of Hartigan's moves. By default 10,000. Fewer may stop before the
   * optimum.
   */
  iterMax?: number;
  /**
   * By default `"Hartigan-Wong"`, which ends where no single move lowers the sum of squares. `"lloyd"` takes R's Lloyd
   * steps, and ends once each row is at its nearest centre, which may be a worse optimum.
   */
  algorithm?: "Hartigan-Wong" | "lloyd";
  /** Decides the starts. By default 1. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface KmeansResult extends Diagnosed {
  kind: "kmeans";
  /** Each row's cluster, from 0. */
  cluster: Int32Array;
  /** Clusters × columns. */
  centers: Matrix;
  /** How many rows each cluster has. */
  size: Int32Array;
  /** Each cluster's sum of squared distances from its centre. */
  withinss: Float64Array;
  /** The sum of `withinss`. */
  totWithinss: number;
  /** `totss` less `totWithinss`. */
  betweenss: number;
  /** The sum of squared distances from the mean of all rows. */
  totss: number;
  /** Whether the last pass moved no row. */
  converged: boolean;
}

export const KMEANS_OPTIONS = {
  nstart: is.integer({ min: 1, max: 10_000 }).or(10),
  iterMax: is.integer({ min: 1 }).or(10_000),
  algorithm: is.oneOf("Hartigan-Wong", "lloyd").or("Hartigan-Wong"),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<KmeansOptions>;

/**
 * Divides the rows into clusters with the least sum of squared distances to their centres, like R's `kmeans`.
 *
 * It refuses a value that is missing or infinite, and more clusters than distinct rows. It warns if `iterMax` was too
 * few. A cluster that becomes empty restarts at the row farthest from its own centre, with a warning if the centres
 * were given.
 *
 * @param centers How many clusters, which are then numbered by first appearance. Or a row for each starting centre,
 * whose order they keep.
 *
 * @example
 * kmeans([[1, 1], [2, 1], [8, 9], [9, 9]], 2).cluster
 */
export function kmeans(x: MatrixLike, centers: number | MatrixLike, options?: KmeansOptions): KmeansResult {
  return runSteps(kmeansSteps(x, centers, options), options?.onProgress);
}

/** `kmeans`, yielding its progress instead of calling `onProgress`. */
export function* kmeansSteps(
  x: MatrixLike,
  centers: number | MatrixLike,
  options?: KmeansOptions,
): Steps<KmeansResult> {
  const search = readOptions("kmeans", options, KMEANS_OPTIONS);
  // `Points` refuses values that are not finite, on a pass that it makes anyway.
  const data = readMatrixLike("kmeans", "x", x);
  requireEntries("kmeans", "x", data);
  const start = typeof centers === "object" ? readCenters(centers, data.cols) : undefined;
  const k = start?.rows ?? readArgument("kmeans", "k", centers, is.integer({ min: 1 }));
  requireDistinctRows("kmeans", data, "k", k);

  return yield* withScopeSteps("kmeans", function* (scope) {
    scope.require(kmeansBytes(data.rows, data.cols, k));
    const points = new ClusteredRows(scope, data);
    if (!start) return report(points, data, inOrderOfAppearance(yield* bestOfStarts(points, k, search)));
    const seeds = multiplyInPlace(start.data.slice(), points.scale);
    const progress = { step: "kmeans", done: 0, total: 1 };
    const fit = yield* refineCenters(new Partition(scope, points, k), seeds, search, false, progress);
    yield { ...progress, done: 1 };
    return report(points, data, fit);
  });
}

function readCenters(centers: unknown, cols: number): Matrix {
  const start = readFiniteMatrix("kmeans", "centers", centers);
  if (start.cols === cols) return start;
  const problem = say`${option("centers")} has ${countOf(start.cols, "column")}, but ${option("x")} has ${cols}.`;
  const remedies = ["give a row for each centre", "a number of clusters"];
  throw new EigengeneError("shape-mismatch", "kmeans", problem, remedies);
}

function inOrderOfAppearance(fit: KmeansFit): KmeansFit {
  const order = numberByAppearance(fit.labels);
  const cols = fit.centers.length / order.length;
  return {
    ...fit,
    centers: fit.centers.map((_, at) => fit.centers[order[Math.floor(at / cols)] * cols + (at % cols)]),
    sizes: Int32Array.from(order, (cluster) => fit.sizes[cluster]),
    withinss: Float64Array.from(order, (cluster) => fit.withinss[cluster]),
    // Which seeds were tried is nothing that the caller need hear of.
    refilled: false,
  };
}

function report(points: ClusteredRows, { cols, colNames }: Matrix, fit: KmeansFit): KmeansResult {
  const totss = points.totalSumOfSquares;
  const converged = fit.status === "converged";
  const warnings: Diagnostic[] = [];
  if (!converged) {
    const problem = "The clusters were still changing at the last step.";
    warnings.push(warning("not-converged", problem, say`raise ${option("iterMax")}`));
  }
  if (fit.refilled) {
    const problem = "A cluster became empty, and was restarted at the row farthest from its own centre.";
    warnings.push(warning("empty-cluster", problem));
  }
  if (points.unscaleSquare(totss) === Infinity) warnings.push(overflowWarning("sums of squares"));
  return {
    kind: "kmeans",
    cluster: fit.labels,
    centers: withNames(
      { rows: fit.sizes.length, cols, data: multiplyInPlace(fit.centers, 1 / points.scale) },
      { colNames },
    ),
    size: fit.sizes,
    withinss: fit.withinss.map((square) => points.unscaleSquare(square)),
    totWithinss: points.unscaleSquare(fit.totWithinss),
    betweenss: points.unscaleSquare(Math.max(totss - fit.totWithinss, 0)),
    totss: points.unscaleSquare(totss),
    converged,
    ...diagnosed(warnings),
  };
}
