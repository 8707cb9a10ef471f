import {
  countOf,
  EigengeneError,
  fact,
  inCode,
  noted,
  type Noted,
  readOptions,
  runStepsAsync,
  say,
  type SparseMatrix,
  type Steps,
} from "../core/index.js";
import { type PackedCounts, unpackBlock } from "./counts/block.js";
import { READ_COUNTS_OPTIONS, type ReadCountsOptions } from "./counts/request.js";
import { readPackedCounts } from "./read-source.js";
import type { Source } from "./source/locate.js";
import { Shelf } from "./spill/shelf.js";

/** Counts with their names and annotations. `notes` say what was chosen or set aside. */
export interface Counts extends Omit<PackedCounts, "blocks" | "diagnostics" | "record">, Noted {
  kind: "counts";
  /** Cells × genes: the transpose of a 10x or loom file, and of Seurat's matrix. */
  counts: SparseMatrix;
}

/** 6 GiB as a `SparseMatrix`. */
const MOST_ENTRIES = 2 ** 29;

/**
 * Reads the counts of an aligner's folder or archive, a 10x HDF5 file, an AnnData file or Zarr store, a loom file, a
 * Seurat object or SingleCellExperiment, or a table, as a sparse matrix with a row for each cell. It stands for
 * `Seurat::Read10X`, `readRDS` and scanpy's readers.
 *
 * A table is read as `readMatrix` reads it by default. What is not a count becomes `geneData` or `cellData`, a column
 * such as `symbol` or `gene_name` names the genes, and a missing count is an error.
 *
 * It throws `invalid-option` where the source has several samples or genomes and none is chosen, and `limit-exceeded`
 * beyond 2²⁹ counts. `openCells` takes the same sources without holding the matrix in memory.
 *
 * @example
 * const { counts, geneNames } = await readCounts("examples/pbmc700");
 */
export async function readCounts(source: Source, options?: ReadCountsOptions): Promise<Counts> {
  const caller = "readCounts";
  const settings = readOptions(caller, options, READ_COUNTS_OPTIONS);
  // The result is several times the size of the blocks, so spilling them would save little.
  const reading = readPackedCounts(caller, source, { ...settings, shelf: new Shelf(caller), withEmbeddings: true });
  const { blocks, ...described } = await runStepsAsync(caller, reading, settings);
  const counts = await runStepsAsync(caller, unpackAll(caller, { blocks, ...described }), settings);
  return { kind: "counts", counts, ...described, ...noted(described.diagnostics) };
}

function* unpackAll(caller: string, { blocks, cellNames, geneNames }: PackedCounts): Steps<SparseMatrix> {
  const total = blocks.reduce((sum, { entries }) => sum + entries, 0);
  if (total > MOST_ENTRIES) {
    const problem = say`${fact("entries", total, countOf(total, "count"))} are too many for one matrix.`;
    throw new EigengeneError("limit-exceeded", caller, problem, [inCode("use openCells or analyzeCells")]);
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
