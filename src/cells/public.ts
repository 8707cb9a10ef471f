export type { CellCounts, CellSource, SampleEntry, StudySource, Where } from "../io/index.js";
export {
  analyzeCells,
  type AnalyzeCellsOptions,
  type CellAnalysis,
  type CellSettings,
  type CellStep,
  type WholeAnalysisOptions,
} from "./analyze.js";
export { type CellDataSet, type CellResults, openCells, type ResumeOptions } from "./data-set.js";
export type { CellMarkers, MarkerTable } from "./markers/find.js";
export type { CellLabels } from "./labels/labelling.js";
export type { AnnotateOptions, GivenLabels, MarkerLabels, ReferenceLabels } from "./methods/annotate.js";
export type { CompareOptions } from "./methods/compare.js";
export type { CompositionOptions } from "./methods/composition.js";
export type { CellExpressionOptions } from "./methods/expression.js";
export type { CellReview } from "./methods/review.js";
export type { CellScores, ScoreOptions } from "./methods/score.js";
export type { SummarizeOptions } from "./methods/summarize.js";
export type { CellComposition, CompositionTable } from "./questions/composition.js";
export type { CellSummary } from "./questions/summary.js";
export type { CellComparison, ComparisonTable } from "./questions/pseudobulk.js";
export type { CellTable } from "./questions/table.js";
export type { OpenCellsOptions } from "./open.js";
export { type CellEmbedding, type CellOptionInfo, type CellStepInfo, cellSteps } from "./recipe.js";
export type { CellClusters, ClusterOptions } from "./steps/cluster.js";
export type { FilterResult, Unfiltered } from "./quality/result.js";
export type { SampleQualityTable } from "./quality/by-sample.js";
export type { CellRecipe } from "./recipes.js";
export type { FilterOptions } from "./steps/index.js";
export type { CellDoublets, DoubletOptions } from "./steps/doublets.js";
export type { CellIntegration, IntegrateOptions } from "./steps/integrate.js";
export type { MarkersOptions } from "./steps/markers.js";
export type { NeighborsOptions } from "./steps/neighbors.js";
export type { CellPca, CellPcaOptions } from "./steps/pca.js";
export type { QualityMetrics } from "./steps/quality.js";
export type { SelectGenesOptions } from "./steps/select-genes.js";
export type { CellTsneOptions } from "./steps/tsne.js";
export type { CellUmapOptions } from "./steps/umap.js";
