// Zarr lets a writer leave out a chunk that has only the fill value, so a chunk that is absent may or may not be lost.
// It is an error where something shows that it was lost. The others are counted in a note.
import { countOf, type Diagnostic, type EigengeneError, fact, type LabelList, note, say } from "../../core/index.js";
import type { Columns } from "../counts/annotations.js";
import { type CountBlock, unpackBlock } from "../counts/block.js";
import { type Box, invalidStore, type Origin, type Store } from "./store.js";
import { COPY_AGAIN } from "../source/file.js";

/** Totals are often kept as float32. */
const TOTAL_TOLERANCE = 1e-5;

export function lostChunk(
  store: Pick<Store, "caller" | "name">,
  path: string,
  { start }: Box,
  evidence: string,
): EigengeneError {
  const problem = `lacks the chunk of ${path} that starts at position ${start.join(", ")}, though ${evidence}`;
  return invalidStore(store, problem, COPY_AGAIN);
}

/** Those that have been met so far. */
export function absentChunks(store: Origin, path: string): Box[] {
  return [...(store.absentChunks?.get(path)?.values() ?? [])];
}

/** Checks an index or a list of categories that has been read. Its entries differ, so no chunk has only one value. */
export function requireDistinctChunks(store: Store, column: string, isIndex: boolean): void {
  for (const path of [column, `${column}/values`, `${column}/codes`]) {
    const lost = absentChunks(store, path).find(({ count }) => isIndex || count[0] > 1);
    if (lost) throw lostChunk(store, path, lost, "it holds names");
  }
}

/** Checks a dense matrix against any annotation that has the total, or the number of genes, of its other cells. */
export function requireTotals(
  store: Origin,
  path: string,
  blocks: CountBlock[],
  genes: number,
  cellData: Columns,
): void {
  const chunks = absentChunks(store, path);
  if (chunks.length === 0) return;
  const totals: number[] = [];
  const detected: number[] = [];
  for (const block of blocks) {
    const { rowPointers, values } = unpackBlock(store.caller, block, genes);
    for (let cell = 0; cell < block.cells; cell++) {
      const counts = values.subarray(rowPointers[cell], rowPointers[cell + 1]);
      totals.push(counts.reduce((sum, count) => sum + count, 0));
      detected.push(counts.length);
    }
  }
  const chunkOfCell = new Array<Box | undefined>(totals.length);
  for (const chunk of chunks) chunkOfCell.fill(chunk, chunk.start[0], chunk.start[0] + chunk.count[0]);

  function shortCell(column: LabelList, found: number[]): number {
    if (!(column instanceof Float64Array)) return -1;
    const agrees = (cell: number): boolean => Math.abs(column[cell] - found[cell]) <= TOTAL_TOLERANCE * found[cell];
    const whole = [...found.keys()].filter((cell) => !chunkOfCell[cell]);
    if (!whole.every(agrees) || !whole.some((cell) => found[cell] > 0)) return -1;
    return found.findIndex((value, cell) => !agrees(cell) && column[cell] > value);
  }
  for (const [name, column] of Object.entries(cellData)) {
    const chunk = chunkOfCell[Math.max(shortCell(column, totals), shortCell(column, detected))];
    if (chunk) throw lostChunk(store, path, chunk, `the annotation ${name} says that its cells have more counts`);
  }
}

export function noteOnAbsentChunks({ absentChunks }: Store): Diagnostic[] {
  if (!absentChunks?.size) return [];
  const count = [...absentChunks.values()].reduce((sum, { size }) => sum + size, 0);
  const found = say`Found ${fact("count", count, countOf(count, "chunk"))} absent from ${{ arrays: [...absentChunks.keys()] }}`;
  return [
    note("absent-chunks", say`${found}, which Zarr reads as empty. That is right unless the store was copied in part.`),
  ];
}
