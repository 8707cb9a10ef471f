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

  for (let entry = 0; entry < count; entry++) counts[cells[entry] >> CELL_BITS] += 1;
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
class PackJob {
  /** The block's entries in any order. Its `length` bytes are replaced by the packed code, for which it has room. */
  block: Block;
  length: i32;
  cells: i32;
  genes: i32;
  /** Working space for each entry. */
  positions: Pointer<i32>;
  values: Pointer<f64>;
  links: Pointer<i32>;
  /** Zeros: a sum and a bit for each gene, the bits rounded up to a multiple of 64. */
  sums: Pointer<f64>;
  present: Pointer<u8>;
  /** Receives 1 if some value is not a whole number from 0 to 2³¹. */
  unusual: Pointer<u8>;
}

/** Orders a block by cell and gene, adding up repeated entries and dropping zeros. Returns how many are left. */
export function packBlock(job: PackJob): i32 {
  const positions = job.positions;
  const links = job.links;
  const starts = job.block.starts;
  const count = decode(job.block.code, job.length, -1, positions, job.values);

  // Until a cell is written, its start holds the head of a list of its entries, in the order of the file.
  for (let cell = 0; cell < job.cells; cell++) starts[cell] = -1;
  for (let entry = count - 1; entry >= 0; entry--) {
    const cell = positions[entry] >> GENE_BITS;
    links[entry] = starts[cell];
    starts[cell] = entry;
  }

  let kept = 0;
  let head = starts[0];
  starts[0] = 0;
  for (let cell = 0; cell < job.cells; cell++) {
    const nextHead = starts[cell + 1];
    starts[cell + 1] = starts[cell];
    if (head >= 0) {
      gatherCell(job, head);
      kept += writeCell(job, cell);
    }
    head = nextHead;
  }
  return kept;
}

/** Spreads a list of entries over the genes, which sorts it without a comparison. */
function gatherCell(job: PackJob, head: i32): void {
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

/** Appends the gathered cell to the block, clears the sums and bits, and returns the number of entries. */
function writeCell(job: PackJob, cell: i32): i32 {
  const code = job.block.code;
  const sums = job.sums;
  const present = job.present.cast<u64>();
  const words = (job.genes + 63) >> 6;
  let at = job.block.starts[cell];
  let previous = NOWHERE;
  let count = 0;
  for (let word = 0; word < words; word++) {
    for (let bits = present[word]; bits != 0; bits &= bits - 1) {
      const gene = (word << 6) + <i32>ctz(bits);
      const value = sums[gene];
      sums[gene] = 0.0;
      if (value == 0.0) continue;
      if (value != floor(value) || value < 0.0 || value > <f64>i32.MAX_VALUE) job.unusual[0] = 1;
      const position = (cell << GENE_BITS) | gene;
      at = encode(code, at, previous, position, value);
      previous = position;
      count++;
    }
    present[word] = 0;
  }
  job.block.starts[cell + 1] = at;
  return count;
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
