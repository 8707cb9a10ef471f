import * as kernels from "#generated/kernels";
import { LinkageCode } from "#generated/kernels";
import {
  EigengeneError,
  is,
  option,
  type ProgressListener,
  readOptions,
  type Rules,
  runSteps,
  say,
  type Steps,
} from "../../../core/index.js";
import { type Scope, withScopeSteps } from "../../../engine/index.js";
import { requireNoOverflow } from "../../../linalg/index.js";
import { findUnsquarable, FLOAT64_COMFORT, multiplyInPlace, safeScale } from "../../distance/scale.js";
import { copyLabels, type Distances, type DistancesLike, readFiniteDistances } from "../../distance/triangle.js";
import { Forest, layOut, type Tree } from "./tree.js";

const LINKAGE_CODES = {
  single: LinkageCode.Single,
  complete: LinkageCode.Complete,
  average: LinkageCode.Average,
  mcquitty: LinkageCode.Mcquitty,
  "ward.D": LinkageCode.Ward,
  "ward.D2": LinkageCode.WardSquared,
  centroid: LinkageCode.Centroid,
  median: LinkageCode.Median,
};

export type Linkage = keyof typeof LINKAGE_CODES;

export const LINKAGES = Object.keys(LINKAGE_CODES) as Linkage[];

export interface HclustOptions {
  /**
   * How far apart two clusters are. By default `"complete"`, as their farthest rows, which gives compact clusters.
   * `"single"`, as their nearest, follows chains. `"average"` and `"mcquitty"` lie between. `"ward.D2"` adds least to
   * the sums of squares, which favours equal sizes. As in R, `"ward.D"`, `"centroid"` and `"median"` are meant for
   * squared distances, and the heights of the last two can fall.
   */
  method?: Linkage;
  onProgress?: ProgressListener;
}

export interface HclustResult extends Tree {
  kind: "hclust";
  method: Linkage;
}

const HCLUST_OPTIONS = {
  method: is.oneOf(...LINKAGES).or("complete"),
  onProgress: is.progress(),
} satisfies Rules<HclustOptions>;

const MERGES_BETWEEN_YIELDS = 64;

/** Few enough that the pages which a task reads are still mapped when it writes to them. */
const UPDATES_PER_TASK = 256;

/** Updating a distance misses the cache, which costs as much as this many operations. */
const WORK_PER_UPDATE = 100;

/** The bytes that the kernel keeps for each row, beside the distances. */
const BYTES_PER_ROW = 46;

/**
 * Joins the two closest clusters until one is left, like R's `hclust`. It needs two rows or more, and refuses a
 * distance that is missing or infinite, and heights that overflow.
 *
 * It copies the distances. Its time grows with the square of the rows, or at worst their cube for `"centroid"` and
 * `"median"`.
 *
 * @example
 * hclust(dist([[0], [9], [1]]), { method: "average" }).merge // [0, 2], [1, 3]
 */
export function hclust(d: DistancesLike, options?: HclustOptions): HclustResult {
  const { method, onProgress } = readOptions("hclust", options, HCLUST_OPTIONS);
  const distances = readFiniteDistances("hclust", d, 2);
  const steps = withScopeSteps("hclust", (scope) => agglomerate(scope, distances, method));
  const { merge, height } = runSteps(steps, onProgress);
  requireNoOverflow("hclust", height);
  return { kind: "hclust", merge, height, order: layOut(merge).order, ...copyLabels(distances.labels), method };
}

function requireSquarable(values: Float64Array, scale: number): void {
  const small = findUnsquarable(values, scale);
  if (small === undefined) return;
  const largest = values.reduce((most, value) => Math.max(most, value));
  const problem = `"ward.D2" squares the distances, and beside ${largest} the squares of those such as ${small} are lost.`;
  const remedies = ["drop the remote rows", say`use another ${option("method")}`];
  throw new EigengeneError("degenerate-data", "hclust", problem, remedies);
}

function* agglomerate(
  scope: Scope,
  { size, values }: Distances,
  method: Linkage,
): Steps<Pick<Tree, "merge" | "height">> {
  scope.require(values.byteLength + BYTES_PER_ROW * size);
  const job = {
    size,
    linkage: LINKAGE_CODES[method],
    distances: scope.upload(Float64Array, values),
    living: scope.allocate(Int32Array, size),
    members: scope.allocate(Float64Array, size),
    nearest: scope.allocate(Int32Array, size),
    gaps: scope.allocate(Float64Array, size),
    tied: scope.allocate(Uint8Array, size),
    chain: scope.allocate(Int32Array, size),
    chained: scope.allocate(Uint8Array, size),
    pairs: scope.allocate(Int32Array, 2 * size),
    heights: scope.allocate(Float64Array, size - 1),
    tally: scope.allocate(Int32Array, 2),
    step: 0,
  };
  const scale = safeScale(values, FLOAT64_COMFORT);
  if (method === "ward.D2") requireSquarable(values, scale);
  multiplyInPlace(job.distances.view, scale);
  scope.parallel(kernels.plantForest, job, { items: size, grain: 64, work: values.length });

  const total = size - 1;
  // The merges up to here were made closest first. Any later ones have to be sorted.
  let ordered = 0;
  for (; job.step < total; job.step++) {
    if (job.step % MERGES_BETWEEN_YIELDS === 0) yield { step: "hclust", done: job.step, total };
    ordered += scope.call(kernels.chooseMerge, job);
    const living = total - job.step;
    scope.parallel(kernels.linkMerged, job, {
      items: living,
      grain: UPDATES_PER_TASK,
      work: living * WORK_PER_UPDATE,
      scratchBytes: 16 * UPDATES_PER_TASK,
    });
  }
  yield { step: "hclust", done: total, total };

  const pairs = job.pairs.view;
  const heights = job.heights.view;
  const sequence = Array.from(heights.keys());
  const sorted = [...sequence.slice(0, ordered), ...sequence.slice(ordered).sort((a, b) => heights[a] - heights[b])];
  const forest = new Forest(size);
  return {
    merge: sorted.map((step) => forest.join(pairs[2 * step], pairs[2 * step + 1])),
    height: Float64Array.from(
      sorted,
      (step) => (method === "ward.D2" ? Math.sqrt(heights[step]) : heights[step]) / scale,
    ),
  };
}
