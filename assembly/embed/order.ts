// Renumbers points so that those near each other in space are near each other in memory.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";

/** Items are the rows of `target`. */
@unmanaged
class GatherJob {
  source: Pointer<u8>;
  target: Pointer<u8>;
  rowBytes: i32;
  /** The row of `source` for each row of `target`. */
  order: Pointer<i32>;
}

export function gatherRows(job: GatherJob, task: Task): void {
  const rowBytes = job.rowBytes;
  for (let row = task.start; row < task.end; row++) {
    job.target.from(row * rowBytes).copyFrom(job.source.from(job.order[row] * rowBytes), rowBytes);
  }
}

/** Replaces each index by its entry of `places`. Items are the indices. */
@unmanaged
class RenumberJob {
  indices: Pointer<i32>;
  places: Pointer<i32>;
}

export function renumber(job: RenumberJob, task: Task): void {
  const indices = job.indices;
  const places = job.places;
  for (let at = task.start; at < task.end; at++) indices[at] = places[indices[at]];
}
