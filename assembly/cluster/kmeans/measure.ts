// Passes that measure the rows and change no cluster. Items are rows, which are contiguous.
import { addMultiple } from "../../blas/rows";
import { squaredDistance } from "../../distance/squared";
import { roundPoint } from "../../neighbors/panels";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { DenseView } from "../../support/views";
import { RoundedRows } from "./partition";

/** Each task adds its share of the column means to its own row of `shares`, and notes its largest magnitude. */
@unmanaged
class MeanSharesJob {
  x: DenseView<f64>;
  shares: DenseView<f64>;
  magnitudes: Pointer<f64>;
}

export function shareMeans(job: MeanSharesJob, task: Task): void {
  const x = job.x;
  const shares = job.shares.row(task.index);
  for (let row = task.start; row < task.end; row++) addMultiple(shares, 1.0 / x.rows, x.row(row), x.cols);

  const values = x.row(task.start);
  const count = (task.end - task.start) * x.cols;
  let largest = f64x2.abs(values.splat(count - 1));
  for (let at = 0; at + 2 <= count; at += 2) largest = f64x2.pmax(largest, f64x2.abs(values.vector(at)));
  job.magnitudes[task.index] = max(f64x2.extract_lane(largest, 0), f64x2.extract_lane(largest, 1));
}

/** Rounds the rows for the screen, and measures their squared distances from the origin. */
@unmanaged
class RoundJob extends RoundedRows {
  squares: Pointer<f64>;
}

export function roundRows(job: RoundJob, task: Task): void {
  const x = job.x;
  for (let row = task.start; row < task.end; row++) {
    job.squares[row] = squaredDistance(x.row(row), job.origin, x.cols);
    roundPoint(x.row(row), job.origin, x.cols, job.squares[row], job.slack, job.rounded.from(row * job.depth), 1);
  }
}

/** The squared distance from each row to the centre that its label names. */
@unmanaged
class ResidualsJob {
  x: DenseView<f64>;
  centers: DenseView<f64>;
  labels: Pointer<i32>;
  squares: Pointer<f64>;
}

export function measureResiduals(job: ResidualsJob, task: Task): void {
  const x = job.x;
  for (let row = task.start; row < task.end; row++) {
    job.squares[row] = squaredDistance(x.row(row), job.centers.row(job.labels[row]), x.cols);
  }
}
