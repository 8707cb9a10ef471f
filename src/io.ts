// The public interface of `eigengene/io`.

export { readCounts, readMatrix } from "./io/index.js";
export type { Counts, ReadCountsOptions, ReadMatrixOptions, SingleSource, Source } from "./io/index.js";
