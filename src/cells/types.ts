// The options and results of the single-cell steps.
import type { Matrix, MatrixLike, SparseMatrix, Supervision } from "../core/index.js";
import type { TsneResult, UmapResult } from "../explore/index.js";
import type { ReadCountsOptions, Source } from "../io/index.js";

/** Cells × genes counts in memory, such as `readCounts` gives. Names default to the matrix's, or to indices. */
export interface CellCounts {
  counts: SparseMatrix | MatrixLike;
  cellNames?: string[];
  geneNames?: string[];
  geneIds?: string[];
}

export type CellSource = Source | CellCounts | SparseMatrix | Matrix;

export interface OpenCellsOptions extends ReadCountsOptions {
  /**
   * What the values are. Values that are not whole numbers are refused unless this is given, so that nothing is
   * normalised twice. `"logNormalized"` values are used as they are.
   */
  input?: "counts" | "logNormalized";
}

export interface FilterOptions extends Supervision {
  /** Keeps the cells in which at least this many genes are detected. By default, 200. */
  minGenes?: number;
  /** Then keeps the genes that are detected in at least this many of the kept cells. By default, 3. */
  minCells?: number;
  /** Keeps the cells with at most this percentage of their counts in mitochondrial genes. By default, 100. */
  maxPercentMito?: number;
  /** The mitochondrial genes, by name or id. By default, those whose name starts with `MT-` in any letter case. */
  mitoGenes?: string[];
}

export interface SelectGenesOptions extends Supervision {
  /** How many variable genes to select. By default, 2,000. */
  variableGenes?: number;
}

export interface CellPcaOptions extends Supervision {
  /** How many principal components to compute. By default, 50. */
  components?: number;
}

export interface NeighborsOptions extends Supervision {
  /** The size of each cell's neighbourhood, the cell itself included, as in scanpy. By default, 15. */
  neighbors?: number;
}

export interface ClusterOptions extends Supervision {
  /** The clustering method. */
  clusters?: "kmeans";
  /** How many clusters k-means makes. By default, 10. */
  k?: number;
  seed?: number;
}

export interface CellTsneOptions extends Supervision {
  /** About how many neighbours each cell attends to. By default, 30. */
  perplexity?: number;
  /** How many iterations t-SNE takes. By default, 750. */
  maxIter?: number;
  seed?: number;
}

export interface CellUmapOptions extends Supervision {
  /** How closely UMAP may pack cells, from 0 to 1. By default 0.5, as in scanpy. */
  minDist?: number;
  /** How many epochs UMAP takes. By default 500, or 200 for more than 10,000 cells. */
  epochs?: number;
  seed?: number;
}

export type CellEmbedding = "tsne" | "umap" | "both" | "none";

export interface AnalyzeCellsOptions
  extends
    OpenCellsOptions,
    FilterOptions,
    SelectGenesOptions,
    CellPcaOptions,
    NeighborsOptions,
    ClusterOptions,
    CellTsneOptions,
    CellUmapOptions {
  /** Which maps to make. By default, `"tsne"`. */
  embedding?: CellEmbedding;
}

/** The steps of `analyzeCells`, in order. In the progress events of each, `done / total` rises to 1. */
export type CellStep = "read" | "filter" | "selectGenes" | "pca" | "neighbors" | "cluster" | "tsne" | "umap";

/** Quality metrics, with an entry for each cell. They count every gene, whether or not it is kept. */
export interface QualityMetrics {
  totalCounts: Float64Array;
  genesDetected: Int32Array;
  /** From 0 to 100. It is 0 for a cell without counts. */
  percentMito: Float64Array;
}

export interface FilterResult {
  /** The kept cells, in the order of the source. Every later result has a row or an entry for each. */
  cellNames: string[];
  /** The kept genes. */
  geneNames: string[];
  /** The metrics of the kept cells. */
  qc: QualityMetrics;
  /** The genes that `percentMito` counts. */
  mitoGenes: string[];
  /** The data before filtering: its size, the metrics of all its cells, and 1 for each cell that was kept. */
  unfiltered: { cells: number; genes: number; qc: QualityMetrics; kept: Uint8Array };
}

export interface CellPca {
  /** Cells × components. */
  scores: Matrix;
  /** Variable genes × components. */
  rotation: Matrix;
  /** The variance of each component. */
  variance: Float64Array;
  /** Each component's share of all the variance in the variable genes, from 0 to 1. */
  varianceExplained: Float64Array;
}

export interface CellClusters {
  /** Each cell's cluster. They are numbered from 0, the largest first. */
  cluster: Int32Array;
  /** The number of cells in each cluster. */
  size: Int32Array;
}

/** The options that a run used, with the defaults filled in and fitted to the data. Passing them again repeats it. */
export interface CellSettings extends Omit<AnalyzeCellsOptions, keyof Supervision> {
  input: "counts" | "logNormalized";
  minGenes: number;
  minCells: number;
  maxPercentMito: number;
  variableGenes: number;
  components: number;
  clusters: "kmeans";
  k: number;
  embedding: CellEmbedding;
  seed: number;
}

export interface CellAnalysis extends FilterResult {
  kind: "cellAnalysis";
  /** The names of the variable genes, in the order of the source. */
  variableGenes: string[];
  pca: CellPca;
  clusters: CellClusters;
  /** The maps that `embedding` asks for. */
  tsne?: TsneResult;
  umap?: UmapResult;
  /** How long each step took, in the order in which they ran. */
  seconds: Partial<Record<CellStep, number>>;
  options: CellSettings;
  warnings: string[];
}
