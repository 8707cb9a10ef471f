import * as kernels from "#generated/kernels";
import { Packing, SORTER_BYTES } from "#generated/kernels";
import { countOf, EigengeneError, fact, indicesBelow, say, type SparseMatrix, type Steps } from "../../core/index.js";
import { engineInfo, type Scope, withScope } from "../../engine/index.js";
import { reserveEntries, type Entries } from "../entries.js";
import type { Shelf } from "../spill/shelf.js";
import { BLOCK_CELLS, type CountBlock, LONGEST_ENTRY_BYTES, MOST_GENES } from "./block.js";
import { Pile } from "./pile.js";

/**
 * A file in the order of its genes brings a little for every block at a time. That waits until there is this much in
 * all, or the shelf's budget if it is less, so that it goes to disk in pieces worth a write.
 */
const MOST_WAITING_BYTES = 2 ** 26;
const LEAST_PIECE_BYTES = 2 ** 12;

/** Blocks are packed together, one for each thread, until they have this many entries. Each takes 30 bytes meanwhile. */
const BATCH_ENTRIES = 2 ** 21;
const WORK_PER_ENTRY = 10;

const WORD_BYTES = 8;

/** Packs entries that come in any order into blocks of cells. */
export class Packer {
  private readonly caller: string;
  private readonly cells: number;
  private readonly genes: number;
  private readonly geneOfFeature: Int32Array;
  private readonly shelf: Shelf;
  private readonly piles: Pile[];
  /** Each pile as a block, until more is added to it. */
  private readonly packed: (CountBlock | undefined)[];
  /** The buffers of piles that have been packed, for the next to use. */
  private readonly spares: Uint8Array[] = [];
  /** How many blocks the entries have gone past. */
  private passed = 0;

  /** `geneOfFeature` numbers the columns that are kept from 0 up, and has -1 for the others. */
  constructor(caller: string, cells: number, geneOfFeature: Int32Array, shelf: Shelf) {
    this.caller = caller;
    this.shelf = shelf;
    this.cells = cells;
    this.genes = geneOfFeature.reduce((count, gene) => Math.max(count, gene + 1), 0);
    this.geneOfFeature = geneOfFeature;
    this.piles = Array.from({ length: Math.ceil(cells / BLOCK_CELLS) }, () => new Pile(this.spares));
    this.packed = this.piles.map(() => undefined);
    if (this.genes > MOST_GENES) {
      const problem = say`there are ${countOf(this.genes, "gene")}, over the limit of ${fact("limit", MOST_GENES, MOST_GENES.toLocaleString("en-US"))}.`;
      throw new EigengeneError("limit-exceeded", caller, problem, ["check that cells and genes are not swapped"]);
    }
  }

  /** Takes entries whose rows are cells and whose columns are features. */
  add(scope: Scope, entries: Entries): void {
    const blocks = this.piles.length;
    const [counts, ends] = [scope.allocate(Int32Array, blocks), scope.allocate(Int32Array, blocks)];
    // V8 copies from shared memory a byte at a time, unless the source and the target are aligned alike.
    const starts = scope.upload(
      Int32Array,
      this.piles.map(({ waitingBytes }) => waitingBytes),
    );
    const code = scope.reserve(Uint8Array, entries.count * LONGEST_ENTRY_BYTES + blocks * WORD_BYTES);
    const geneOfFeature = scope.upload(Int32Array, this.geneOfFeature);
    scope.call(kernels.dealEntries, { entries, geneOfFeature, blocks, code, counts, starts, ends });

    const dealt = { counts: counts.view, starts: starts.view, ends: ends.view, code: code.view };
    for (let block = 0; block < blocks; block++) {
      if (dealt.ends[block] === dealt.starts[block]) continue;
      this.piles[block].add(dealt.code.subarray(dealt.starts[block], dealt.ends[block]), dealt.counts[block]);
      this.packed[block] = undefined;
    }

    // Most files are in the order of their cells, so a block that has been passed can be packed while more is inflated.
    const firstTouched = dealt.counts.findIndex((count) => count > 0);
    for (let end = this.endOfBatch(this.passed); end <= firstTouched; end = this.endOfBatch(end)) {
      this.pack(this.passed, end);
      this.passed = end;
    }

    const waiting = this.piles.reduce((bytes, { waitingBytes }) => bytes + waitingBytes, 0);
    if (waiting > Math.max(Math.min(MOST_WAITING_BYTES, this.shelf.budget), LEAST_PIECE_BYTES * blocks)) {
      for (const pile of this.piles) pile.shelve(this.shelf);
    }
  }

  *finish(): Steps<CountBlock[]> {
    for (let done = 0; done < this.piles.length;) {
      const end = this.endOfBatch(done);
      this.pack(done, end);
      done = end;
      yield { step: "pack", done, total: this.piles.length };
    }
    return this.packed as CountBlock[];
  }

  private endOfBatch(first: number): number {
    const most = Math.min(first + engineInfo().threads, this.piles.length);
    let end = first + 1;
    for (let entries = this.piles[first]?.entries; end < most && entries < BATCH_ENTRIES; end++) {
      entries += this.piles[end].entries;
    }
    return end;
  }

  /** Packs those of the blocks from `first` up to `end` that need it. */
  private pack(first: number, end: number): void {
    const indices = Array.from(indicesBelow(end - first), (at) => first + at).filter((index) => !this.packed[index]);
    const piles = indices.map((index) => this.piles[index]);
    if (piles.length === 0) return;
    const blocks = withScope(this.caller, (scope) => packPiles(scope, piles, this.shelf, this.genes));
    for (const [at, index] of indices.entries()) {
      const firstCell = index * BLOCK_CELLS;
      const cells = Math.min(BLOCK_CELLS, this.cells - firstCell);
      this.packed[index] = { ...blocks[at], firstCell, cells, starts: blocks[at].starts.subarray(0, cells + 1) };
      piles[at].restart(blocks[at]);
    }
  }
}

function packPiles(
  scope: Scope,
  piles: Pile[],
  shelf: Shelf,
  genes: number,
): Omit<CountBlock, "firstCell" | "cells">[] {
  const firstEntries = [0];
  // In whole words, so that each block's code is aligned.
  for (const [at, { entries }] of piles.entries()) {
    firstEntries.push(firstEntries[at] + WORD_BYTES * Math.ceil(entries / WORD_BYTES));
  }
  const total = firstEntries[piles.length];
  const code = scope.reserve(Uint8Array, total * LONGEST_ENTRY_BYTES);
  const packings = scope.allocate(Int32Array, piles.length * Packing.Fields);
  const starts = scope.reserve(Int32Array, piles.length * (BLOCK_CELLS + 1));
  const { rows: positions, cols: order, values } = reserveEntries(scope, total);
  const codeOf = (at: number): Uint8Array => code.view.subarray(firstEntries[at] * LONGEST_ENTRY_BYTES);
  const packingOf = (at: number): Int32Array => packings.view.subarray(at * Packing.Fields);
  for (const [at, pile] of piles.entries()) {
    packingOf(at)[Packing.FirstEntry] = firstEntries[at];
    packingOf(at)[Packing.Length] = pile.moveInto(codeOf(at), shelf);
  }

  const scratchBytes = SORTER_BYTES + WORD_BYTES * (genes + Math.ceil(genes / 64));
  const plan = { items: piles.length, grain: 1, work: WORK_PER_ENTRY * total, scratchBytes };
  scope.parallel(kernels.packBlocks, { packings, code, starts, genes, positions, order, values }, plan);
  return piles.map((_, at) => ({
    entries: packingOf(at)[Packing.Entries],
    unusual: packingOf(at)[Packing.Unusual] === 1,
    starts: starts.part(at * (BLOCK_CELLS + 1), (at + 1) * (BLOCK_CELLS + 1)).download(),
    code: shelf.put(codeOf(at).subarray(0, packingOf(at)[Packing.Length])),
  }));
}

/** The blocks of a cells × genes matrix that has been through `readSparse`. */
export function* packSparse(caller: string, x: SparseMatrix, shelf: Shelf): Steps<CountBlock[]> {
  const packer = new Packer(caller, x.rows, indicesBelow(x.cols), shelf);
  for (let top = 0; top < x.rows; top += BLOCK_CELLS) {
    const bottom = Math.min(top + BLOCK_CELLS, x.rows);
    const [start, end] = [x.rowPointers[top], x.rowPointers[bottom]];
    withScope(caller, (scope) => {
      const entries = reserveEntries(scope, end - start);
      for (let row = top; row < bottom; row++) {
        entries.rows.view.fill(row, x.rowPointers[row] - start, x.rowPointers[row + 1] - start);
      }
      entries.cols.view.set(x.colIndices.subarray(start, end));
      entries.values.view.set(x.values.subarray(start, end));
      packer.add(scope, entries);
    });
    yield { step: "read", done: bottom, total: x.rows };
  }
  return yield* packer.finish();
}
