// Wilcoxon (1945), "Individual comparisons by ranking methods", for every gene and every group of cells against the rest.
//
// Ranks need a gene's values from all cells at once, so the counts are turned round, a stripe of consecutive genes at a
// time. An entry of a stripe has its expression as a float32 in its upper half, where it sorts as an integer, and its
// cell's group in the lower. Zeros have no entries: they all tie for the lowest rank, so they need no sorting.
import { Pointer } from "../support/pointer";
import { HISTOGRAMS_LENGTH } from "../support/sort";
import { Task } from "../support/task";
import { isDealtTo, PassJob, readValues, scratchGenes, scratchValues } from "./cell";
import { keyOf, sortCloseKeys } from "./order";
import { takeLogarithms } from "./passes";

/** The block holds the genes of one stripe. Items are the tasks. */
@unmanaged
class StripeJob extends PassJob {
  scales: Pointer<f64>;
  groupOfCell: Pointer<i32>;
  firstGene: i32;
  /** How many genes the stripe has. */
  width: i32;
  /** A row for each task: where in `entries` its next entry for each of those genes goes. */
  places: Pointer<i32>;
  entries: Pointer<f64>;
}

/** Deals a block's values out to their genes. */
export function fillStripe(job: StripeJob, task: Task): void {
  const genes = scratchGenes(job, task);
  const values = scratchValues(task);
  const places = job.places.from(task.index * job.width - job.firstGene);
  for (let cell = 0; cell < job.cells; cell++) {
    const row = job.rows[cell];
    if (!isDealtTo(task, row)) continue;
    const count = readValues(job, task, cell);
    if (!job.logged) takeLogarithms(task, count, job.scales[row]);
    else for (let i = 0; i < count; i++) values[i] *= job.logUnit;
    dealCell(count, genes, values, job.groupOfCell[row], places, job.entries.cast<u64>());
  }
}

function dealCell(
  count: i32,
  genes: Pointer<i32>,
  values: Pointer<f64>,
  group: i32,
  places: Pointer<i32>,
  entries: Pointer<u64>,
): void {
  const groups = i32x4.splat(group);
  for (let i = 0; i < count; i++) {
    const next = places.from(genes[i]);
    const place = next[0];
    next[0] = place + 1;
    const entry = v128.shuffle<i32>(groups, f32x4.demote_f64x2_zero(values.splat(i)), 0, 4, 1, 5);
    v128.store64_lane(entries.from(place).address, entry, 0);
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

export function rankGenes(job: RankJob, task: Task): void {
  const histograms = task.scratch.cast<i32>();
  const spare = histograms.from(HISTOGRAMS_LENGTH).cast<u64>();
  for (let gene = task.start; gene < task.end; gene++) {
    const sorted = job.entries.cast<u64>().from(job.starts[gene]);
    const count = job.starts[gene + 1] - job.starts[gene];
    sortCloseKeys(sorted, spare, count, histograms);
    let vanished = 0;
    while (vanished < count && keyOf(sorted[vanished]) == 0) vanished++;
    tallyGene(job, gene, sorted.from(vanished), count - vanished, spare.cast<i32>());
  }
}

/** Ranks are taken about their mean, so a group's sum of them is 0 by chance. `ends` is workspace. */
function tallyGene(job: RankJob, gene: i32, sorted: Pointer<u64>, count: i32, ends: Pointer<i32>): void {
  const rankSums = job.rankSums.from(gene * job.groups);
  const sums = job.sums.from(gene * job.groups);
  const expressing = job.expressing.from(gene * job.groups);
  const zeros = job.cells - count;
  const rankOfZero = -0.5 * <f64>count;

  // Each entry learns where its run of ties ends, and then where it starts, with no branch: none could be predicted.
  let key: u32 = 0;
  for (let at = count - 1, end = count; at >= 0; at--) {
    end = select<i32>(end, at + 1, keyOf(sorted[at]) == key);
    key = keyOf(sorted[at]);
    ends[at] = end;
  }
  let squares = 0.0;
  for (let at = 0, first = 0; at < count; at++) {
    const end = ends[at];
    const rank = 0.5 * <f64>(zeros - count + first + end);
    const group = <i32>sorted[at];
    squares += rank * rank;
    rankSums[group] += rank;
    sums[group] += <f64>reinterpret<f32>(keyOf(sorted[at]));
    expressing[group] += 1;
    first = select<i32>(end, first, end == at + 1);
  }

  for (let group = 0; group < job.groups; group++) {
    rankSums[group] += <f64>(job.sizes[group] - expressing[group]) * rankOfZero;
  }
  job.squares[gene] = squares + <f64>zeros * rankOfZero * rankOfZero;
}
