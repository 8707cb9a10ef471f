// Kaufman and Rousseeuw (1990), "Finding Groups in Data", chapter 2. All swaps are priced in one pass, as in Schubert
// and Rousseeuw (2021), "Fast and eager k-medoids clustering"; the best is taken, as in the original.
import {
  countsOf,
  diagnosed,
  type Diagnosed,
  is,
  type MatrixLike,
  numberByAppearance,
  type ProgressListener,
  readArgument,
  readFiniteMatrix,
  readOptions,
  type Rules,
  runSteps,
  say,
  type Steps,
  warning,
  zeros,
} from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import { unitOf } from "../../linalg/index.js";
import { measurePairs } from "../distance/pairs.js";
import { summable } from "../distance/scale.js";
import {
  distanceBetween,
  type Distances,
  type DistancesLike,
  isDistances,
  readFiniteDistances,
} from "../distance/triangle.js";

export interface PamOptions {
  onProgress?: ProgressListener;
}

export interface PamResult extends Diagnosed {
  kind: "pam";
  /** Each row's cluster, numbered from 0 by first appearance. */
  cluster: Int32Array;
  /** The row that stands for each cluster. */
  medoids: Int32Array;
  /** How many rows each cluster has. */
  size: Int32Array;
  /** The mean distance from a row to its medoid. */
  objective: number;
}

const PAM_OPTIONS = { onProgress: is.progress() } satisfies Rules<PamOptions>;

/** Real data need about one swap for each medoid. */
const MOST_SWAPS_PER_MEDOID = 100;

/** A swap must gain this share of the objective, which is more than rounding can feign. */
const LEAST_GAIN = 1e-12;

/** Each row's nearest medoid, as a place in the list of them, and its distances to that and to the next nearest. */
interface Assignment {
  nearest: Int32Array;
  first: Float64Array;
  second: Float64Array;
}

/**
 * Chooses `k` rows, the medoids, with the least mean distance from each row to the nearest of them, like `pam` in R's
 * cluster package. Outliers pull them less than the centres of `kmeans`, but each medoid and each swap takes a pass
 * over all pairs of rows. It refuses what is missing or infinite.
 *
 * @param x Rows of data, which are compared by Euclidean distance, or the result of `dist`.
 *
 * @example
 * pam([[1], [2], [3], [8], [9], [10]], 2).medoids // 1, 4
 */
export function pam(x: MatrixLike | DistancesLike, k: number, options?: PamOptions): PamResult {
  const { onProgress } = readOptions("pam", options, PAM_OPTIONS);
  const checkK = (rows: number): number => readArgument("pam", "k", k, is.integer({ min: 1, max: rows }));
  const measure = (): Distances => {
    const data = readFiniteMatrix("pam", "x", x);
    checkK(data.rows);
    return runSteps(measurePairs("pam", data, "euclidean"), onProgress);
  };
  const distances = summable(readFiniteDistances("pam", isDistances(x) ? x : measure()));
  checkK(distances.size);
  const fit = runSteps(searchMedoids(distances, k), onProgress);
  return { ...fit, objective: fit.objective / distances.scale };
}

function* searchMedoids(distances: Distances, k: number): Steps<PamResult> {
  const medoids = yield* build(distances, k);
  const losses = zeros("pam", distances.size, k).data;
  let swaps = 0;
  for (; swaps < MOST_SWAPS_PER_MEDOID * k && swapBest(distances, medoids, losses); swaps++) {
    yield { step: "swap", done: swaps + 1, total: Math.max(swaps + 2, k) };
  }

  const { nearest: cluster, first } = assign(distances, medoids);
  const places = numberByAppearance(cluster);
  const size = countsOf(cluster, k);
  const warnings =
    swaps < MOST_SWAPS_PER_MEDOID * k
      ? []
      : [warning("not-converged", say`The medoids were still improving after ${{ swaps }} swaps.`)];
  return {
    kind: "pam",
    cluster,
    medoids: Int32Array.from(places, (place) => medoids[place]),
    size,
    objective: meanOf(first),
    ...diagnosed(warnings),
  };
}

/** Adds, one at a time, the medoid that helps most. Returns them in rising order. */
function* build(distances: Distances, k: number): Steps<Int32Array> {
  const { size, values } = distances;
  const medoids = new Int32Array(k);
  // To begin with, each row is farther from a medoid than it can be from any row.
  const first = new Float64Array(size).fill(2 * unitOf(values));
  for (let count = 0; count < k; count++) {
    const gains = gainsOfAdding(distances, first);
    for (const medoid of medoids.subarray(0, count)) gains[medoid] = -Infinity;
    medoids[count] = gains.reduce((best, gain, row) => (gain >= gains[best] ? row : best), 0);
    for (let row = 0; row < size; row++) {
      first[row] = Math.min(first[row], distanceBetween(distances, row, medoids[count]));
    }
    yield { step: "build", done: count + 1, total: k };
  }
  return medoids.sort();
}

/** How much each row, as one more medoid, would lower the sum of the distances in `first`. */
function gainsOfAdding({ size, values }: Distances, first: Float64Array): Float64Array {
  const gains = new Float64Array(size);
  for (let row = 0, at = 0; row < size; row++) {
    const own = first[row];
    let gain = gains[row] + own;
    for (let other = row + 1; other < size; other++) {
      const distance = values[at++];
      gain += positivePart(first[other] - distance);
      gains[other] += positivePart(own - distance);
    }
    gains[row] = gain;
  }
  return gains;
}

/** Without a branch, which the processor could not predict. */
function positivePart(value: number): number {
  return 0.5 * (value + Math.abs(value));
}

function assign(distances: Distances, medoids: Int32Array): Assignment {
  const nearest = new Int32Array(distances.size);
  const first = new Float64Array(distances.size).fill(Infinity);
  const second = first.slice();
  for (const [place, medoid] of medoids.entries()) {
    for (let row = 0; row < distances.size; row++) {
      const distance = distanceBetween(distances, row, medoid);
      // A medoid belongs to its own cluster even where another is its duplicate.
      if (distance < first[row] || row === medoid) nearest[row] = place;
      second[row] = Math.min(second[row], Math.max(first[row], distance));
      first[row] = Math.min(first[row], distance);
    }
  }
  return { nearest, first, second };
}

/** Makes the swap that helps most, if any does. `losses` is room for a number for each row and medoid. */
function swapBest(distances: Distances, medoids: Int32Array, losses: Float64Array): boolean {
  const { size } = distances;
  const assignment = assign(distances, medoids);
  const gains = gainsOfAdding(distances, assignment.first);
  priceRemovals(distances, assignment, losses.fill(0));

  const margin = LEAST_GAIN * size * Math.abs(meanOf(assignment.first));
  let best = { row: -1, place: 0, gain: 0 };
  for (let row = 0; row < size; row++) {
    if (medoids.includes(row)) continue;
    for (let place = 0; place < medoids.length; place++) {
      const gain = gains[row] - losses[place * size + row];
      if (gain > best.gain + margin) best = { row, place, gain };
    }
  }
  if (best.row < 0) return false;
  medoids[best.place] = best.row;
  medoids.sort();
  return true;
}

/** For each medoid and each row: what the medoid's cluster loses by its removal, once that row has been added. */
function priceRemovals(
  { size, values }: Distances,
  { nearest, first, second }: Assignment,
  losses: Float64Array,
): void {
  const loss = (row: number, distance: number): number => positivePart(Math.min(distance, second[row]) - first[row]);
  for (let row = 0, at = 0; row < size; row++) {
    const own = nearest[row] * size;
    for (let other = row + 1; other < size; other++) {
      const distance = values[at++];
      losses[own + other] += loss(row, distance);
      losses[nearest[other] * size + row] += loss(other, distance);
    }
  }
}
