// The public interface of `eigengene/io`.

export { readCounts, readMatrix, writeH5ad } from "./io/index.js";
export type {
  AnalysisToWrite,
  Annotations,
  Counts,
  ReadCountsOptions,
  ReadMatrixOptions,
  SingleSource,
  Source,
  SpillOptions,
  WriteH5adOptions,
} from "./io/index.js";
