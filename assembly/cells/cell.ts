// Reads one cell of a block into a task's scratch. Whatever numbers its own sample gives to the genes, a kernel sees them
// by their numbers in the whole study, rising.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { Block } from "./code";

/** More tasks would use more threads, but each has its own partial sums for every gene. */
export const TASKS_PER_BATCH = 16;

/** How many float64 a task has for a table of its own. */
export const TABLE_LENGTH = 8;

/** A task's scratch has that table, and then a float64 and an index for each gene: twice, for a `reordered` block. */
@unmanaged
export class PassJob {
  block: Block;
  /** For each of the block's cells, its row in every list of cells, or -1 if it takes no part. */
  rows: Pointer<i32>;
  cells: i32;
  /** How many genes the study has, rounded up to an even number. */
  genes: i32;
  /** Whether the sample has other numbers for the genes than the study, and whether also another order. */
  renumbered: bool;
  reordered: bool;
  /** The study's number for each of the sample's genes, where they are renumbered. */
  geneOfColumn: Pointer<i32>;
  /** Whether the values are `log1p` of normalised counts. */
  logged: bool;
  /** What turns those into natural logarithms: the natural logarithm of their base. */
  logUnit: f64;
}

/**
 * Whether a cell takes part, and falls to this task. Where the items are the tasks themselves, a cell falls to the same
 * one in every pass, however the blocks are joined.
 */
@inline
export function isDealtTo(task: Task, row: i32): bool {
  return row >= 0 && ((row >> 3) & (TASKS_PER_BATCH - 1)) == task.index;
}


@inline
export function scratchTable(task: Task): Pointer<f64> {
  return task.scratch.cast<f64>();
}


@inline
export function scratchValues(task: Task): Pointer<f64> {
  return scratchTable(task).from(TABLE_LENGTH);
}


@inline
export function scratchGenes(job: PassJob, task: Task): Pointer<i32> {
  return scratchValues(task).from(job.genes).cast<i32>();
}

/** Reads a cell's values as they are stored, and returns how many it has. */
export function readValues(job: PassJob, task: Task, cell: i32): i32 {
  const genes = scratchGenes(job, task);
  const count = job.block.read(cell, genes, scratchValues(task));
  if (job.renumbered) {
    const geneOfColumn = job.geneOfColumn;
    for (let i = 0; i < count; i++) genes[i] = geneOfColumn[genes[i]];
  }
  if (job.reordered) sortByGene(scratchGenes(job, task), scratchValues(task), count, job.genes);
  return count;
}

/** As `readValues`, undoing any logarithm. */
export function readCell(job: PassJob, task: Task, cell: i32): i32 {
  const count = readValues(job, task, cell);
  if (job.logged) {
    const values = scratchValues(task);
    for (let i = 0; i < count; i++) values[i] = Math.expm1(values[i] * job.logUnit);
  }
  return count;
}

/**
 * No gene comes twice, so each value can wait at its gene's place while a bit marks that. The genes are below `width`,
 * which is even, and that many places of `genes` are followed by room for a float64 and an `i32` for each.
 */
export function sortByGene(genes: Pointer<i32>, values: Pointer<f64>, count: i32, width: i32): void {
  const valueOfGene = genes.from(width).cast<f64>();
  const marks = valueOfGene.from(width).cast<i32>();
  const words = (width + 31) >> 5;
  for (let word = 0; word < words; word++) marks[word] = 0;
  for (let i = 0; i < count; i++) {
    valueOfGene[genes[i]] = values[i];
    marks[genes[i] >> 5] |= 1 << (genes[i] & 31);
  }

  let at = 0;
  for (let word = 0; word < words; word++) {
    for (let bits = marks[word]; bits != 0; bits &= bits - 1) {
      const gene = (word << 5) + ctz(bits);
      genes[at] = gene;
      values[at++] = valueOfGene[gene];
    }
  }
}
