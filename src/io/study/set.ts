// The counts of a study: those of one or more files, under one list of cells and one of genes.
import { type AsyncSteps, type Factor, type Indices, pickRows } from "../../core/index.js";
import { pickAnnotations } from "../counts/annotations.js";
import type { CountBlock, PackedCounts } from "../counts/block.js";
import { type Names, packNames, pickNames } from "../counts/cell-names.js";

/** The counts that came from one file. */
export interface Part {
  blocks: CountBlock[];
  /** Where its cells start among those of the set. */
  firstCell: number;
  /** The set's number for each of its genes. Absent where they are the same. */
  geneOfColumn?: Int32Array;
}

export interface CountSet extends Omit<PackedCounts, "blocks" | "cellNames"> {
  cellNames: Names;
  parts: Part[];
  /** 1 for each gene that every part lists. A part that lacks a gene has not measured it, which is no count of 0. */
  sharedGenes?: Uint8Array;
  /** Each cell's sample, where that is known. Every level has a cell. */
  samples?: Factor;
  /** The columns of `cellData` that describe the samples, and not each cell. */
  sampleColumns?: string[];
  /** Where the source has antibodies beside its genes: their counts in the same cells, with them in the genes' place. */
  readAntibodies?: (caller: string, signal?: AbortSignal) => AsyncSteps<CountSet>;
}

/** From so many cells on, their names are worth packing. */
const MOST_LISTED_NAMES = 2 ** 21;

export function setOf({ blocks, cellNames: names, ...described }: PackedCounts): CountSet {
  const cellNames = names.length > MOST_LISTED_NAMES ? packNames(names) : names;
  return { ...described, cellNames, parts: [{ blocks, firstCell: 0 }] };
}

/** The set of only some cells, whose numbers rise. It reads its counts from the blocks of the whole, and copies none. */
export function pickCells(set: CountSet, cells: Indices): CountSet {
  const parts: Part[] = [];
  let taken = 0;
  for (const { blocks, firstCell, geneOfColumn } of set.parts) {
    const part: Part = { blocks: [], firstCell: taken, geneOfColumn };
    for (const block of blocks) {
      const start = firstCell + block.firstCell;
      const places: number[] = [];
      while (cells[taken] < start + block.cells) places.push(cells[taken++] - start);
      if (places.length > 0) part.blocks.push(partOfBlock(block, places, taken - places.length - part.firstCell));
    }
    if (part.blocks.length > 0) parts.push(part);
  }
  const embeddings = Object.entries(set.embeddings).map(([name, matrix]) => [name, pickRows(matrix, cells)] as const);
  const { readAntibodies: ofAll } = set;
  return {
    ...set,
    ...(ofAll && {
      async *readAntibodies(caller, signal) {
        return pickCells(yield* ofAll(caller, signal), cells);
      },
    }),
    parts,
    cellNames: pickNames(set.cellNames, cells),
    cellData: pickAnnotations(set.cellData, cells),
    embeddings: Object.fromEntries(embeddings),
    samples: set.samples && withUsedLevels(set.samples, cells),
  };
}

/** Some entries of a factor, without the levels that none of them has. */
export function withUsedLevels({ levels, codes }: Factor, rows?: Indices): Factor {
  const picked = rows ? new Int32Array(rows).map((row) => codes[row]) : codes;
  const used = new Set(picked);
  const kept = [...levels.keys()].filter((code) => used.has(code));
  const renumbered = new Map(kept.map((code, place) => [code, place]));
  return {
    kind: "factor",
    levels: kept.map((code) => levels[code]),
    codes: picked.map((code) => renumbered.get(code) ?? -1),
  };
}

/** Each cell's code can be read by itself, so that of some cells is a block too. */
function partOfBlock(whole: CountBlock, places: number[], firstCell: number): CountBlock {
  if (places.length === whole.cells) return { ...whole, firstCell };
  const starts = new Int32Array(places.length + 1);
  for (const [at, place] of places.entries()) {
    starts[at + 1] = starts[at] + whole.starts[place + 1] - whole.starts[place];
  }
  const length = starts[places.length];
  function readInto(target: Uint8Array): void {
    const code = new Uint8Array(whole.code.length);
    whole.code.readInto(code);
    for (const [at, place] of places.entries()) {
      target.set(code.subarray(whole.starts[place], whole.starts[place + 1]), starts[at]);
    }
  }
  // No entry is shorter than two bytes, so there are at most so many.
  const entries = Math.min(whole.entries, length >> 1);
  return { ...whole, firstCell, cells: places.length, entries, starts, code: { length, readInto } };
}
