// Moves rows between clusters: all at once as in Lloyd (1982), "Least squares quantization in PCM", or one at a time
// as in Hartigan (1975), "Clustering Algorithms", chapter 4.
import { squaredDistance } from "../../distance/squared";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { isWorthMoving, joinWeight, leaveWeight, Partition, PassJob } from "./partition";

const WORDS_PER_LINE = 16;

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
  let col = 0;
  for (; col + 2 <= cols; col += 2) {
    addKeepingError(f64x2.mul(point.vector(col), factor), sums.from(col), errors.from(col));
  }
  if (col < cols) addKeepingError(f64x2.mul(point.splat(col), factor), sums.from(col), errors.from(col));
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

/** Moves one row and the two centres concerned. Its bounds were for its old cluster, so they are given up. */
function transfer(partition: Partition, row: i32, target: i32): void {
  const source = partition.labels[row];
  tally(partition, source, row, -1);
  tally(partition, target, row, 1);
  partition.labels[row] = target;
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

/** Makes those of Hartigan's proposed moves that still gain, in the order of the rows, and returns how many it made. */
export function moveInTurn(job: PassJob): i32 {
  const partition = job.partition;
  let moves = 0;
  for (let list = 0, start = 0; start < partition.x.rows; list++, start += partition.rowsPerTask) {
    for (let at = start; at < start + partition.moverCounts[list]; at++) {
      if (!isStillWorthMoving(partition, partition.movers[at], partition.targets[at])) continue;
      transfer(partition, partition.movers[at], partition.targets[at]);
      moves++;
    }
  }
  return moves;
}

/** Reads a word in each cache line of some movers, so that the misses overlap. Storing the result keeps the loads. */
function fetchRows(partition: Partition, places: Pointer<i32>, count: i32): i32 {
  const words = 2 * partition.x.cols;
  let fetched = 0;
  for (let i = 0; i < count; i++) {
    const row = partition.x.row(partition.movers[places[i]]).cast<i32>();
    for (let word = words - 1; word > 0; word -= WORDS_PER_LINE) fetched ^= row[word];
    fetched ^= row[0];
  }
  return fetched;
}

/** Makes all of Lloyd's proposed moves. Items are clusters, each of which takes its rows in their order. */
export function moveAtOnce(job: PassJob, task: Task): void {
  const partition = job.partition;
  const first = task.start;
  const count = <u32>(task.end - first);
  const concerned = task.scratch.cast<i32>();
  for (let list = 0, start = 0; start < partition.x.rows; list++, start += partition.rowsPerTask) {
    // Listing the moves first spares a branch that could not be predicted, and lets their rows be fetched together.
    let length = 0;
    for (let at = start, end = start + partition.moverCounts[list]; at < end; at++) {
      concerned[length] = at;
      length +=
        (<i32>(<u32>(partition.sources[at] - first) < count)) | (<i32>(<u32>(partition.targets[at] - first) < count));
    }
    concerned[length] = fetchRows(partition, concerned, length);
    for (let i = 0; i < length; i++) {
      const row = partition.movers[concerned[i]];
      const source = partition.sources[concerned[i]];
      const target = partition.targets[concerned[i]];
      if (<u32>(source - first) < count) tally(partition, source, row, -1);
      if (<u32>(target - first) >= count) continue;
      tally(partition, target, row, 1);
      partition.labels[row] = target;
    }
  }
  for (let cluster = first; cluster < task.end; cluster++) updateCenter(partition, cluster);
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
