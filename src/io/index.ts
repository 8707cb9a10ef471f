export {
  BLOCK_CELLS,
  type BlockView,
  type CountBlock,
  type PackedCounts,
  unpackBlock,
  uploadBlock,
} from "./counts/block.js";
export { makeUnique, showList } from "./counts/names.js";
export { packSparse } from "./counts/packer.js";
export {
  type Counts,
  READ_COUNTS_OPTIONS,
  readCounts,
  type ReadCountsOptions,
  readPackedCounts,
} from "./read-counts.js";
export { readMatrix, type ReadMatrixOptions } from "./read-matrix.js";
export type { SingleSource, Source } from "./source/locate.js";
