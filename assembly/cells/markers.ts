// Wilcoxon (1945), "Individual comparisons by ranking methods", for every gene and every group of cells against the rest.
//
// Ranks need a gene's values from all cells at once, so the counts are turned round, a stripe of genes at a time. An
// entry of a stripe has its expression as a float32 in its upper half, where it sorts as an integer, and its cell's
// group in the lower. Zeros have no entries: they are one tie, below all the others.
import { Pointer } from "../support/pointer";
import { sortKeys } from "../support/sort";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { NormalizedJob, readCell, scaleOfCell, scratchGenes, scratchValues, takeLogarithms } from "./passes";


@unmanaged
class SurveyJob extends NormalizedJob {
  /** Receives what normalises each cell. */
  scales: Pointer<f64>;
  /** How many entries each task has for each gene. */
  entryCounts: DenseView<f64>;
}

export function surveyCells(job: SurveyJob, task: Task): void {
  const genes = scratchGenes(job, task);
  const entryCounts = job.entryCounts.row(task.index);
  for (let cell = task.start; cell < task.end; cell++) {
    if (!job.keptCells[cell]) continue;
    const count = readCell(job, task, cell);
    job.scales[cell] = scaleOfCell(job, task, count);
    for (let i = 0; i < count; i++) entryCounts[genes[i]] += 1.0;
  }
}


@unmanaged
class StripeJob extends NormalizedJob {
  scales: Pointer<f64>;
  groupOfCell: Pointer<i32>;
  /** A pair for each cell: where the last stripe stopped reading it. */
  bookmarks: Pointer<i32>;
  /** The first gene after the stripe. */
  endGene: i32;
  /** A row for each task: where in `entries` its next entry for each gene goes. */
  places: Pointer<i32>;
  entries: Pointer<f64>;
}

/** Deals a block's values for the next stripe out to their genes. */
export function fillStripe(job: StripeJob, task: Task): void {
  const genes = scratchGenes(job, task);
  const values = scratchValues(task);
  const places = job.places.from(task.index * job.genes);
  const entries = job.entries.cast<u64>();
  for (let cell = task.start; cell < task.end; cell++) {
    if (!job.keptCells[cell]) continue;
    const count = job.block.readOn(cell, job.bookmarks.from(2 * cell), job.endGene, genes, values);
    if (!job.logged) takeLogarithms(values, count, job.scales[cell]);
    const group = <u64>job.groupOfCell[cell];
    for (let i = 0; i < count; i++) {
      const place = places[genes[i]];
      places[genes[i]] = place + 1;
      entries[place] = ((<u64>reinterpret<u32>(<f32>values[i])) << 32) | group;
    }
  }
}

/** Items are the stripe's genes. Scratch: the sort's histograms, and then 8 bytes for each cell. */
@unmanaged
class RankJob {
  entries: Pointer<f64>;
  /** Gene `i` has the entries from `starts[i]` up to `starts[i + 1]`. */
  starts: Pointer<i32>;
  cells: i32;
  groups: i32;
  sizes: Pointer<i32>;
  /** Genes × groups, and zeros. They receive the sums of ranks and of expression, and the cells that have any. */
  rankSums: Pointer<f64>;
  sums: Pointer<f64>;
  expressing: Pointer<i32>;
  /** Receives the sum of the squared ranks of each gene. */
  squares: Pointer<f64>;
}

const HISTOGRAMS_LENGTH = 3 << 11;


@inline
function expressionOf(entry: u64): f32 {
  return reinterpret<f32>(<u32>(entry >> 32));
}

export function rankGenes(job: RankJob, task: Task): void {
  const histograms = task.scratch.cast<i32>();
  const sorted = histograms.from(HISTOGRAMS_LENGTH).cast<u64>();
  for (let gene = task.start; gene < task.end; gene++) {
    const count = job.starts[gene + 1] - job.starts[gene];
    sortKeys(job.entries.cast<u64>().from(job.starts[gene]), sorted, count, histograms);
    let vanished = 0;
    while (vanished < count && expressionOf(sorted[vanished]) == 0.0) vanished++;
    tallyGene(job, gene, sorted.from(vanished), count - vanished);
  }
}

/** Ranks are taken about their mean, so a group's sum of them is 0 by chance. */
function tallyGene(job: RankJob, gene: i32, sorted: Pointer<u64>, count: i32): void {
  const rankSums = job.rankSums.from(gene * job.groups);
  const sums = job.sums.from(gene * job.groups);
  const expressing = job.expressing.from(gene * job.groups);
  const zeros = job.cells - count;
  const rankOfZero = -0.5 * <f64>count;

  let squares = <f64>zeros * rankOfZero * rankOfZero;
  for (let first = 0, end = 1; first < count; first = end++) {
    const value = expressionOf(sorted[first]);
    while (end < count && expressionOf(sorted[end]) == value) end++;
    const rank = 0.5 * <f64>(zeros - count + first + end);
    squares += <f64>(end - first) * rank * rank;
    for (let at = first; at < end; at++) {
      const group = <i32>sorted[at];
      rankSums[group] += rank;
      sums[group] += <f64>value;
      expressing[group] += 1;
    }
  }

  for (let group = 0; group < job.groups; group++) {
    rankSums[group] += <f64>(job.sizes[group] - expressing[group]) * rankOfZero;
  }
  job.squares[gene] = squares;
}
