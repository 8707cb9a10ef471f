import { createRng, type Progress, type Steps } from "../../../core/index.js";
import { Partition } from "./partition.js";
import { ClusteredRows } from "./points.js";
import { chooseSeeds, TRIALS } from "./seeds.js";

export interface KmeansSettings {
  algorithm: "Hartigan-Wong" | "lloyd";
  iterMax: number;
  nstart: number;
  seed: number;
}

/** Where one start has led, in the units of its `Points`. */
export interface KmeansFit {
  labels: Int32Array;
  centers: Float64Array;
  sizes: Int32Array;
  withinss: Float64Array;
  totWithinss: number;
  /** A fit is "paused" when few rows still moved, and it was stopped to be compared with others. */
  status: "converged" | "paused" | "exhausted";
  refilled: boolean;
}

/**
 * Once a pass moves no more than this share of the rows, the sum of squares is all but final, though on large data
 * hundreds of passes may remain. Only the best of several starts is worth those.
 */
const NEARLY_SETTLED = 1 / 1000;

/** The engine memory that a search needs. */
export function kmeansBytes(rows: number, cols: number, k: number): number {
  return ClusteredRows.bytesFor(rows, cols) + Partition.bytesFor(rows, cols, k) + 8 * TRIALS * rows;
}

/** Runs passes until one moves at most `enough` rows, or `iterMax` have run. Returns how many the last one moved. */
function* settle(
  partition: Partition,
  rule: "lloyd" | "hartigan",
  iterMax: number,
  enough: number,
  progress: Progress,
): Steps<number> {
  let moves = Infinity;
  for (let pass = 0; pass < iterMax && moves > enough; pass++) {
    moves = partition.pass(rule);
    partition.refill();
    yield progress;
  }
  return moves;
}

/** Improves on `centers`. With `pause`, it stops when the rows have nearly settled. */
export function* refineCenters(
  partition: Partition,
  centers: Float64Array,
  search: KmeansSettings,
  pause: boolean,
  progress: Progress,
): Steps<KmeansFit> {
  const { algorithm, iterMax } = search;
  const few = Math.floor(partition.labels.length * NEARLY_SETTLED);
  const enough = pause ? few : 0;
  partition.restart(centers);
  let moves = yield* settle(partition, "lloyd", iterMax, algorithm === "lloyd" ? enough : few, progress);
  if (algorithm !== "lloyd") moves = yield* settle(partition, "hartigan", iterMax, enough, progress);

  const labels = partition.labels.download();
  const squares = partition.residuals();
  const withinss = new Float64Array(partition.centers.rows);
  for (let row = 0; row < labels.length; row++) withinss[labels[row]] += squares[row];
  const unfinished = moves <= enough ? "paused" : "exhausted";
  return {
    labels,
    centers: partition.centers.data.download(),
    sizes: partition.sizes.download(),
    withinss,
    totWithinss: withinss.reduce((sum, part) => sum + part, 0),
    status: moves === 0 ? "converged" : unfinished,
    refilled: partition.refilled,
  };
}

/** The best fit from `nstart` sets of seeds. */
export function bestOfStarts(points: ClusteredRows, k: number, search: KmeansSettings): Steps<KmeansFit> {
  const { nstart } = search;
  const rng = createRng(search.seed);
  const progressAt = (done: number): Progress => ({ step: "kmeans", done, total: nstart + 1 });
  return points.scope.nestedSteps(function* (scope) {
    const partition = new Partition(scope, points, k);
    function* fitStart(start: number): Steps<KmeansFit> {
      const seeds = yield* chooseSeeds(points, k, rng, progressAt(start));
      return yield* refineCenters(partition, seeds, search, nstart > 1, progressAt(start));
    }

    let best = yield* fitStart(0);
    for (let start = 1; start < nstart; start++) {
      const fit = yield* fitStart(start);
      if (fit.totWithinss < best.totWithinss) best = fit;
    }
    if (best.status === "paused") {
      best = yield* refineCenters(partition, best.centers, search, false, progressAt(nstart));
    }
    yield progressAt(nstart + 1);
    return best;
  });
}
