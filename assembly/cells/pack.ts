// From entries in any order to blocks of cells, and back.
import { Entries } from "../parse/entries";
import { Pointer } from "../support/pointer";
import { SparseView } from "../support/views";
import { Block, BLOCK_CELLS, CELL_BITS, decode, encode, GENE_BITS, GENE_MASK, LONGEST_ENTRY, NOWHERE } from "./code";


@unmanaged
class DealJob {
  /** Rows are cells, and columns are features. */
  entries: Entries;
  /** Each feature's gene, or -1 for one that is left out. */
  geneOfFeature: Pointer<i32>;
  blocks: i32;
  /** Has room for the longest code of every entry. */
  code: Pointer<u8>;
  /** Zeros. These receive, for each block, the number of entries that fall in it and where its code starts and ends. */
  counts: Pointer<i32>;
  starts: Pointer<i32>;
  ends: Pointer<i32>;
}

/** Deals entries out to their blocks, as code. */
export function dealEntries(job: DealJob): void {
  const count = job.entries.count;
  const cells = job.entries.rows;
  const features = job.entries.cols;
  const values = job.entries.values;
  const geneOfFeature = job.geneOfFeature;
  const counts = job.counts;
  const code = job.code;

  // Both loops go by runs of entries in one block, which are long in most files.
  for (let entry = 0; entry < count;) {
    const block = cells[entry] >> CELL_BITS;
    const first = entry;
    while (entry < count && cells[entry] >> CELL_BITS == block) entry++;
    counts[block] += entry - first;
  }
  for (let block = 0, start = 0; block < job.blocks; block++) {
    job.starts[block] = start;
    job.ends[block] = start;
    start += counts[block] * LONGEST_ENTRY;
  }

  for (let entry = 0; entry < count;) {
    const block = cells[entry] >> CELL_BITS;
    let at = job.ends[block];
    let previous = NOWHERE;
    for (; entry < count && cells[entry] >> CELL_BITS == block; entry++) {
      const gene = geneOfFeature[features[entry]];
      if (gene < 0) continue;
      const position = ((cells[entry] & (BLOCK_CELLS - 1)) << GENE_BITS) | gene;
      at = encode(code, at, previous, position, values[entry]);
      previous = position;
    }
    job.ends[block] = at;
  }
}


@unmanaged
class SortJob {
  /** A block's entries in any order. It has room for the longest code of each. */
  code: Pointer<u8>;
  length: i32;
  genes: i32;
  /** Working space for each cell, and for each entry. */
  heads: Pointer<i32>;
  positions: Pointer<i32>;
  values: Pointer<f64>;
  links: Pointer<i32>;
  /** Zeros: a sum and a bit for each gene, the bits rounded up to a multiple of 64. */
  sums: Pointer<f64>;
  present: Pointer<u8>;
}

/** Orders code by cell and gene, in place, adding up repeated entries and dropping zeros. Returns its new length. */
export function sortCode(job: SortJob): i32 {
  const heads = job.heads;
  const positions = job.positions;
  const links = job.links;
  const count = decode(job.code, job.length, -1, positions, job.values);

  // Each cell gets a list of its entries, in the order of the file.
  for (let cell = 0; cell < BLOCK_CELLS; cell++) heads[cell] = -1;
  for (let entry = count - 1; entry >= 0; entry--) {
    const cell = positions[entry] >> GENE_BITS;
    links[entry] = heads[cell];
    heads[cell] = entry;
  }

  let length = 0;
  for (let cell = 0; cell < BLOCK_CELLS; cell++) {
    if (heads[cell] < 0) continue;
    gatherCell(job, heads[cell]);
    length = writeCell(job, cell, length);
  }
  return length;
}

/** Spreads a list of entries over the genes, which sorts it without a comparison. */
function gatherCell(job: SortJob, head: i32): void {
  const positions = job.positions;
  const values = job.values;
  const links = job.links;
  const sums = job.sums;
  const present = job.present.cast<u64>();
  for (let entry = head; entry >= 0; entry = links[entry]) {
    const gene = positions[entry] & GENE_MASK;
    sums[gene] += values[entry];
    present[gene >> 6] |= (<u64>1) << gene;
  }
}

/** Writes the gathered cell at `at`, clears the sums and bits, and returns where the next cell goes. */
function writeCell(job: SortJob, cell: i32, at: i32): i32 {
  const code = job.code;
  const sums = job.sums;
  const present = job.present.cast<u64>();
  const words = (job.genes + 63) >> 6;
  let previous = NOWHERE;
  for (let word = 0; word < words; word++) {
    for (let bits = present[word]; bits != 0; bits &= bits - 1) {
      const gene = (word << 6) + <i32>ctz(bits);
      const value = sums[gene];
      sums[gene] = 0.0;
      if (value == 0.0) continue;
      const position = (cell << GENE_BITS) | gene;
      at = encode(code, at, previous, position, value);
      previous = position;
    }
    present[word] = 0;
  }
  return at;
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
