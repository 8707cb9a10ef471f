// The public interface of `eigengene/cells`.

export { analyzeCells } from "./analyze.js";
export { type CellDataSet, type CellResults, openCells } from "./data-set.js";
export type * from "./types.js";
