import { countOf, EigengeneError, type SparseMatrix, type Steps } from "../../core/index.js";
import { type Scope, withScope } from "../../engine/index.js";
import { reserveEntries, type Entries } from "../entries.js";
import { BLOCK_CELLS, type CountBlock, LONGEST_ENTRY_BYTES, MOST_GENES } from "./block.js";

/** The code that has come for a block so far. */
interface Pile {
  pieces: Uint8Array[];
  /** At least as many as the pieces hold. */
  entries: number;
  /** The pieces as a block, until another is added. */
  packed?: CountBlock;
}

/** Packs entries that come in any order into blocks of cells. */
export class Packer {
  private readonly caller: string;
  private readonly cells: number;
  private readonly genes: number;
  private readonly geneOfFeature: Int32Array;
  private readonly piles: Pile[];
  /** How many blocks the entries have gone past. */
  private passed = 0;

  /** `geneOfFeature` numbers the columns that are kept from 0 up, and has -1 for the others. */
  constructor(caller: string, cells: number, geneOfFeature: Int32Array) {
    this.caller = caller;
    this.cells = cells;
    this.genes = geneOfFeature.reduce((count, gene) => Math.max(count, gene + 1), 0);
    this.geneOfFeature = geneOfFeature;
    this.piles = Array.from({ length: Math.ceil(cells / BLOCK_CELLS) }, () => ({ pieces: [], entries: 0 }));
    if (this.genes > MOST_GENES) {
      const problem = `there are ${countOf(this.genes, "gene")}, over the limit of ${MOST_GENES.toLocaleString("en-US")}`;
      throw new EigengeneError("limit-exceeded", `${caller}: ${problem}. Check that cells and genes are not swapped.`);
    }
  }

  /** Takes entries whose rows are cells and whose columns are features. */
  add(scope: Scope, entries: Entries): void {
    const blocks = this.piles.length;
    const [counts, starts, ends] = Array.from({ length: 3 }, () => scope.allocate(Int32Array, blocks));
    const code = scope.reserve(Uint8Array, entries.count * LONGEST_ENTRY_BYTES);
    const geneOfFeature = scope.upload(Int32Array, this.geneOfFeature);
    scope.call("dealEntries", { entries, geneOfFeature, blocks, code, counts, starts, ends });

    const dealt = { counts: counts.view, starts: starts.view, ends: ends.view, code: code.view };
    for (const [block, pile] of this.piles.entries()) {
      if (dealt.ends[block] === dealt.starts[block]) continue;
      pile.pieces.push(dealt.code.slice(dealt.starts[block], dealt.ends[block]));
      pile.entries += dealt.counts[block];
      pile.packed = undefined;
    }

    // Most files are in the order of their cells, so a block that has been passed can be packed while more is inflated.
    const firstTouched = dealt.counts.findIndex((count) => count > 0);
    for (; this.passed < firstTouched; this.passed++) this.pack(this.passed);
  }

  *finish(): Steps<CountBlock[]> {
    const blocks: CountBlock[] = [];
    for (const [index, { packed }] of this.piles.entries()) {
      blocks.push(packed ?? this.pack(index));
      yield { step: "pack", done: blocks.length, total: this.piles.length };
    }
    return blocks;
  }

  private pack(index: number): CountBlock {
    const pile = this.piles[index];
    const firstCell = index * BLOCK_CELLS;
    const cells = Math.min(BLOCK_CELLS, this.cells - firstCell);
    const packed = withScope(this.caller, (scope) => ({ firstCell, ...packPile(scope, pile, cells, this.genes) }));
    this.piles[index] = { pieces: [packed.code], entries: packed.entries, packed };
    return packed;
  }
}

function packPile(scope: Scope, pile: Pile, cells: number, genes: number): Omit<CountBlock, "firstCell"> {
  const starts = scope.allocate(Int32Array, cells + 1);
  const unusual = scope.allocate(Uint8Array, 1);
  const code = scope.reserve(Uint8Array, pile.entries * LONGEST_ENTRY_BYTES);
  let length = 0;
  for (const piece of pile.pieces) {
    code.view.set(piece, length);
    length += piece.length;
  }
  const index = (): number => scope.call("indexBlock", { block: { starts, code }, length, cells, unusual });
  let entries = index();
  if (entries < 0) {
    const { rows: positions, cols: links, values } = reserveEntries(scope, pile.entries);
    const heads = scope.reserve(Int32Array, BLOCK_CELLS);
    const sums = scope.allocate(Float64Array, genes);
    const present = scope.allocate(Uint8Array, 8 * Math.ceil(genes / 64));
    length = scope.call("sortCode", { code, length, genes, heads, positions, values, links, sums, present });
    entries = index();
  }
  return {
    cells,
    entries,
    unusual: unusual.view[0] === 1,
    starts: starts.download(),
    code: code.part(0, length).download(),
  };
}

/** The blocks of a cells × genes matrix that has been through `readSparse`. */
export function* packSparse(caller: string, x: SparseMatrix): Steps<CountBlock[]> {
  const packer = new Packer(
    caller,
    x.rows,
    Int32Array.from({ length: x.cols }, (_, gene) => gene),
  );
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
