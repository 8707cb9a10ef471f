// Some of a block's cells and genes, as the arrays of a sparse matrix, one array at a time.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { Block } from "./code";
import { sortByGene } from "./cell";

export enum Picked {
  indices,
  float32,
  float64,
}

/** Items are the picked cells. A task's scratch has a float64 and then an `i32` for each gene, twice over. */
@unmanaged
class PickJob {
  block: Block;
  /** The places of the picked cells in the block. */
  cells: Pointer<i32>;
  /** An even number above every gene and every column. */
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
  /** Receives a checksum of each cell's entries, which their order does not change. */
  checksums: Pointer<u32>;
}

/** The odd constants are those of Steele, Lea and Flood's SplitMix (2014). Stored files hold sums of this. */
@inline
function mixed(column: i32, value: f64): u64 {
  const bits = reinterpret<u64>(value);
  const spread = ((bits ^ (bits >> 32)) + <u64>column * 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
  return (spread ^ (spread >> 32)) * 0x94d049bb133111eb;
}

export function countPicked(job: CountJob, task: Task): void {
  const values = task.scratch.cast<f64>();
  const genes = values.from(job.genes).cast<i32>();
  const columns = job.columns;
  for (let item = task.start; item < task.end; item++) {
    const count = job.block.read(job.cells[item], genes, values);
    let length = count;
    let sum: u64 = 0;
    for (let entry = 0; entry < count; entry++) {
      const column = columns[genes[entry]];
      const value = values[entry];
      if (column < 0) {
        length--;
      } else {
        sum += mixed(column, value);
        if (<f64>(<f32>value) != value) job.isRounded[0] = 1;
      }
    }
    job.checksums[item] = <u32>(sum >> 32);
    job.lengths[item] = length;
  }
}


@unmanaged
class CopyJob extends PickJob {
  picked: Picked;
  /** Whether the columns are in another order than the genes. */
  reordered: bool;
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
    let kept = 0;
    for (let entry = 0; entry < count; entry++) {
      const column = columns[genes[entry]];
      genes[kept] = column;
      values[kept] = values[entry];
      kept += <i32>(column >= 0);
    }
    if (job.reordered) sortByGene(genes, values, kept, job.genes);
    const row = target.from(job.starts[item]);
    for (let at = 0; at < kept; at++) row[at] = isFloat<Element>() ? <Element>values[at] : <Element>genes[at];
  }
}
