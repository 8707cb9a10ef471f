// A view says which counts a step works on. It never changes: leaving out cells or genes makes another view of the same
// blocks, and copies no count.
import { rowsByCode } from "../core/index.js";
import type { CountNames, CountSet } from "../io/index.js";

/** The names, the samples and the masks cover all the cells and genes of the parts, kept or not. */
export interface View extends CountNames, Pick<CountSet, "parts" | "samples" | "sharedGenes"> {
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
export function keepCells(view: View, passes: (row: number) => boolean): View {
  let [row, cells] = [0, 0];
  const keptCells = view.keptCells.map((isKept) => {
    const stays = Number(isKept === 1 && passes(row++));
    cells += stays;
    return stays;
  });
  return { ...view, keptCells, cells };
}

/** The view with only the cells of these rows, which rise. */
export function keepRows(view: View, rows: ArrayLike<number>): View {
  if (rows.length === view.cells) return view;
  let next = 0;
  return keepCells(view, (row) => row === rows[next] && ++next > 0);
}

/** The view with only those of its genes that pass a test, which is given each one's number. */
export function keepGenes(view: View, passes: (gene: number) => boolean): View {
  return { ...view, keptGenes: view.keptGenes.map((isKept, gene) => Number(isKept === 1 && passes(gene))) };
}

/** The kept cells of one sample. */
export interface Sample {
  /** It is `""` where the source says nothing of samples. */
  name: string;
  /** Its level among the view's `samples`. */
  code: number;
  /** Among the kept cells of all samples. */
  rows: Int32Array;
}

/** The sample of each kept cell. */
export function sampleCodes({ samples, keptCells, cells }: View): Int32Array {
  return samples?.codes.filter((_, cell) => keptCells[cell]) ?? new Int32Array(cells);
}

/** The samples that have a kept cell. */
export function samplesIn(view: View): Sample[] {
  const names = view.samples?.levels ?? [""];
  return rowsByCode(sampleCodes(view), names.length)
    .map((rows, code) => ({ name: names[code], code, rows }))
    .filter(({ rows }) => rows.length > 0);
}

/**
 * Where the entries that a mask keeps stand among all the entries, or among those of a `wider` mask that keeps them too.
 * This is how a result that was made for more cells follows a view of fewer.
 */
export function keptIndices(mask: Uint8Array, wider?: Uint8Array): number[] {
  const indices: number[] = [];
  for (let at = 0, index = 0; at < mask.length; at++) {
    if (mask[at]) indices.push(index);
    index += wider ? wider[at] : 1;
  }
  return indices;
}
