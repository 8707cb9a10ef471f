// Some of a block's cells and genes, as the arrays of a sparse matrix, one array at a time.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { Block } from "./code";

export enum Picked {
  indices,
  float32,
  float64,
}

/** Items are the picked cells. A task's scratch has a float64 and then an `i32` for each gene. */
@unmanaged
class PickJob {
  block: Block;
  /** The places of the picked cells in the block. */
  cells: Pointer<i32>;
  genes: i32;
  /** Each gene's column, or -1 for one that is left out. */
  columns: Pointer<i32>;
}


@unmanaged
class CountJob extends PickJob {
  /** Receives the number of entries in each cell. */
  lengths: Pointer<i32>;
  /** Receives 1 if float32 would round one of them. */
  isRounded: Pointer<u8>;
}

export function countPicked(job: CountJob, task: Task): void {
  const values = task.scratch.cast<f64>();
  const genes = values.from(job.genes).cast<i32>();
  const columns = job.columns;
  for (let item = task.start; item < task.end; item++) {
    const count = job.block.read(job.cells[item], genes, values);
    let length = count;
    for (let entry = 0; entry < count; entry++) {
      if (columns[genes[entry]] < 0) length--;
      else if (<f64>(<f32>values[entry]) != values[entry]) job.isRounded[0] = 1;
    }
    job.lengths[item] = length;
  }
}


@unmanaged
class CopyJob extends PickJob {
  picked: Picked;
  /** Receives the elements of each cell, from its `starts` on. */
  target: Pointer<u8>;
  starts: Pointer<i32>;
}

export function copyPicked(job: CopyJob, task: Task): void {
  if (job.picked == Picked.indices) copyCells(job, task, job.target.cast<i32>());
  else if (job.picked == Picked.float32) copyCells(job, task, job.target.cast<f32>());
  else copyCells(job, task, job.target.cast<f64>());
}

function copyCells<Element>(job: CopyJob, task: Task, target: Pointer<Element>): void {
  const values = task.scratch.cast<f64>();
  const genes = values.from(job.genes).cast<i32>();
  const columns = job.columns;
  for (let item = task.start; item < task.end; item++) {
    const count = job.block.read(job.cells[item], genes, values);
    for (let entry = 0, at = job.starts[item]; entry < count; entry++) {
      const column = columns[genes[entry]];
      if (column >= 0) target[at++] = isFloat<Element>() ? <Element>values[entry] : <Element>column;
    }
  }
}
