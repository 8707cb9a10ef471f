export * from "./public.js";

// For other folders.
export { withAnalysis } from "./analyze.js";
export { CSV_HEADINGS } from "./headings.js";
export { markerRows } from "./markers/rows.js";
export { type KeptCells, keptCellsOf } from "./methods/kept.js";
export { presetSteps } from "./methods/preset.js";
export { profilesOfDataSet } from "./methods/reference.js";
export { sampleTable } from "./methods/compare.js";
export { analysisOptions } from "./recipe.js";
export { contentsOf } from "./saved/contents.js";
export { isOfSavedRun } from "./saved/restore.js";
export type { Study } from "./study.js";
export { sampleQualityTable } from "./quality/by-sample.js";
