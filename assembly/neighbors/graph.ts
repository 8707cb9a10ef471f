import { squaredDistance } from "../distance/squared";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";

/** Points and their nearest neighbours: the host's `Neighbors`. */
@unmanaged
export class Neighbors {
  points: DenseView<f64>;
  k: i32;
  /** `k` for each point, nearest first. */
  indices: Pointer<i32>;


  @inline
  of(point: i32): Pointer<i32> {
    return this.indices.from(point * this.k);
  }

  /** Writes the squared distances from a point to its `k` neighbours. */
  measure(point: i32, squares: Pointer<f64>): void {
    const points = this.points;
    const neighbors = this.of(point);
    for (let rank = 0; rank < this.k; rank++) {
      squares[rank] = squaredDistance(points.row(point), points.row(neighbors[rank]), points.cols);
    }
  }
}

/** Writes each point's distances to its neighbours, times `unit`. Items are points. */
@unmanaged
class DistancesJob {
  neighbors: Neighbors;
  unit: f64;
  distances: Pointer<f64>;
}

export function neighborDistances(job: DistancesJob, task: Task): void {
  const k = job.neighbors.k;
  for (let point = task.start; point < task.end; point++) {
    const distances = job.distances.from(point * k);
    job.neighbors.measure(point, distances);
    for (let rank = 0; rank < k; rank++) distances[rank] = sqrt(distances[rank]) * job.unit;
  }
}
