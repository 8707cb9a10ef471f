// Moves rows between clusters: all at once as in Lloyd (1982), "Least squares quantization in PCM", or one at a time
// as in Hartigan (1975), "Clustering Algorithms", chapter 4.
import { squaredDistance } from "../../distance/squared";
import { Pointer } from "../../support/pointer";
import { isWorthMoving, joinWeight, leaveWeight, Partition, PassJob } from "./partition";

/** Adds a vector to a sum, and what rounding takes from that to the error: Knuth's two-sum. */
@inline
function addKeepingError(term: v128, sums: Pointer<f64>, errors: Pointer<f64>): void {
  const sum = sums.vector(0);
  const total = f64x2.add(sum, term);
  const kept = f64x2.sub(total, sum);
  const lost = f64x2.add(f64x2.sub(sum, f64x2.sub(total, kept)), f64x2.sub(term, kept));
  sums.setVector(0, total);
  errors.setVector(0, f64x2.add(errors.vector(0), lost));
}

/** Adds a row to a cluster, or with a `sign` of -1 takes it out. The rows of the sums have an even length. */
function tally(partition: Partition, cluster: i32, row: i32, sign: i32): void {
  const cols = partition.x.cols;
  const point = partition.x.row(row);
  const sums = partition.sums.row(cluster);
  const errors = partition.sumErrors.row(cluster);
  const factor = f64x2.splat(sign);
  for (let col = 0; col < cols; col += 2) {
    const values = col + 1 < cols ? point.vector(col) : point.splat(col);
    addKeepingError(f64x2.mul(values, factor), sums.from(col), errors.from(col));
  }
  partition.sizes[cluster] += sign;
}

/** Puts a centre at the mean of its rows. That of an empty cluster stays where it is. */
function updateCenter(partition: Partition, cluster: i32): void {
  const size = partition.sizes[cluster];
  if (size == 0) return;
  const center = partition.centers.row(cluster);
  const sums = partition.sums.row(cluster);
  const errors = partition.sumErrors.row(cluster);
  for (let col = 0, cols = partition.x.cols; col < cols; col++) center[col] = (sums[col] + errors[col]) / size;
}

function relabel(partition: Partition, row: i32, target: i32): void {
  if (partition.labels[row] >= 0) tally(partition, partition.labels[row], row, -1);
  tally(partition, target, row, 1);
  partition.labels[row] = target;
}

/** Moves one row and the two centres concerned. Its bounds were for its old cluster, so they are given up. */
function transfer(partition: Partition, row: i32, target: i32): void {
  const source = partition.labels[row];
  relabel(partition, row, target);
  updateCenter(partition, source);
  updateCenter(partition, target);
  partition.lower[row] = 0.0;
}

/** Whether a move that was proposed before others were made still lowers the sum of squares. */
function isStillWorthMoving(partition: Partition, row: i32, target: i32): bool {
  const cols = partition.x.cols;
  const point = partition.x.row(row);
  const source = partition.labels[row];
  const leaveCost = leaveWeight(partition.sizes[source]) * squaredDistance(point, partition.centers.row(source), cols);
  const joinCost = joinWeight(partition.sizes[target]) * squaredDistance(point, partition.centers.row(target), cols);
  return isWorthMoving(point, cols, leaveCost, joinCost);
}

/** Makes the proposed moves in the order of the rows, and returns how many it made. */
export function applyMoves(job: PassJob): i32 {
  const partition = job.partition;
  let moves = 0;
  for (let task = 0, start = 0; start < partition.x.rows; task++, start += partition.rowsPerTask) {
    for (let at = start; at < start + partition.moverCounts[task]; at++) {
      const row = partition.movers[at];
      const target = partition.targets[at];
      if (!job.hartigan) relabel(partition, row, target);
      else if (isStillWorthMoving(partition, row, target)) transfer(partition, row, target);
      else continue;
      moves++;
    }
  }
  for (let cluster = 0; cluster < partition.centers.rows; cluster++) updateCenter(partition, cluster);
  return moves;
}


@unmanaged
class TransferJob {
  partition: Partition;
  row: i32;
  target: i32;
}

export function transferRow(job: TransferJob): void {
  transfer(job.partition, job.row, job.target);
}
