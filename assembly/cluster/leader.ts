import { squaredDistance } from "../distance/squared";
import { Pointer } from "../support/pointer";
import { DenseView } from "../support/views";

/** Places the rows from `start` up to `end`, given the `clusters` that the earlier rows have made. */
@unmanaged
class LeaderJob {
  x: DenseView<f64>;
  threshold: f64;
  start: i32;
  end: i32;
  clusters: i32;
  labels: Pointer<i32>;
  /** With room for every row to start a cluster. */
  centers: DenseView<f64>;
  sizes: Pointer<i32>;
}

/** Returns how many clusters there are afterwards. */
export function followLeaders(job: LeaderJob): i32 {
  const cols = job.x.cols;
  let clusters = job.clusters;
  for (let row = job.start; row < job.end; row++) {
    const point = job.x.row(row);
    let label = 0;
    let least = Infinity;
    for (let cluster = 0; cluster < clusters; cluster++) {
      const squared = squaredDistance(point, job.centers.row(cluster), cols);
      if (squared >= least) continue;
      least = squared;
      label = cluster;
    }
    if (clusters == 0 || Math.sqrt(least) > job.threshold) label = clusters++;

    job.labels[row] = label;
    job.sizes[label] += 1;
    const center = job.centers.row(label);
    for (let col = 0; col < cols; col++) center[col] += (point[col] - center[col]) / job.sizes[label];
  }
  return clusters;
}
