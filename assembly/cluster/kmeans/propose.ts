// Finds the rows that another cluster would serve better. Most rows are settled by the bounds of Hamerly (2010),
// "Making k-means even faster", nearly all others by a screen, and only near ties need exact distances.
import { TILE_ROWS } from "../../blas/tile";
import { squaredDistance } from "../../distance/squared";
import { pairsOf, roundPoint } from "../../neighbors/panels";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { isWorthMoving, joinWeight, leaveWeight, PassJob } from "./partition";
import { Batch, BATCH, leastSquaredDistance, screen, UNDERFLOW } from "./screen";

/** Widens a bound by more than float64 rounding can have narrowed it. */
const MARGIN = 1.0 + 1e-9;

/** Readies a pass: notes how the centres and weights have changed since the last, and packs the centres. */
export function prepareCenters(job: PassJob): void {
  const partition = job.partition;
  const cols = partition.x.cols;
  let largestDrift = 0.0;
  let leastRatio = 1.0;
  for (let cluster = 0; cluster < partition.centers.rows; cluster++) {
    const center = partition.centers.row(cluster);
    const bounded = partition.boundedCenters.row(cluster);
    partition.drifts[cluster] = MARGIN * Math.sqrt(squaredDistance(center, bounded, cols));
    largestDrift = max(largestDrift, partition.drifts[cluster]);
    bounded.copyFrom(center, cols);

    const size = partition.sizes[cluster];
    const weight = job.hartigan ? joinWeight(size) : 1.0;
    leastRatio = min(leastRatio, weight / partition.joinWeights[cluster]);
    partition.joinWeights[cluster] = weight;
    partition.leaveRoots[cluster] = job.hartigan ? Math.sqrt(leaveWeight(size)) : 1.0;

    const line = cluster % TILE_ROWS;
    const packed = partition.panels.from((cluster - line) * partition.depth + line);
    const norm = squaredDistance(center, partition.origin, cols);
    roundPoint(center, partition.origin, cols, norm, partition.slack, packed, TILE_ROWS);
    // The tile wants a unit times −2.
    const sizes = packed.from(pairsOf(cols) * TILE_ROWS).cast<f32>();
    sizes[0] *= -2.0;
    partition.centerNorms[cluster] = sizes[TILE_ROWS];
    partition.centerWeights[cluster] = <f32>weight;
  }
  partition.decay[0] = Math.sqrt(leastRatio);
  partition.decay[1] = largestDrift;
}

/** Summed in the columns' order, as R does, so that rounding breaks a tie the same way. */
function orderedSquaredDistance(a: Pointer<f64>, b: Pointer<f64>, cols: i32): f64 {
  let sum = 0.0;
  for (let col = 0; col < cols; col++) sum += (a[col] - b[col]) * (a[col] - b[col]);
  return sum;
}

/**
 * The cluster in which a row of a batch costs least, the first if tied. Sets the row's bounds as if it were there.
 * A cluster that the screen puts above `limit` cannot be chosen, and is not measured.
 */
function chooseExactly(job: PassJob, batch: Batch, slot: i32, limit: f64): i32 {
  const partition = job.partition;
  const row = batch.rows[slot];
  const scores = batch.scores(partition).from(slot);
  const cols = partition.x.cols;
  const point = partition.x.row(row);
  const own = partition.labels[row];
  let cheapest = 0;
  let least = f64.MAX_VALUE;
  let second = f64.MAX_VALUE;
  let ownSquared = 0.0;
  for (let cluster = 0; cluster < partition.centers.rows; cluster++) {
    const center = partition.centers.row(cluster);
    if (job.hartigan && cluster == own) {
      ownSquared = orderedSquaredDistance(point, center, cols);
      continue;
    }
    const weight = partition.joinWeights[cluster];
    let cost = leastSquaredDistance(scores[cluster * BATCH], partition.centerNorms[cluster]) * weight;
    if (!(cost > limit)) cost = orderedSquaredDistance(point, center, cols) * weight;
    if (cost < least) cheapest = cluster;
    second = min(second, max(least, cost));
    least = min(least, cost);
  }

  partition.upper[row] = Math.sqrt(job.hartigan ? ownSquared : least) * MARGIN;
  partition.lower[row] = Math.sqrt(job.hartigan ? least : second) / MARGIN;
  if (!job.hartigan) return cheapest;
  return isWorthMoving(point, cols, ownSquared * leaveWeight(partition.sizes[own]), least) ? cheapest : own;
}

/** Decides on the first `count` rows of a batch. Lists those that would move from `end` on, and returns the new end. */
function decide(job: PassJob, batch: Batch, count: i32, end: i32): i32 {
  const partition = job.partition;
  // A cost may be too low by the slack and by as much rounding again.
  const error = (2.0 * partition.slack) / (1.0 - partition.slack);
  for (let slot = count; slot < BATCH; slot++) batch.rows[slot] = batch.rows[0];
  screen(partition, batch);

  const norms = batch.norms(partition);
  for (let slot = 0; slot < count; slot++) {
    const row = batch.rows[slot];
    const own = partition.labels[row];
    let target = batch.cheapest[slot];
    const lengths = <f64>norms[slot] + <f64>partition.centerNorms[target];
    const upper = Math.sqrt(<f64>batch.leastCosts[slot] / partition.joinWeights[target] + error * lengths + UNDERFLOW);
    const lower = Math.sqrt(<f64>batch.secondCosts[slot] - UNDERFLOW);
    partition.upper[row] = upper;
    partition.lower[row] = lower;
    // The screen knows only what it costs to join a cluster, which understates what Hartigan's rule gains by leaving.
    const comparable = !job.hartigan || target == own;
    const reach = job.hartigan ? upper * max(partition.leaveRoots[target], 1.0) : upper;
    if (!(comparable && reach < lower)) target = chooseExactly(job, batch, slot, reach * reach);
    partition.movers[end] = row;
    partition.sources[end] = own;
    partition.targets[end] = target;
    end += <i32>(target != own);
  }
  return end;
}

/** Lists the rows that would move. Items are rows. Scratch: a `Batch`. */
export function proposeMoves(job: PassJob, task: Task): void {
  const partition = job.partition;
  const labels = partition.labels;
  const uppers = partition.upper;
  const lowers = partition.lower;
  const drifts = partition.drifts;
  const leaveRoots = partition.leaveRoots;
  const shrinkage = partition.decay[0];
  const loss = partition.decay[1];
  const batch = changetype<Batch>(task.scratch);
  let waiting = 0;
  let end = task.start;
  for (let row = task.start; row < task.end; row++) {
    const own = labels[row];
    let settled = false;
    if (own >= 0) {
      const upper = uppers[row] + drifts[own];
      const lower = lowers[row] * shrinkage - loss;
      uppers[row] = upper;
      lowers[row] = lower;
      settled = upper * leaveRoots[own] < lower;
    }
    // Written either way, since a branch on `settled` could not be predicted.
    batch.rows[waiting] = row;
    waiting += <i32>!settled;
    if (waiting < BATCH) continue;
    end = decide(job, batch, BATCH, end);
    waiting = 0;
  }
  if (waiting > 0) end = decide(job, batch, waiting, end);
  partition.moverCounts[task.index] = end - task.start;
}
