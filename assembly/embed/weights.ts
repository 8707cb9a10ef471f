// How strongly each point is tied to each of its neighbours: a kernel whose width is tuned point by point.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";

/** Enough to widen the bracket across the range of float64 and then to bisect it. Newton's steps need about five. */
const MOST_STEPS = 200;

/** The weights are stored in float32, and need no more than this. */
const TOLERANCE = 1e-6;

/** A weight of `exp(−30)` counts for nothing, and is still far from the slow subnormal numbers. */
const VANISHING = 30.0;

/** The most that one step changes the log of the rate by. */
const LONGEST_STEP = 8.0;

/** Items are points. Scratch: `8 * k` bytes. */
@unmanaged
class WeightsJob {
  k: i32;
  /** The perplexity for t-SNE; the sum of a point's weights for UMAP. */
  target: f64;
  /** `k` for each point. At first they are its rising squared distances, on any scale. */
  weights: Pointer<f32>;
}

/**
 * Writes `exp(−rate · gap)` for each of the rising gaps, at the rate where the weights' entropy, or else the log of their sum, is
 * `goal`. Both fall as the rate rises. Where tied gaps put the goal out of reach, it ends as near as can be.
 * Returns the sum of the weights.
 */
function calibrate(gaps: Pointer<f64>, k: i32, goal: f64, byEntropy: bool, weights: Pointer<f32>): f64 {
  let leastGap = Infinity;
  for (let rank = k - 1; rank >= 0 && gaps[rank] > 0.0; rank--) leastGap = gaps[rank];

  let low = -Infinity;
  let high = Infinity;
  let logRate = gaps[k - 1] > 0.0 ? Math.log(4.0 / gaps[k - 1]) : 0.0;
  let sum = 0.0;
  for (let step = 0; step < MOST_STEPS; step++) {
    const rate = min(Math.exp(logRate), f64.MAX_VALUE);
    let first = 0.0;
    let second = 0.0;
    sum = 0.0;
    for (let rank = 0; rank < k; rank++) {
      const exponent = min(rate * gaps[rank], VANISHING);
      const weight = <f64>Mathf.exp(-(<f32>exponent));
      weights[rank] = <f32>weight;
      sum += weight;
      first += weight * exponent;
      second += weight * exponent * exponent;
    }
    const mean = first / sum;
    const excess = Math.log(sum) + (byEntropy ? mean : 0.0) - goal;
    const slope = byEntropy ? second / sum - mean * mean : mean;
    if (abs(excess) < TOLERANCE || (excess > 0.0 && rate * leastGap > VANISHING)) break;

    if (excess > 0.0) low = logRate;
    else high = logRate;
    const next = logRate + max(-LONGEST_STEP, min(excess / max(slope, TOLERANCE), LONGEST_STEP));
    logRate = next > low && next < high ? next : (low + high) / 2.0;
  }
  return sum;
}

/** Copies a point's squared distances as shares of the last, so that their scale cannot change a digit of the weights. */
function readSquares(given: Pointer<f32>, k: i32, squares: Pointer<f64>): void {
  const farthest = <f64>max(given[k - 1], f32.MIN_VALUE);
  for (let rank = 0; rank < k; rank++) squares[rank] = <f64>given[rank] / farthest;
}

/** t-SNE's conditional probabilities: Gaussians in the distance, of the target perplexity. */
export function tsneWeights(job: WeightsJob, task: Task): void {
  const k = job.k;
  const gaps = task.scratch.cast<f64>();
  for (let point = task.start; point < task.end; point++) {
    const weights = job.weights.from(point * k);
    readSquares(weights, k, gaps);
    const nearest = gaps[0];
    for (let rank = 0; rank < k; rank++) gaps[rank] -= nearest;

    const sum = <f32>calibrate(gaps, k, Math.log(job.target), true, weights);
    for (let rank = 0; rank < k; rank++) weights[rank] /= sum;
  }
}

/** UMAP's memberships: 1 out to the nearest point that is not a duplicate, and an exponential decay beyond. */
export function umapWeights(job: WeightsJob, task: Task): void {
  const k = job.k;
  const gaps = task.scratch.cast<f64>();
  for (let point = task.start; point < task.end; point++) {
    const weights = job.weights.from(point * k);
    readSquares(weights, k, gaps);
    let nearest = 0.0;
    for (let rank = 0; rank < k; rank++) {
      const distance = sqrt(gaps[rank]);
      if (nearest == 0.0) nearest = distance;
      gaps[rank] = distance - nearest;
    }
    calibrate(gaps, k, Math.log(job.target), false, weights);
  }
}
