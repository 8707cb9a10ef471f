// Orders a block's code by cell and gene, without comparing two entries.
import { Pointer } from "../support/pointer";
import { BLOCK_CELLS, decode, encode, GENE_BITS, GENE_MASK, NOWHERE } from "./code";


@unmanaged
export class Sorter {
  code: Pointer<u8>;
  /** Working space for each entry. */
  positions: Pointer<i32>;
  order: Pointer<i32>;
  values: Pointer<f64>;
  /** Zeros: a sum for each gene, and a bit for each in so many `words`. */
  sums: Pointer<f64>;
  present: Pointer<u64>;
  words: i32;
}

export const SORTER_BYTES = (<i32>offsetof<Sorter>() + 7) & ~7;

/** Sorts `length` bytes of code in place, and returns their new length. `ends` is working space for each cell. */
export function sortCode(sorter: Sorter, length: i32, ends: Pointer<i32>): i32 {
  groupByCell(sorter, decode(sorter.code, length, -1, sorter.positions, sorter.values), ends);
  let at = 0;
  for (let cell = 0, start = 0; cell < BLOCK_CELLS; start = ends[cell++]) {
    const count = ends[cell] - start;
    if (count == 0) continue;
    // Genes rise in a file that is in their order, and fall in many of Cell Ranger's.
    const rising = sorter.order.from(start);
    const falling = rising.from(count - 1);
    let end = writeIfRising(sorter, rising, 1, count, at);
    if (end < 0) end = writeIfRising(sorter, falling, -1, count, at);
    if (end < 0) {
      gatherCell(sorter, rising, count);
      end = writeGathered(sorter, cell, at);
    }
    at = end;
  }
  return at;
}

/** Lists each cell's entries in `order` as they came, and leaves where each cell's list ends. */
function groupByCell(sorter: Sorter, count: i32, ends: Pointer<i32>): void {
  const positions = sorter.positions;
  const order = sorter.order;
  ends.clear(BLOCK_CELLS + 1);
  for (let entry = 0; entry < count; entry++) ends[(positions[entry] >> GENE_BITS) + 1] += 1;
  for (let cell = 1; cell < BLOCK_CELLS; cell++) ends[cell] += ends[cell - 1];
  for (let entry = 0; entry < count; entry++) {
    const cell = positions[entry] >> GENE_BITS;
    const place = ends[cell];
    order[place] = entry;
    ends[cell] = place + 1;
  }
}

/** Writes the listed entries at `at`, and returns where the next cell goes, or -1 if their genes do not rise. */
function writeIfRising(sorter: Sorter, list: Pointer<i32>, step: i32, count: i32, at: i32): i32 {
  const code = sorter.code;
  let previous = NOWHERE;
  for (; count > 0; count--, list = list.from(step)) {
    const position = sorter.positions[list[0]];
    const value = sorter.values[list[0]];
    if (position <= previous) return -1;
    if (value == 0.0) continue;
    at = encode(code, at, previous, position, value);
    previous = position;
  }
  return at;
}

/** Spreads the listed entries over the genes. */
function gatherCell(sorter: Sorter, list: Pointer<i32>, count: i32): void {
  const sums = sorter.sums;
  const present = sorter.present;
  for (let i = 0; i < count; i++) {
    const gene = sorter.positions[list[i]] & GENE_MASK;
    sums[gene] += sorter.values[list[i]];
    present[gene >> 6] |= (<u64>1) << gene;
  }
}

/** Writes the gathered cell at `at`, clears the sums and bits, and returns where the next cell goes. */
function writeGathered(sorter: Sorter, cell: i32, at: i32): i32 {
  const code = sorter.code;
  const sums = sorter.sums;
  const present = sorter.present;
  let previous = NOWHERE;
  for (let word = 0; word < sorter.words; word++) {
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
