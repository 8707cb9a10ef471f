// The rules for each step's options. One that has no default here is fitted to the data by its step.
import { is, type Rules, type Supervision } from "../core/index.js";
import { READ_COUNTS_OPTIONS } from "../io/index.js";
import type {
  AnalyzeCellsOptions,
  CellPcaOptions,
  CellTsneOptions,
  CellUmapOptions,
  ClusterOptions,
  FilterOptions,
  NeighborsOptions,
  OpenCellsOptions,
  SelectGenesOptions,
} from "./types.js";

type StepRules<Options> = Rules<Omit<Options, keyof Supervision>>;

export const OPEN_OPTIONS = {
  input: is.oneOf("counts", "logNormalized").optional(),
  ...READ_COUNTS_OPTIONS,
} satisfies Rules<OpenCellsOptions>;

export const FILTER_OPTIONS = {
  minGenes: is.integer({ min: 0, below: 2 ** 31 }).or(200),
  minCells: is.integer({ min: 0 }).or(3),
  maxPercentMito: is.number({ min: 0, max: 100 }).or(100),
  mitoGenes: is.arrayOf(is.string()).optional(),
} satisfies StepRules<FilterOptions>;

export const SELECT_GENES_OPTIONS = {
  variableGenes: is.integer({ min: 1 }).optional(),
} satisfies StepRules<SelectGenesOptions>;

export const PCA_OPTIONS = { components: is.integer({ min: 1 }).optional() } satisfies StepRules<CellPcaOptions>;

export const NEIGHBORS_OPTIONS = { neighbors: is.integer({ min: 2 }).optional() } satisfies StepRules<NeighborsOptions>;

export const CLUSTER_OPTIONS = {
  clusters: is.oneOf("kmeans").or("kmeans"),
  k: is.integer({ min: 1 }).optional(),
  seed: is.seed(),
} satisfies StepRules<ClusterOptions>;

export const TSNE_OPTIONS = {
  perplexity: is.number({ min: 1 }).optional(),
  maxIter: is.integer({ min: 0, max: 1_000_000 }).optional(),
  seed: is.seed(),
} satisfies StepRules<CellTsneOptions>;

export const UMAP_OPTIONS = {
  minDist: is.number({ min: 0, max: 1 }).or(0.5),
  epochs: is.integer({ min: 0, max: 1_000_000 }).optional(),
  seed: is.seed(),
} satisfies StepRules<CellUmapOptions>;

export const ANALYZE_OPTIONS = {
  ...FILTER_OPTIONS,
  ...SELECT_GENES_OPTIONS,
  ...PCA_OPTIONS,
  ...NEIGHBORS_OPTIONS,
  ...CLUSTER_OPTIONS,
  embedding: is.oneOf("tsne", "umap", "both", "none").optional(),
  ...TSNE_OPTIONS,
  ...UMAP_OPTIONS,
  ...OPEN_OPTIONS,
} satisfies Rules<AnalyzeCellsOptions>;

/** The defaults, for data that is large enough for them. */
export const DEFAULTS = { variableGenes: 2000, components: 50, neighbors: 15, k: 10, perplexity: 30 };
