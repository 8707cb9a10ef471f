// Cuts a block into a block for each stripe, a range of consecutive genes. Each has all the cells, in the same
// code, but its positions are genes alone: a cell is found by where it starts.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { PassJob, readValues, scratchGenes, scratchValues } from "./cell";
import { encode, encodeFour, NOWHERE } from "./code";

/** At worst an entry of two bytes gains the four of a jump. */
export const GROWTH = 3;


@unmanaged
class CutJob extends PassJob {
  stripes: i32;
  /** The first gene after each stripe. */
  endGenes: Pointer<i32>;
  /** Workspace of three times the block's code, in which each task has its own stretch. */
  waiting: Pointer<u8>;
  /** Workspace, cells × (stripes + 1): where in `waiting` each stripe of a cell starts, and where its last ends. */
  bounds: Pointer<i32>;
  /** Receives the code of one stripe after another. It is as long as `waiting`. */
  code: Pointer<u8>;
  /** Receives, for each stripe, where in `code` its cells start and where the last ends. */
  starts: Pointer<i32>;
}

/** Writes the entries from `entry` up to `end` at `at`, and returns where they end. */
function encodeRun(code: Pointer<u8>, at: i32, genes: Pointer<i32>, values: Pointer<f64>, entry: i32, end: i32): i32 {
  for (let previous = NOWHERE; entry < end; previous = genes[entry - 1]) {
    if (entry + 4 <= end && encodeFour(code, at, previous, genes.vector(entry), values.from(entry))) {
      at += 8;
      entry += 4;
    } else {
      at = encode(code, at, previous, genes[entry], values[entry++]);
    }
  }
  return at;
}

export function cutCells(job: CutJob, task: Task): void {
  const genes = scratchGenes(job, task);
  const values = scratchValues(task);
  const waiting = job.waiting;
  let at = GROWTH * job.block.starts[task.start];
  for (let cell = task.start; cell < task.end; cell++) {
    const count = job.rows[cell] < 0 ? 0 : readValues(job, task, cell);
    const bounds = job.bounds.from(cell * (job.stripes + 1));
    let entry = 0;
    bounds[0] = at;
    for (let stripe = 0; stripe < job.stripes; stripe++) {
      const endGene = job.endGenes[stripe];
      const first = entry;
      while (entry + 8 < count && genes[entry + 8] < endGene) entry += 8;
      while (entry < count && genes[entry] < endGene) entry++;
      at = encodeRun(waiting, at, genes, values, first, entry);
      bounds[stripe + 1] = at;
    }
  }
}

/** Moves the cells of each stripe together. Items are stripes. */
export function joinStripes(job: CutJob, task: Task): void {
  const width = job.stripes + 1;
  let end = 0;
  for (let cell = 0; cell < job.cells; cell++) end += job.bounds[cell * width + task.start] - job.bounds[cell * width];
  for (let stripe = task.start; stripe < task.end; stripe++) {
    const starts = job.starts.from(stripe * (job.cells + 1));
    starts[0] = end;
    for (let cell = 0; cell < job.cells; cell++) {
      const bounds = job.bounds.from(cell * width + stripe);
      const length = bounds[1] - bounds[0];
      job.code.from(end).copyFrom(job.waiting.from(bounds[0]), length);
      end += length;
      starts[cell + 1] = end;
    }
  }
}
