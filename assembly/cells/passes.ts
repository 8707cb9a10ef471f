// Passes over a block of cells. A task takes some of the cells, and adds what it learns about genes to a row of
// partial sums that is its own in every block.
import { log1pLanes } from "../support/elementary";
import { addProduct, sumLanesF64 } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView, SparseView } from "../support/views";
import { isDealtTo, PassJob, readCell, scratchGenes, scratchTable, scratchValues, TABLE_LENGTH } from "./cell";

/** A cell with less counts as empty, since its scale would overflow. */
const LEAST_TOTAL = 1e-290;

/** The sum of a cell's values, each times its gene's weight. */
export function weightedTotal(count: i32, genes: Pointer<i32>, values: Pointer<f64>, weights: Pointer<f64>): f64 {
  let front = f64x2.splat(0);
  let back = front;
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const four = genes.from(i);
    front = addProduct<f64>(front, values.vector(i), f64x2(weights[four[0]], weights[four[1]]));
    back = addProduct<f64>(back, values.vector(i + 2), f64x2(weights[four[2]], weights[four[3]]));
  }
  let total = sumLanesF64(f64x2.add(front, back));
  for (; i < count; i++) total += values[i] * weights[genes[i]];
  return total;
}

/** In the order of `weightedTotal`, so that the two agree where all weights are 1. */
function sumOf(count: i32, values: Pointer<f64>): f64 {
  let front = f64x2.splat(0);
  let back = front;
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    front = f64x2.add(front, values.vector(i));
    back = f64x2.add(back, values.vector(i + 2));
  }
  let total = sumLanesF64(f64x2.add(front, back));
  for (; i < count; i++) total += values[i];
  return total;
}

function countDetections(count: i32, genes: Pointer<i32>, detections: Pointer<f64>): void {
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const four = genes.from(i);
    detections[four[0]] += 1.0;
    detections[four[1]] += 1.0;
    detections[four[2]] += 1.0;
    detections[four[3]] += 1.0;
  }
  for (; i < count; i++) detections[genes[i]] += 1.0;
}


@unmanaged
class QualityJob extends PassJob {
  /** 1 for each mitochondrial gene, else 0. */
  mito: Pointer<f64>;
  totalCounts: Pointer<f64>;
  genesDetected: Pointer<i32>;
  percentMito: Pointer<f64>;
  /** In how many cells each gene is detected. */
  detections: DenseView<f64>;
}

export function measureCells(job: QualityJob, task: Task): void {
  const genes = scratchGenes(job, task);
  const values = scratchValues(task);
  const mito = job.mito;
  const detections = job.detections.row(task.index);
  for (let cell = task.start; cell < task.end; cell++) {
    const row = job.rows[cell];
    if (row < 0) continue;
    const count = readCell(job, task, cell);
    const total = sumOf(count, values);
    const mitoTotal = weightedTotal(count, genes, values, mito);
    countDetections(count, genes, detections);
    job.totalCounts[row] = total;
    job.genesDetected[row] = count;
    job.percentMito[row] = count > 0 ? min((100.0 * mitoTotal) / total, 100.0) : 0.0;
  }
}


@unmanaged
export class NormalizedJob extends PassJob {
  /** 1 for each gene that passes the filter, else 0. */
  keptGenes: Pointer<f64>;
  /** The total that each cell is scaled to. */
  targetSum: f64;
}

/** What scales the cell in the task's scratch so that its kept genes add up to the target. */
function scaleOfCell(job: NormalizedJob, task: Task, count: i32): f64 {
  if (job.logged) return 1.0;
  const total = weightedTotal(count, scratchGenes(job, task), scratchValues(task), job.keptGenes);
  return total > LEAST_TOTAL ? job.targetSum / total : 0.0;
}

/** With the bits that the table would have, so that equal shares of two cells tie. */
function log1pAlone(normalized: f64): f64 {
  return f64x2.extract_lane(log1pLanes(f64x2.splat(normalized)), 0);
}

/** 2⁵², which moves a whole number to the last bits of a float, and the same with the bits of the table's places set. */
const ROUNDERS = memory.data<u64>([0x4330000000000000, 0x4330000000000000 + TABLE_LENGTH - 1]);

/** Replaces those of up to 32 values that are in the table, and may spoil one after them. Returns a bit for each other. */
function lookUp(table: Pointer<f64>, values: Pointer<f64>, count: i32): u32 {
  const rounder = v128.load64_splat(ROUNDERS);
  const lastBits = v128.load64_splat(ROUNDERS + 8);
  let others: u32 = 0;
  for (let i = (count - 1) & ~1; i >= 0; i -= 2) {
    const pair = values.vector(i);
    const places = v128.and(f64x2.add(pair, rounder), lastBits);
    const isOther = f64x2.ne(f64x2.sub(places, rounder), pair);
    const first = table.splat(i32x4.extract_lane(places, 0));
    const found = v128.load64_lane(table.from(i32x4.extract_lane(places, 2)).address, first, 1);
    values.setVector(i, v128.bitselect(pair, found, isOther));
    others = (others << 2) | i64x2.bitmask(isOther);
  }
  return others & (u32.MAX_VALUE >> (32 - count));
}

/** Turns the first counts in a task's scratch into `log1p` of the normalised counts. */
export function takeLogarithms(task: Task, count: i32, scale: f64): void {
  // Most counts are small, so a table spares most logarithms.
  const table = scratchTable(task);
  for (let small = 0; small < TABLE_LENGTH; small += 2) {
    table.setVector(small, log1pLanes(f64x2(<f64>small * scale, <f64>(small + 1) * scale)));
  }
  for (let first = 0; first < count; first += 32) {
    const values = scratchValues(task).from(first);
    for (let others = lookUp(table, values, min(count - first, 32)); others != 0; others &= others - 1) {
      values[ctz(others)] = log1pAlone(values[ctz(others)] * scale);
    }
  }
}

/** Items are the tasks. */
@unmanaged
class SurveyJob extends NormalizedJob {
  /** Receives what normalises each cell. */
  scales: Pointer<f64>;
  /** In how many cells each gene is detected. */
  detections: DenseView<f64>;
}

export function surveyCells(job: SurveyJob, task: Task): void {
  const genes = scratchGenes(job, task);
  const detections = job.detections.row(task.index);
  for (let cell = 0; cell < job.cells; cell++) {
    if (!isDealtTo(task, job.rows[cell])) continue;
    const count = readCell(job, task, cell);
    job.scales[job.rows[cell]] = scaleOfCell(job, task, count);
    countDetections(count, genes, detections);
  }
}


@unmanaged
class MomentsJob extends NormalizedJob {
  /** Each gene's sum of normalised counts, and beside it the sum of their squares. */
  moments: DenseView<f64>;
}

export function sumGeneMoments(job: MomentsJob, task: Task): void {
  const genes = scratchGenes(job, task);
  const values = scratchValues(task);
  const moments = job.moments.row(task.index);
  for (let cell = task.start; cell < task.end; cell++) {
    if (job.rows[cell] < 0) continue;
    const count = readCell(job, task, cell);
    const scale = scaleOfCell(job, task, count);
    for (let i = 0; i < count; i++) {
      const value = values[i] * scale;
      const at = 2 * genes[i];
      moments.setVector(at, f64x2.add(moments.vector(at), f64x2(value, value * value)));
    }
  }
}


@unmanaged
class ExpressionJob extends NormalizedJob {
  /** Each gene's column, or -1 for one that is not wanted. */
  columnOfGene: Pointer<i32>;
  /** Whether the counts are wanted as they are. */
  raw: bool;
  /** Has a row for each cell of the block, and room for an entry for every two bytes of its code. */
  target: SparseView<f64>;
  /** Receives, for each kept cell, where its entries wait for `joinExpression` and how many they are. */
  places: Pointer<i32>;
  lengths: Pointer<i32>;
}

/** Keeps the entries of the wanted genes, with their columns for genes, and returns how many they are. */
export function keepWanted(count: i32, genes: Pointer<i32>, values: Pointer<f64>, columnOfGene: Pointer<i32>): i32 {
  let length = 0;
  // Every entry is moved and only the wanted ones stay, since a branch here could not be predicted.
  for (let i = 0; i < count; i++) {
    const column = columnOfGene[genes[i]];
    genes[length] = column;
    values[length] = values[i];
    length += ~column >>> 31;
  }
  return length;
}

/** Computes `log1p` of the normalised counts of the wanted genes. */
export function expressCells(job: ExpressionJob, task: Task): void {
  const genes = scratchGenes(job, task);
  const values = scratchValues(task);
  // No entry is shorter than two bytes, so tasks do not overlap.
  let place = job.block.starts[task.start] >> 1;
  for (let cell = task.start; cell < task.end; cell++) {
    if (job.rows[cell] < 0) continue;
    const count = readCell(job, task, cell);
    const scale = job.raw ? 1.0 : scaleOfCell(job, task, count);
    const length = keepWanted(count, genes, values, job.columnOfGene);
    if (!job.raw) takeLogarithms(task, length, scale);
    job.target.colIndices.from(place).copyFrom(genes, length);
    job.target.values.from(place).copyFrom(values, length);
    job.places[cell] = place;
    job.lengths[cell] = length;
    place += length;
  }
}

/** Moves the kept cells' entries together, into a sparse matrix. Returns the number of its rows. */
export function joinExpression(job: ExpressionJob): i32 {
  const target = job.target;
  let rows = 0;
  for (let cell = 0; cell < job.cells; cell++) {
    if (job.rows[cell] < 0) continue;
    const from = job.places[cell];
    const to = target.rowPointers[rows];
    const length = job.lengths[cell];
    target.colIndices.from(to).copyFrom(target.colIndices.from(from), length);
    target.values.from(to).copyFrom(target.values.from(from), length);
    target.rowPointers[++rows] = to + length;
  }
  return rows;
}
