import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { measureRows } from "./measure";

/** Writes each point's squared distances to its neighbours. Items are points. */
@unmanaged
class SquaresJob {
  points: DenseView<f64>;
  k: i32;
  /** Both have `k` for each point. */
  indices: Pointer<i32>;
  squares: Pointer<f64>;
}

export function neighborSquares(job: SquaresJob, task: Task): void {
  const k = job.k;
  for (let point = task.start; point < task.end; point++) {
    measureRows(job.points, job.points.row(point), job.indices.from(point * k), k, job.squares.from(point * k));
  }
}
