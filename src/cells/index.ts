export * from "./public.js";

// For other folders.
export { type HeldAnalysis, withAnalysis } from "./analyze.js";
export { collectAfter } from "./collect.js";
export { CSV_HEADINGS } from "./headings.js";
export { markerRows } from "./markers/rows.js";
export { type KeptCells, keptCellsOf } from "./methods/kept.js";
export { presetSteps } from "./methods/preset.js";
export { profilesOfDataSet } from "./methods/reference.js";
export { formulaColumns } from "./methods/compare.js";
export { analysisOptions } from "./recipe.js";
export { contentsOf } from "./saved/contents.js";
export { isOfSavedRun } from "./saved/restore.js";
export { SKETCH_TITLES, sketchOf } from "./sketch/analysis.js";
export type { Study } from "./study.js";
export { sampleQualityTable } from "./quality/by-sample.js";

// For running passes elsewhere.
export { cutShard } from "./passes/cut.js";
export { inTurn, localExecutor } from "./passes/local.js";
export {
  type Executor,
  type Pass,
  passesOf,
  type SampleWork,
  type Shard,
  shardsOf,
  type Shuffle,
  type Stripe,
} from "./passes/pass.js";
export { asAsyncPart, runPhases } from "./progress.js";
export { TRAVELLERS } from "./travellers.js";
export type { Cells } from "./view.js";
export type { Checkpoints, Workplace } from "./workplace.js";
