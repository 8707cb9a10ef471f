// The samples of a view, and the cells of one of them.
import { rowsByCode } from "../core/index.js";
import type { Part } from "../io/index.js";
import { type Cells, keptEntries, keptIndices, type View } from "./view.js";

/** The kept cells of one sample. */
export interface KeptSample {
  /** It is `""` where the source says nothing of samples. */
  name: string;
  /** Its level among the view's `samples`. */
  code: number;
  /** Among the kept cells of all samples. */
  rows: Int32Array;
  /** Its first and its last cell, among all those of the source. */
  first: number;
  last: number;
}

/** The sample of each kept cell. */
export function sampleCodes({ samples, keptCells, cells }: View): Int32Array {
  return samples ? keptEntries(samples.codes, { keptCells, cells }) : new Int32Array(cells);
}

/** The samples that have a kept cell. */
export function samplesIn(view: View): KeptSample[] {
  const names = view.samples?.levels ?? [""];
  const cellOfRow = keptIndices(view.keptCells);
  return rowsByCode(sampleCodes(view), names.length).flatMap((rows, code) =>
    rows.length > 0
      ? { name: names[code], code, rows, first: cellOfRow[rows[0]], last: cellOfRow[rows[rows.length - 1]] }
      : [],
  );
}

/** A view of one sample. It covers only the blocks that the sample lies in, so its cost does not grow with the study. */
export function cellsOfSample(view: View, { code, rows, first, last }: KeptSample): Cells {
  const { samples, keptGenes, logged, logBase, targetSum } = view;
  const parts: Part[] = [];
  let [start, end] = [first, last];
  for (const part of view.parts) {
    const [from, to] = [first - part.firstCell, last - part.firstCell];
    const blocks = part.blocks.filter(({ firstCell, cells }) => firstCell <= to && firstCell + cells > from);
    if (blocks.length === 0) continue;
    const final = blocks[blocks.length - 1];
    start = Math.min(start, part.firstCell + blocks[0].firstCell);
    end = part.firstCell + final.firstCell + final.cells;
    parts.push({ ...part, blocks, firstCell: part.firstCell - start });
  }
  const keptCells = view.keptCells.slice(start, end);
  for (let cell = start; samples && cell < end; cell++) {
    if (samples.codes[cell] !== code) keptCells[cell - start] = 0;
  }
  return { parts, keptCells, keptGenes, cells: rows.length, logged, logBase, targetSum };
}
