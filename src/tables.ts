// The public interface of `eigengene/tables`: the part of `eigengene/io` that leads to no reader of HDF5 or Zarr.
// esbuild writes a chunk for each reader that an entry point leads to, whether an app can reach it or not.

export { readGeneSets } from "./io/read-gene-sets.js";
export { readMatrix } from "./io/read-matrix.js";
export { readSheetNames } from "./io/read-sheet-names.js";
export { readTable } from "./io/read-table.js";
export { writeTable } from "./io/write-table.js";
