import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { measureRows } from "./measure";

/** Points and their nearest neighbours: the host's `Neighbors`. */
@unmanaged
export class Neighbors {
  points: DenseView<f64>;
  k: i32;
  /** `k` for each point, nearest first. */
  indices: Pointer<i32>;

  /** Writes the squared distances from a point to its `k` neighbours. */
  measure(point: i32, squares: Pointer<f64>): void {
    measureRows(this.points, this.points.row(point), this.indices.from(point * this.k), this.k, squares);
  }
}

/** Writes each point's squared distances to its neighbours. Items are points. */
@unmanaged
class SquaresJob {
  neighbors: Neighbors;
  squares: Pointer<f64>;
}

export function neighborSquares(job: SquaresJob, task: Task): void {
  const k = job.neighbors.k;
  for (let point = task.start; point < task.end; point++) job.neighbors.measure(point, job.squares.from(point * k));
}
