// Takes the blocks of a shard to a kernel, a batch of them at a time. "Code" is the packed counts: see assembly/cells/code.ts.
import { CELL_TABLE_LENGTH, TASKS_PER_BATCH } from "#generated/kernels";
import type { Progress } from "../../core/index.js";
import { allocateDense, type DenseView, type Plan, type Scope, type Span } from "../../engine/index.js";
import type { BlockView } from "../../io/index.js";
import type { Cells } from "../view.js";
import type { Shard, ShardBlock } from "./pass.js";

/** A batch, joined into one block in the engine's memory: the fields that every job starts with, and how to share it out. */
interface Visit {
  job: {
    block: BlockView;
    rows: Span<Int32Array>;
    cells: number;
    genes: number;
    renumbered: boolean;
    reordered: boolean;
    geneOfColumn: Span<Int32Array>;
    logged: boolean;
    logUnit: number;
    keptGenes: Span<Float64Array>;
    targetSum: number;
  };
  plan: Plan;
  progress: Progress;
}

/**
 * Blocks are joined up to so many bytes of code, and so many cells. A task then has enough cells to pay for bringing its
 * sums over the genes into the cache.
 */
const BATCH_BYTES = 2 ** 22;
export const BATCH_CELLS = 2 ** 13;

/** A pass holds the code, and at most an entry of 12 bytes for every two of its bytes. */
const ROOM_PER_BYTE = 7;

/** A pass takes about this many operations for each byte of code. */
const WORK_PER_BYTE = 5;

/** The start of a task's scratch is a table of logarithms. */
const TABLE_BYTES = CELL_TABLE_LENGTH * Float64Array.BYTES_PER_ELEMENT;

function batchesOfBlocks({ blocks }: Shard): ShardBlock[][] {
  const batches: ShardBlock[][] = [];
  let [bytes, cells] = [Infinity, 0];
  for (const block of blocks) {
    if (bytes + block.code.length > BATCH_BYTES || cells >= BATCH_CELLS) {
      batches.push([]);
      [bytes, cells] = [0, 0];
    }
    batches[batches.length - 1].push(block);
    bytes += block.code.length;
    cells += block.rows.length;
  }
  return batches;
}

/** The bytes that the counts of some blocks take. */
export function codeBytes(blocks: Pick<ShardBlock, "code">[]): number {
  return blocks.reduce((sum, { code }) => sum + code.length, 0);
}

function sizeOf(batch: ShardBlock[]): { bytes: number; cells: number } {
  return {
    bytes: codeBytes(batch),
    cells: batch.reduce((sum, { rows }) => sum + rows.length, 0),
  };
}

/** The most bytes of code, and the most cells, that any batch of a shard has. */
export function largestBatch(shard: Shard): { bytes: number; cells: number } {
  const sizes = batchesOfBlocks(shard).map(sizeOf);
  return { bytes: Math.max(...sizes.map(({ bytes }) => bytes)), cells: Math.max(...sizes.map(({ cells }) => cells)) };
}

/** About the memory that a pass over a view takes for its batches. */
export function bytesForBatches({ parts }: Cells): number {
  const bytes = codeBytes(parts.flatMap(({ blocks }) => blocks));
  return ROOM_PER_BYTE * Math.min(bytes, BATCH_BYTES);
}

function startsOf({ starts, rows }: ShardBlock): Int32Array {
  if (starts instanceof Int32Array) return starts;
  const read = new Int32Array(rows.length + 1);
  starts.readInto(new Uint8Array(read.buffer));
  return read;
}

function uploadBatch(scope: Scope, batch: ShardBlock[]): { block: BlockView; rows: Span<Int32Array> } {
  const { bytes, cells } = sizeOf(batch);
  const block = { starts: scope.reserve(Int32Array, cells + 1), code: scope.reserve(Uint8Array, bytes) };
  const rows = scope.reserve(Int32Array, cells);
  const starts = block.starts.view;
  let [top, at] = [0, 0];
  for (const stored of batch) {
    stored.code.readInto(block.code.view.subarray(at));
    const own = startsOf(stored);
    for (let cell = 0; cell <= stored.rows.length; cell++) starts[top + cell] = at + own[cell];
    rows.view.set(stored.rows, top);
    top += stored.rows.length;
    at += stored.code.length;
  }
  return { block, rows };
}

export function* visitBlocks(scope: Scope, shard: Shard): Generator<Visit> {
  const { geneOfColumn, logged, logBase = Math.E, targetSum } = shard;
  // An even number keeps the parts of the scratch aligned.
  const genes = 2 * Math.ceil(shard.keptGenes.length / 2);
  const reordered = geneOfColumn?.some((gene, column) => gene < geneOfColumn[column - 1]) ?? false;
  const scratchBytes =
    TABLE_BYTES + (reordered ? 2 : 1) * genes * (Float64Array.BYTES_PER_ELEMENT + Int32Array.BYTES_PER_ELEMENT);
  const shared = {
    genes,
    renumbered: geneOfColumn !== undefined,
    reordered,
    geneOfColumn: scope.upload(Int32Array, geneOfColumn ?? []),
    logged,
    logUnit: Math.log(logBase),
    keptGenes: scope.upload(Float64Array, shard.keptGenes),
    targetSum,
  };
  const batches = batchesOfBlocks(shard);
  for (const [index, batch] of batches.entries()) {
    const { block, rows } = uploadBatch(scope, batch);
    const work = WORK_PER_BYTE * block.code.length;
    yield {
      job: { ...shared, block, rows, cells: rows.length },
      plan: { items: rows.length, grain: Math.ceil(rows.length / TASKS_PER_BATCH), work, scratchBytes },
      progress: { step: "blocks", done: index + 1, total: batches.length },
    };
    scope.free(block.starts, block.code, rows);
  }
  scope.free(shared.geneOfColumn, shared.keptGenes);
}

/** For a kernel that deals the cells out to its tasks by their rows, and so in the same way in every pass. */
export function dealt(plan: Plan): Plan {
  return { ...plan, items: TASKS_PER_BATCH, grain: 1 };
}

/** A row of partial sums for each task of a batch. */
export function allocatePartialSums(scope: Scope, length: number): DenseView {
  return allocateDense(scope, TASKS_PER_BATCH, length);
}

/** Adds up the rows of partial sums, in an order that threads do not change. */
export function sumOverTasks(partial: Float64Array): Float64Array {
  const sums = new Float64Array(partial.length / TASKS_PER_BATCH);
  for (let row = 0; row < partial.length; row += sums.length) {
    for (let at = 0; at < sums.length; at++) sums[at] += partial[row + at];
  }
  return sums;
}
