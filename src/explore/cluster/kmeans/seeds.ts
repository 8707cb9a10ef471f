// Arthur and Vassilvitskii (2007), "k-means++: the advantages of careful seeding", in its greedy form.
import * as kernels from "#generated/kernels";
import { KMEANS_BATCH, TILE_ROWS } from "#generated/kernels";
import type { Progress, Rng, Steps } from "../../../core/index.js";
import { allocateDense } from "../../../engine/index.js";
import { type ClusteredRows, ROWS_PER_TASK } from "./points.js";

/** Candidates drawn for each seed, of which the best is kept: as many as one pass measures. With one, a start often misses a small cluster. */
export const TRIALS = TILE_ROWS;

/** An index, drawn with a chance in proportion to its weight. */
function drawIndex(weights: Float64Array, rng: Rng): number {
  let remaining = rng.uniform() * weights.reduce((sum, weight) => sum + weight, 0);
  let index = 0;
  while (index < weights.length - 1 && remaining >= weights[index]) remaining -= weights[index++];
  return index;
}

/** Chooses `k` rows that lie far apart, and returns their values. */
export function chooseSeeds(points: ClusteredRows, k: number, rng: Rng, progress: Progress): Steps<Float64Array> {
  const { x, tasks, rounding } = points;
  const scratchBytes = 8 * (TRIALS + KMEANS_BATCH) + 4 * TRIALS * rounding.depth + points.batchBytes(TRIALS);
  return points.scope.nestedSteps(function* (scope) {
    const trials = allocateDense(scope, TRIALS, x.rows);
    const totals = allocateDense(scope, TRIALS, tasks);
    const candidates = scope.allocate(Int32Array, TRIALS);
    const totalsOf = (trial: number): Float64Array => totals.data.part(trial * tasks, (trial + 1) * tasks).view;
    const seeds: number[] = [];
    let best = 0;
    trials.data.view.fill(Infinity, 0, x.rows);

    while (seeds.length < k) {
      const nearest = trials.data.part(best * x.rows, (best + 1) * x.rows);
      const drawRow = (): number => {
        const start = drawIndex(totalsOf(best), rng) * ROWS_PER_TASK;
        return start + drawIndex(nearest.view.subarray(start, start + ROWS_PER_TASK), rng);
      };
      const drawn = seeds.length > 0 ? Array.from({ length: TRIALS }, drawRow) : [Math.floor(rng.uniform() * x.rows)];
      candidates.view.set(drawn);
      const job = { ...rounding, candidates, nearest, trials: trials.block(0, 0, drawn.length), totals };
      scope.parallel(kernels.trySeeds, job, points.plan(drawn.length, scratchBytes));

      const sums = drawn.map((_, trial) => totalsOf(trial).reduce((sum, total) => sum + total, 0));
      best = sums.indexOf(Math.min(...sums));
      seeds.push(drawn[best]);
      yield progress;
    }
    return points.pick(seeds).data;
  });
}
