// From entries in any order to blocks of cells, and back.
import { Entries } from "../parse/entries";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { SparseView } from "../support/views";
import {
  Block,
  BLOCK_CELLS,
  CELL_BITS,
  encode,
  encodeFour,
  GENE_BITS,
  indexBlock,
  LONGEST_ENTRY,
  NOWHERE,
} from "./code";
import { sortCode, Sorter, SORTER_BYTES } from "./sort";


@unmanaged
class DealJob {
  /** Rows are cells, and columns are features. */
  entries: Entries;
  /** Each feature's gene, or -1 for one that is left out. */
  geneOfFeature: Pointer<i32>;
  blocks: i32;
  /** Has room for the longest code of every entry, and a word more for each block. */
  code: Pointer<u8>;
  /** Zeros. These receive, for each block, the number of entries that fall in it and where its code ends. */
  counts: Pointer<i32>;
  ends: Pointer<i32>;
  /** For each block, a number to which its start is to be alike modulo a word. Receives the starts. */
  starts: Pointer<i32>;
}

/** Deals entries out to their blocks, as code. It goes by runs of entries in one block, which are long in most files. */
export function dealEntries(job: DealJob): void {
  const count = job.entries.count;
  const cells = job.entries.rows;
  for (let first = 0, end = 0; first < count; first = end) {
    end = endOfRun(cells, first, count);
    job.counts[cells[first] >> CELL_BITS] += end - first;
  }
  for (let block = 0, start = 0; block < job.blocks; block++) {
    start += (job.starts[block] - start) & 7;
    job.starts[block] = start;
    job.ends[block] = start;
    start += job.counts[block] * LONGEST_ENTRY;
  }
  for (let first = 0, end = 0; first < count; first = end) {
    end = endOfRun(cells, first, count);
    const block = cells[first] >> CELL_BITS;
    job.ends[block] = encodeRun(job, first, end, job.ends[block]);
  }
}

function endOfRun(cells: Pointer<i32>, first: i32, count: i32): i32 {
  const firstCell = cells.splat(first);
  let end = first + 1;
  while (end + 4 <= count && !v128.any_true(i32x4.shr_u(v128.xor(cells.vector(end), firstCell), CELL_BITS))) end += 4;
  while (end < count && (cells[end] ^ cells[first]) < BLOCK_CELLS) end++;
  return end;
}

/** Writes the entries from `first` up to `end` at `at`, and returns where the next go. */
function encodeRun(job: DealJob, first: i32, end: i32, at: i32): i32 {
  const cells = job.entries.rows;
  const features = job.entries.cols;
  const values = job.entries.values;
  const geneOfFeature = job.geneOfFeature;
  const code = job.code;
  let previous = NOWHERE;
  let entry = first;
  while (entry < end) {
    if (entry + 4 <= end) {
      let genes = geneOfFeature.splat(features[entry]);
      genes = v128.load32_lane(geneOfFeature.from(features[entry + 1]).address, genes, 1);
      genes = v128.load32_lane(geneOfFeature.from(features[entry + 2]).address, genes, 2);
      genes = v128.load32_lane(geneOfFeature.from(features[entry + 3]).address, genes, 3);
      // A gene that is left out makes a position of -1.
      const positions = v128.or(
        i32x4.shr_u(i32x4.shl(cells.vector(entry), 32 - CELL_BITS), 32 - CELL_BITS - GENE_BITS),
        genes,
      );
      if (encodeFour(code, at, previous, positions, values.from(entry))) {
        previous = i32x4.extract_lane(positions, 3);
        at += 8;
        entry += 4;
        continue;
      }
    }
    for (const last = min(entry + 4, end); entry < last; entry++) {
      const gene = geneOfFeature[features[entry]];
      if (gene < 0) continue;
      const position = ((cells[entry] & (BLOCK_CELLS - 1)) << GENE_BITS) | gene;
      at = encode(code, at, previous, position, values[entry]);
      previous = position;
    }
  }
  return at;
}

/** What the host and a task of `packBlocks` tell each other of a block: a row of this many `i32`. */
export enum Packing {
  /** Given. The block's code, and its working space, start at this entry of their arrays. */
  FirstEntry,
  /** Given, and replaced: the bytes of code. */
  Length,
  /** Received, as is whether some value is not a whole number from 0 to 2³¹. */
  Entries,
  Unusual,
  Fields,
}

/** Items are blocks. */
@unmanaged
class PackJob {
  packings: Pointer<i32>;
  /** Each block's entries in any order, with room for the longest code of each. */
  code: Pointer<u8>;
  /** Receives, for each block, where each of `BLOCK_CELLS` cells starts and where the last ends. */
  starts: Pointer<i32>;
  genes: i32;
  /** Working space for each entry. */
  positions: Pointer<i32>;
  order: Pointer<i32>;
  values: Pointer<f64>;
}

/**
 * Orders each block's code by cell and gene, in place, adding up repeated entries and dropping zeros. A task's scratch has
 * a `Sorter`, then a float64 and a bit for each gene, the bits rounded up to a multiple of 64.
 */
export function packBlocks(job: PackJob, task: Task): void {
  const packing = job.packings.from(task.index * Packing.Fields);
  const first = packing[Packing.FirstEntry];
  const code = job.code.from(first * LONGEST_ENTRY);
  const starts = job.starts.from(task.index * (BLOCK_CELLS + 1));
  const unusual = packing.from(Packing.Unusual);
  packing[Packing.Entries] = indexBlock(code, packing[Packing.Length], starts, unusual);
  if (packing[Packing.Entries] >= 0) return;

  const sorter = changetype<Sorter>(task.scratch);
  sorter.code = code;
  sorter.positions = job.positions.from(first);
  sorter.order = job.order.from(first);
  sorter.values = job.values.from(first);
  sorter.words = (job.genes + 63) >> 6;
  sorter.sums = task.scratch.from(SORTER_BYTES).cast<f64>();
  sorter.present = sorter.sums.from(job.genes).cast<u64>();
  sorter.sums.clear(job.genes + sorter.words);
  packing[Packing.Length] = sortCode(sorter, packing[Packing.Length], starts);
  packing[Packing.Entries] = indexBlock(code, packing[Packing.Length], starts, unusual);
}


@unmanaged
class UnpackJob {
  block: Block;
  target: SparseView<f64>;
}

export function unpackBlock(job: UnpackJob): void {
  const target = job.target;
  for (let cell = 0, count = 0; cell < target.rows; cell++) {
    count += job.block.read(cell, target.colIndices.from(count), target.values.from(count));
    target.rowPointers[cell + 1] = count;
  }
}
