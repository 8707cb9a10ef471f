// A view says which counts a step works on. It never changes: leaving out cells or genes makes another view of the same
// blocks, and copies no count.
import { type CountSet, keepNames, type Names } from "../io/index.js";

/** All that a pass needs to know. The masks cover all the cells and genes of the parts. */
export interface Cells extends Pick<CountSet, "parts"> {
  /** 1 for each cell that is kept. Results have a row for each of those, in order. */
  keptCells: Uint8Array;
  keptGenes: Uint8Array;
  /** How many cells are kept. */
  cells: number;
  /** Whether the values are `log1p` of normalised counts already, and the base of that, if it is not e. */
  logged: boolean;
  logBase?: number;
  /** The total that the kept genes of each cell are scaled to. */
  targetSum: number;
}

/** The names and the samples are of all the cells and genes, kept or not. */
export interface View
  extends Cells, Pick<CountSet, "cellNames" | "geneNames" | "geneIds" | "samples" | "sharedGenes"> {}

export const TARGET_SUM = 10_000;

/** All the cells of a set, and the genes that all its samples list. */
export function viewOf(source: CountSet, logged: boolean): View {
  const { parts, cellNames, geneNames, geneIds, samples, sharedGenes, logBase } = source;
  return {
    parts,
    cellNames,
    geneNames,
    geneIds,
    samples,
    sharedGenes,
    keptCells: new Uint8Array(cellNames.length).fill(1),
    keptGenes: sharedGenes ?? new Uint8Array(geneIds.length).fill(1),
    cells: cellNames.length,
    logged,
    ...(logged && { logBase }),
    targetSum: TARGET_SUM,
  };
}

/** The view with only those of its cells that pass a test, which is given each one's row. */
export function keepCells<Kind extends Cells>(view: Kind, passes: (row: number) => boolean): Kind {
  const keptCells = new Uint8Array(view.keptCells.length);
  let [row, cells] = [0, 0];
  for (let cell = 0; cell < keptCells.length; cell++) {
    if (view.keptCells[cell] === 0 || !passes(row++)) continue;
    keptCells[cell] = 1;
    cells++;
  }
  return { ...view, keptCells, cells };
}

/** The view with only the cells of these rows, which rise. */
export function keepCellsAt<Kind extends Cells>(view: Kind, rows: ArrayLike<number>): Kind {
  if (rows.length === view.cells) return view;
  let next = 0;
  return keepCells(view, (row) => {
    const isNext = row === rows[next];
    if (isNext) next++;
    return isNext;
  });
}

/** The view with only those of its genes that pass a test, which is given each one's number. */
export function keepGenes(view: View, passes: (gene: number) => boolean): View {
  return { ...view, keptGenes: view.keptGenes.map((isKept, gene) => Number(isKept === 1 && passes(gene))) };
}

/** Of a list over all the cells, the entries of the kept ones. */
export function keptEntries<List extends Float64Array | Int32Array>(
  all: List,
  { keptCells, cells }: Pick<Cells, "keptCells" | "cells">,
): List {
  const kept = new (all.constructor as new (length: number) => List)(cells);
  for (let cell = 0, row = 0; cell < keptCells.length; cell++) if (keptCells[cell]) kept[row++] = all[cell];
  return kept;
}

/**
 * Where the entries that a mask keeps stand among all the entries, or among those of a `wider` mask that keeps them too.
 * This is how a result that was made for more cells follows a view of fewer.
 */
export function keptIndices(mask: Uint8Array, wider?: Uint8Array): Int32Array {
  let count = 0;
  for (let at = 0; at < mask.length; at++) count += mask[at];
  const indices = new Int32Array(count);
  for (let at = 0, index = 0, found = 0; at < mask.length; at++) {
    if (mask[at]) indices[found++] = index;
    index += wider ? wider[at] : 1;
  }
  return indices;
}

/** The numbers of the kept genes. */
export function keptGenesOf({ keptGenes }: Cells): number[] {
  return Array.from(keptIndices(keptGenes));
}

export function keptNames({ cellNames, keptCells, cells }: View): Names {
  return keepNames(cellNames, keptCells, cells);
}
