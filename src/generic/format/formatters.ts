// A subject's file imports types only, so that `format` brings none of the library's methods into a bundle.
import { formatFactor } from "./data.js";
import {
  formatBayesNet,
  formatBayesQuery,
  formatNaiveBayes,
  formatNeuralNet,
  formatRandomForest,
  formatSvm,
} from "./subjects/classifiers.js";
import { formatEigen, formatQr, formatSvd } from "./subjects/decompositions.js";
import { formatPcaTables, formatPrcomp } from "./subjects/pca.js";
import { formatKnn, formatTsne, formatUmap } from "./subjects/embeddings.js";
import {
  formatAnova,
  formatAov,
  formatAovStrata,
  formatByRow,
  formatLm,
  formatManova,
  formatMlm,
  formatNls,
  formatTukey,
} from "./subjects/linear-models.js";
import {
  formatCrossValidation,
  formatFactanal,
  formatFeatureTests,
  formatLda,
  formatPls,
  formatSimca,
} from "./subjects/latent-models.js";
import { formatMixed } from "./subjects/mixed-models.js";
import { formatComponents, formatGraph, formatLeiden, formatShortestPath } from "./subjects/networks.js";
import {
  formatClassPrediction,
  formatDevianceAnalysis,
  formatFirth,
  formatGlm,
  formatMultinom,
  formatRoc,
} from "./subjects/generalized-models.js";
import {
  formatCellAnalysis,
  formatCellClusters,
  formatCellFilter,
  formatCellMarkers,
  formatCellPca,
  formatCellTable,
} from "./subjects/cells.js";
import { formatDifferentialExpression, formatSampleCheck } from "./subjects/expression.js";
import type { MethodsFor } from "../../core/index.js";
import type { FitKind } from "../../models/index.js";
import type { ListedKind, Results } from "../kinds.js";
import {
  formatChooseK,
  formatCmdscale,
  formatDiana,
  formatDistances,
  formatHclust,
  formatKmeans,
  formatLeaderCluster,
  formatPam,
  formatSilhouette,
  formatSom,
} from "./subjects/clustering.js";
import { formatGeneSets } from "./subjects/gene-sets.js";
import { formatEffectSize, formatPairwise, formatPower, formatTest } from "./subjects/tests.js";
import { formatBootstrap, formatMcmc, formatPosterior } from "./subjects/resampling.js";
import { formatColumnDescriptions, formatDensity, formatDescription, formatHistogram } from "./subjects/summaries.js";

/** The kinds that read best field by field. */
type Unformatted = "regressionPrediction" | "mlmPrediction" | "counts" | "cellAnnotations";

/** The kinds that say in words what they are, for `formatDescribed`. */
type Described = Extract<Results[keyof Results], { description: string[] }>["kind"];

/** The formatter of each `kind` of result. A fit that is not here has `formatFit`. */
export const FORMATTERS = {
  factor: formatFactor,
  description: formatDescription,
  columnDescriptions: formatColumnDescriptions,
  histogram: formatHistogram,
  density: formatDensity,
  bootstrap: formatBootstrap,
  posterior: formatPosterior,
  mcmc: formatMcmc,
  eigen: formatEigen,
  qr: formatQr,
  svd: formatSvd,
  prcomp: formatPrcomp,
  pcaTables: formatPcaTables,
  differentialExpression: formatDifferentialExpression,
  enrichment: formatGeneSets,
  gsea: formatGeneSets,
  sampleCheck: formatSampleCheck,

  dist: formatDistances,
  hclust: formatHclust,
  diana: formatDiana,
  kmeans: formatKmeans,
  pam: formatPam,
  leaderCluster: formatLeaderCluster,
  som: formatSom,
  silhouette: formatSilhouette,
  chooseK: formatChooseK,
  cmdscale: formatCmdscale,

  lm: formatLm,
  aov: formatAov,
  aovStrata: formatAovStrata,
  anova: formatAnova,
  manova: formatManova,
  tukeyHSD: formatTukey,
  mlm: formatMlm,
  nls: formatNls,
  lmer: formatMixed,
  prediction: formatByRow,
  influence: formatByRow,

  svm: formatSvm,
  randomForest: formatRandomForest,
  neuralNet: formatNeuralNet,
  naiveBayes: formatNaiveBayes,
  bayesNet: formatBayesNet,
  bayesQuery: formatBayesQuery,
  pls: formatPls,
  plsda: formatPls,
  oplsda: formatPls,
  lda: formatLda,
  simca: formatSimca,
  factanal: formatFactanal,
  crossValidation: formatCrossValidation,
  featureTests: formatFeatureTests,
  classPrediction: formatClassPrediction,

  test: formatTest,
  pairwise: formatPairwise,
  power: formatPower,
  effectSize: formatEffectSize,
  knn: formatKnn,
  tsne: formatTsne,
  umap: formatUmap,

  graph: formatGraph,
  shortestPath: formatShortestPath,
  components: formatComponents,
  leiden: formatLeiden,
  glm: formatGlm,
  glmer: formatMixed,
  anovaGlm: formatDevianceAnalysis,
  multinom: formatMultinom,
  firth: formatFirth,
  roc: formatRoc,
  cellAnalysis: formatCellAnalysis,
  cellFilter: formatCellFilter,
  cellPca: formatCellPca,
  cellClusters: formatCellClusters,
  cellMarkers: formatCellMarkers,
  cellTable: formatCellTable,
} satisfies MethodsFor<Results, Exclude<ListedKind, Unformatted | Described>, FitKind>;
