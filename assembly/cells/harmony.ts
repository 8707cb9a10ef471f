// The soft clusters of an integration. A job has the cells of one sample, with a row of weights for each, of an even length.
import { expLanes } from "../support/elementary";
import { sumLanesF64 } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";

/** Items are cells. */
@unmanaged
class WeightsJob {
  weights: DenseView<f64>;
  /** Each cell's nearest cluster. */
  homes: Pointer<i32>;
  /** A row for each task, to which its cells' new weights are added. */
  sums: DenseView<f64>;
}

/** Scales a row to add up to 1, given its sum in two lanes, and adds it to `sums`. */
function settle(row: Pointer<f64>, clusters: i32, total: v128, sums: Pointer<f64>): void {
  const scale = f64x2.splat(1.0 / sumLanesF64(total));
  for (let at = 0; at < clusters; at += 2) {
    const weights = f64x2.mul(row.vector(at), scale);
    row.setVector(at, weights);
    sums.setVector(at, f64x2.add(sums.vector(at), weights));
  }
}


@unmanaged
class AssignJob extends WeightsJob {
  /** What a cosine is multiplied by, to give the logarithm of a weight. */
  sharpness: f64;
}

/** Turns each cell's cosines with the centres into weights, and finds its home. */
export function assignSoftly(job: AssignJob, task: Task): void {
  const clusters = job.weights.cols;
  const sharpness = f64x2.splat(job.sharpness);
  for (let cell = task.start; cell < task.end; cell++) {
    const row = job.weights.row(cell);
    let home = 0;
    let nearest = row[0];
    for (let at = 1; at < clusters; at++) {
      if (row[at] <= nearest) continue;
      home = at;
      nearest = row[at];
    }
    job.homes[cell] = home;

    let total = f64x2.splat(0);
    for (let at = 0; at < clusters; at += 2) {
      const weights = expLanes(f64x2.mul(sharpness, f64x2.sub(row.vector(at), f64x2.splat(nearest))));
      row.setVector(at, weights);
      total = f64x2.add(total, weights);
    }
    settle(row, clusters, total, job.sums.row(task.index));
  }
}


@unmanaged
class ReweighJob extends WeightsJob {
  /** For each home, what the weight of each cluster is multiplied by. All are above 0. */
  factors: DenseView<f64>;
}

export function reweigh(job: ReweighJob, task: Task): void {
  const clusters = job.weights.cols;
  for (let cell = task.start; cell < task.end; cell++) {
    const row = job.weights.row(cell);
    const factors = job.factors.row(job.homes[cell]);
    let total = f64x2.splat(0);
    for (let at = 0; at < clusters; at += 2) {
      const weights = f64x2.mul(row.vector(at), factors.vector(at));
      row.setVector(at, weights);
      total = f64x2.add(total, weights);
    }
    settle(row, clusters, total, job.sums.row(task.index));
  }
}

/** Items are rows. */
@unmanaged
class DirectionsJob {
  points: DenseView<f64>;
}

/** Scales each row to length 1, unless it has none. */
export function toDirections(job: DirectionsJob, task: Task): void {
  const cols = job.points.cols;
  for (let point = task.start; point < task.end; point++) {
    const row = job.points.row(point);
    let square = 0.0;
    for (let col = 0; col < cols; col++) square += row[col] * row[col];
    const scale = square > 0.0 ? 1.0 / sqrt(square) : 0.0;
    for (let col = 0; col < cols; col++) row[col] *= scale;
  }
}
