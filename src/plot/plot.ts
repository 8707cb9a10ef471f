import type { Figure } from "#dom";
import {
  type ArgumentsOfKind,
  callByKind,
  isRecord,
  isResult,
  type Matrix,
  type MethodsFor,
  methodFor,
  type ResultOfKind,
} from "../core/index.js";
import type { ListedKind, Results } from "../generic/index.js";
import type { FitKind, WithShared } from "../models/index.js";
import { type AdvisedKind, hasAdvice, noUsualPlot } from "./advice.js";
import { plotCellMap } from "./cell-map.js";
import { plotImportance } from "./classifiers/importance.js";
import { plotValidation } from "./classifiers/validation.js";
import { plotDendrogram } from "./cluster/dendrogram.js";
import { plotElbow } from "./cluster/elbow.js";
import { plotSilhouette } from "./cluster/silhouette.js";
import { plotCounts, type PlotCountsOptions } from "./distribution/counts.js";
import { plotBins, plotBootstrap, plotDensity } from "./distribution/histogram.js";
import { plotEmbedding } from "./embedding/embedding.js";
import { plotEnrichment } from "./enrichment.js";
import {
  plotCoefficients,
  plotContrast,
  plotEffectSize,
  plotMarginalMeans,
  plotTest,
  plotTukey,
} from "./estimates/intervals.js";
import { plotPosterior } from "./estimates/posterior.js";
import { plotPower } from "./estimates/power.js";
import { plotMarkers } from "./markers.js";
import { plotDiagnostics, plotInfluence } from "./models/diagnostics.js";
import { plotModel } from "./models/fit.js";
import { plotCoxScreen, plotFeatureTests } from "./models/feature-tests.js";
import { plotRoc } from "./models/roc.js";
import { plotSamples } from "./models/samples.js";
import { plotVolcano } from "./models/volcano.js";
import { plotNetwork } from "./network/network.js";
import { plotDoses } from "./outcomes/doses.js";
import { plotForest } from "./outcomes/forest.js";
import { plotPath } from "./outcomes/path.js";
import { plotProportionality } from "./outcomes/proportionality.js";
import { plotSurvival } from "./outcomes/survival.js";
import { plotLoadings } from "./reduce/loadings.js";
import { plotScores } from "./reduce/scores.js";
import { plotScree } from "./reduce/scree.js";

/** The kinds that have no usual plot. For some, `noUsualPlot` knows what to draw instead. */
type UnplottedKind =
  | AdvisedKind
  | "cellTable"
  | "eigen"
  | "qr"
  | "svd"
  | "columnDescriptions"
  | "pcaTables"
  | "knn"
  | "som"
  | "shortestPath"
  | "bayesNet"
  | "bayesQuery"
  | "regressionPrediction"
  | "mlmPrediction"
  | "counts"
  | "cellAnnotations";

/** The usual plot of each `kind` of result. A fit that is not here has `plotCoefficients`. */
const PLOTS = {
  factor: plotCounts,
  histogram: plotBins,
  density: plotDensity,

  test: plotTest,
  effectSize: plotEffectSize,
  bootstrap: plotBootstrap,
  power: plotPower,
  posterior: plotPosterior,
  mcmc: plotPosterior,

  lm: plotModel,
  aov: plotModel,
  glm: plotModel,
  firth: plotModel,
  nls: plotModel,
  lmer: plotDiagnostics,
  glmer: plotForest,
  coxph: plotForest,
  coxZph: plotProportionality,
  survfit: plotSurvival,
  coxScreen: plotCoxScreen,
  doseResponse: plotDoses,
  glmnet: plotPath,
  cvGlmnet: plotPath,
  influence: plotInfluence,
  tukeyHSD: plotTukey,
  emmeans: plotMarginalMeans,
  contrast: plotContrast,
  mlm: plotCoefficients,
  roc: plotRoc,
  differentialExpression: plotVolcano,
  enrichment: plotEnrichment,
  gsea: plotEnrichment,
  sampleCheck: plotSamples,
  featureTests: plotFeatureTests,

  cellAnalysis: plotCellMap,
  cellPca: plotScree,
  cellMarkers: plotMarkers,

  prcomp: plotScores,
  pls: plotScores,
  plsda: plotScores,
  oplsda: plotScores,
  lda: plotScores,
  factanal: plotLoadings,
  randomForest: plotImportance,
  crossValidation: plotValidation,
  hclust: plotDendrogram,
  diana: plotDendrogram,
  chooseK: plotElbow,
  silhouette: plotSilhouette,
  tsne: plotEmbedding,
  umap: plotEmbedding,
  cmdscale: plotEmbedding,
  graph: plotNetwork,
} satisfies MethodsFor<Results, Exclude<ListedKind, UnplottedKind>, FitKind>;

type Plots = Omit<WithShared<typeof PLOTS, typeof plotCoefficients>, UnplottedKind>;

/**
 * The usual plot of a result, like R's `plot`. The options are those of the plot that it chooses. For a result that has
 * none, it throws, and says which plot to use.
 *
 * @example
 * plot(lm("y ~ x", { x: [1, 2, 3, 4], y: [2.1, 3.9, 6.2, 7.8] }), { title: "Growth" })
 */
export function plot<Kind extends keyof Plots>(
  result: ResultOfKind<Plots, Kind>,
  ...rest: ArgumentsOfKind<Plots, Kind>
): Figure;
export function plot(counts: Matrix, options?: PlotCountsOptions): Figure;
export function plot(result: unknown, ...rest: unknown[]): unknown {
  if (isTable(result)) return plotCounts(result, rest[0] as PlotCountsOptions);
  if (!isResult(result) || hasAdvice(result.kind) || !methodFor(PLOTS, result, plotCoefficients)) {
    throw noUsualPlot(result);
  }
  return callByKind("plot", PLOTS, result, rest, plotCoefficients);
}

/** What `table` gives has no kind: it is a matrix of counts with named columns. */
function isTable(value: unknown): value is Matrix {
  if (!isRecord(value) || "kind" in value || !value.colNames || !(value.data instanceof Float64Array)) return false;
  return value.data.every((count) => Number.isInteger(count) && count >= 0);
}
