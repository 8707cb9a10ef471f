import * as kernels from "#generated/kernels";
import { countOf, EigengeneError, fact, indicesBelow, say, type SparseMatrix, type Steps } from "../../core/index.js";
import { type Scope, withScope } from "../../engine/index.js";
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
  /** How many blocks the entries have gone past. */
  private passed = 0;

  /** `geneOfFeature` numbers the columns that are kept from 0 up, and has -1 for the others. */
  constructor(caller: string, cells: number, geneOfFeature: Int32Array, shelf: Shelf) {
    this.caller = caller;
    this.shelf = shelf;
    this.cells = cells;
    this.genes = geneOfFeature.reduce((count, gene) => Math.max(count, gene + 1), 0);
    this.geneOfFeature = geneOfFeature;
    this.piles = Array.from({ length: Math.ceil(cells / BLOCK_CELLS) }, () => new Pile());
    this.packed = this.piles.map(() => undefined);
    if (this.genes > MOST_GENES) {
      const problem = say`there are ${countOf(this.genes, "gene")}, over the limit of ${fact("limit", MOST_GENES, MOST_GENES.toLocaleString("en-US"))}.`;
      throw new EigengeneError("limit-exceeded", caller, problem, ["check that cells and genes are not swapped"]);
    }
  }

  /** Takes entries whose rows are cells and whose columns are features. */
  add(scope: Scope, entries: Entries): void {
    const blocks = this.piles.length;
    const [counts, starts, ends] = Array.from({ length: 3 }, () => scope.allocate(Int32Array, blocks));
    const code = scope.reserve(Uint8Array, entries.count * LONGEST_ENTRY_BYTES);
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
    for (; this.passed < firstTouched; this.passed++) this.pack(this.passed);

    const waiting = this.piles.reduce((bytes, { waitingBytes }) => bytes + waitingBytes, 0);
    if (waiting > Math.max(Math.min(MOST_WAITING_BYTES, this.shelf.budget), LEAST_PIECE_BYTES * blocks)) {
      for (const pile of this.piles) pile.shelve(this.shelf);
    }
  }

  *finish(): Steps<CountBlock[]> {
    const blocks: CountBlock[] = [];
    for (const [index, packed] of this.packed.entries()) {
      blocks.push(packed ?? this.pack(index));
      yield { step: "pack", done: blocks.length, total: this.piles.length };
    }
    return blocks;
  }

  private pack(index: number): CountBlock {
    const pile = this.piles[index];
    const firstCell = index * BLOCK_CELLS;
    const cells = Math.min(BLOCK_CELLS, this.cells - firstCell);
    const packed = withScope(this.caller, (scope) => ({
      firstCell,
      ...packPile(scope, pile, this.shelf, cells, this.genes),
    }));
    this.piles[index] = Pile.of(packed);
    this.packed[index] = packed;
    return packed;
  }
}

function packPile(scope: Scope, pile: Pile, shelf: Shelf, cells: number, genes: number): Omit<CountBlock, "firstCell"> {
  const starts = scope.allocate(Int32Array, cells + 1);
  const unusual = scope.allocate(Uint8Array, 1);
  const code = scope.reserve(Uint8Array, pile.entries * LONGEST_ENTRY_BYTES);
  let length = pile.moveInto(code.view, shelf);
  const index = (): number => scope.call(kernels.indexBlock, { block: { starts, code }, length, cells, unusual });
  let entries = index();
  if (entries < 0) {
    const { rows: positions, cols: links, values } = reserveEntries(scope, pile.entries);
    const heads = scope.reserve(Int32Array, BLOCK_CELLS);
    const sums = scope.allocate(Float64Array, genes);
    const present = scope.allocate(Uint8Array, 8 * Math.ceil(genes / 64));
    length = scope.call(kernels.sortCode, { code, length, genes, heads, positions, values, links, sums, present });
    entries = index();
  }
  return {
    cells,
    entries,
    unusual: unusual.view[0] === 1,
    starts: starts.download(),
    code: shelf.put(code.view.subarray(0, length)),
  };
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
