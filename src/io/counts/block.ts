// Counts in blocks of cells, at about two bytes a count. assembly/cells/code.ts describes the code.
// The code is on a shelf, outside the engine's memory, so it holds no scope open and may be on disk.
import * as kernels from "#generated/kernels";
import type { Diagnostic, SparseMatrix } from "../../core/index.js";
import { downloadSparse, type Scope, type Span, withScope } from "../../engine/index.js";
import type { StoredRecord } from "../anndata/record/format.js";
import type { Shelved } from "../spill/shelf.js";
import type { Annotations } from "./annotations.js";

export { BLOCK_CELLS, LONGEST_ENTRY_BYTES, MOST_GENES } from "#generated/kernels";

export const USUAL_ENTRY_BYTES = 2;

/** The non-zero counts of consecutive cells. */
export interface CountBlock {
  firstCell: number;
  cells: number;
  entries: number;
  /** Whether some value is not a whole number from 0 to 2³¹. */
  unusual: boolean;
  /** Cell `i` has the code from `starts[i]` up to `starts[i + 1]`. */
  starts: Int32Array;
  code: Shelved;
}

export interface CountNames {
  /** The barcodes. */
  cellNames: string[];
  /** The symbols. A repeated one gets `-1`, `-2` and so on, as in scanpy. */
  geneNames: string[];
  /** The ids, or the names where there are none. */
  geneIds: string[];
}

/** What every reader of counts gives. */
export interface PackedCounts extends CountNames, Annotations {
  /** Which matrix of an HDF5 file, Zarr store or R object was read. */
  layer?: string;
  /** The names of all the file's matrices, as the option `layer` takes them. */
  layers?: string[];
  /** The base of the values, where the file says that they are logarithms to a base other than e. */
  logBase?: number;
  /** What the reader chose or set aside. */
  diagnostics?: Diagnostic[];
  /** What was saved with a study, if that was asked for and the file is still as it was written. */
  record?: StoredRecord;
  blocks: CountBlock[];
}

/** A block as kernels take it. */
export interface BlockView {
  starts: Span<Int32Array>;
  code: Span<Uint8Array>;
}

export function uploadBlock(scope: Scope, { starts, code }: CountBlock): BlockView {
  const view = { starts: scope.upload(Int32Array, starts), code: scope.reserve(Uint8Array, code.length) };
  code.readInto(view.code.view);
  return view;
}

export function unpackBlock(caller: string, block: CountBlock, genes: number): SparseMatrix {
  return withScope(caller, (scope) => {
    const target = {
      rows: block.cells,
      cols: genes,
      rowPointers: scope.allocate(Int32Array, block.cells + 1),
      colIndices: scope.allocate(Int32Array, block.entries),
      values: scope.allocate(Float64Array, block.entries),
    };
    scope.call(kernels.unpackBlock, { block: uploadBlock(scope, block), target });
    return downloadSparse(target);
  });
}
