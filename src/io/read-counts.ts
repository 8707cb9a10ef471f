import {
  type AsyncSteps,
  countOf,
  EigengeneError,
  is,
  type Labels,
  type Matrix,
  readOptions,
  type Rules,
  runStepsAsync,
  type SparseMatrix,
  type Steps,
  type Supervision,
  SUPERVISION_OPTIONS,
} from "../core/index.js";
import { type CountNames, type PackedCounts, unpackBlock } from "./counts/block.js";
import type { Source } from "./source/locate.js";
import type { Choice } from "./tenx/find.js";
import { readTenx } from "./tenx/read.js";

export interface ReadCountsOptions extends Choice, Supervision {}

export interface Counts extends CountNames {
  kind: "counts";
  /** Cells × genes. */
  counts: SparseMatrix;
  /** The annotations of the cells that the file holds, by column. A 10x folder holds none. */
  cellData: Record<string, Labels>;
  /** The embeddings of the cells that the file holds, by name. A 10x folder holds none. */
  embeddings: Record<string, Matrix>;
}

export const READ_COUNTS_OPTIONS = {
  sample: is.string().optional(),
  genome: is.string().optional(),
  ...SUPERVISION_OPTIONS,
} satisfies Rules<ReadCountsOptions>;

/** 6 GiB as a `SparseMatrix`. */
const MOST_ENTRIES = 2 ** 29;

/**
 * Reads the gene expression counts of a 10x Genomics folder, as a sparse matrix with a row for each cell.
 *
 * @example
 * const { counts, geneNames } = await readCounts("examples/pbmc700");
 */
export async function readCounts(source: Source, options?: ReadCountsOptions): Promise<Counts> {
  const caller = "readCounts";
  const settings = readOptions(caller, options, READ_COUNTS_OPTIONS);
  const packed = await runStepsAsync(caller, readPackedCounts(caller, source, settings), settings);
  const counts = await runStepsAsync(caller, unpackAll(caller, packed), settings);
  const { cellNames, geneNames, geneIds } = packed;
  return { kind: "counts", counts, cellNames, geneNames, geneIds, cellData: {}, embeddings: {} };
}

/** Reads counts into blocks of cells. Its progress has the steps "read" and "pack". */
export function readPackedCounts(
  caller: string,
  source: unknown,
  settings: ReadCountsOptions,
): AsyncSteps<PackedCounts> {
  return readTenx({ caller, signal: settings.signal }, source, settings);
}

function* unpackAll(caller: string, { blocks, cellNames, geneNames }: PackedCounts): Steps<SparseMatrix> {
  const total = blocks.reduce((sum, { entries }) => sum + entries, 0);
  if (total > MOST_ENTRIES) {
    const message = `${caller}: ${countOf(total, "count")} are too many for one matrix. Use openCells or analyzeCells.`;
    throw new EigengeneError("limit-exceeded", message);
  }
  const rowPointers = new Int32Array(cellNames.length + 1);
  const colIndices = new Int32Array(total);
  const values = new Float64Array(total);
  for (const block of blocks) {
    const part = unpackBlock(caller, block, geneNames.length);
    const start = rowPointers[block.firstCell];
    rowPointers.set(
      part.rowPointers.map((pointer) => start + pointer),
      block.firstCell,
    );
    colIndices.set(part.colIndices, start);
    values.set(part.values, start);
    yield { step: "unpack", done: block.firstCell + block.cells, total: cellNames.length };
  }
  return { rows: cellNames.length, cols: geneNames.length, rowPointers, colIndices, values };
}
