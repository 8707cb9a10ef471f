// The public interface of `eigengene/cells`.

export { analyzeCells, type CellDataSet, type CellResults, openCells } from "./cells/index.js";
export type * from "./cells/types.js";
