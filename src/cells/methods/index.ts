// The methods of a data set that are not steps: they ask about a study, label it or write it. The data set and the worker's
// proxy both take theirs from here.
import { annotateMethod } from "./annotate.js";
import { columnsMethod } from "./columns.js";
import { compareMethod } from "./compare.js";
import { compositionMethod } from "./composition.js";
import { expressionMethod } from "./expression.js";
import { reviewMethod } from "./review.js";
import { scoreMethod } from "./score.js";
import { subsetMethod } from "./subset.js";
import { summarizeMethod } from "./summarize.js";
import { saveMethod, writeH5adMethod } from "./write.js";

export const METHODS = {
  /** Gives the kept cells an annotation of this name: by cluster, from marker genes, or from a labelled reference. */
  annotate: annotateMethod,
  /** The barcode and the annotations of each kept cell, in their order: the source's, its sample's and the results. */
  columns: columnsMethod,
  /** Tests each gene between samples, in each group of cells. The samples are the replicates, and not the cells. */
  compare: compareMethod,
  /** Tests whether each group's share of the cells differs between samples, which are the replicates. */
  composition: compositionMethod,
  /**
   * The log-normalised expression of a gene, given by name or id, in each kept cell. Where the source has a map of its
   * own and nothing has been filtered, that is every cell of the map.
   */
  expression: expressionMethod,
  /** The quality of each sample, the columns that describe the samples, and the verdicts on the cells and the clusters. */
  review: reviewMethod,
  /** Scores each gene set in each kept cell, against genes of like abundance. Each becomes an annotation of its name. */
  score: scoreMethod,
  /** The kept cells that have these labels or rows, as a data set of their own to analyse afresh. It copies no count. */
  subset: subsetMethod,
  /** The mean expression of some genes in each group of cells, and the share of its cells that express them. */
  summarize: summarizeMethod,
  /**
   * Writes the kept cells and genes, the results that stand and the record of steps as one compressed `.h5ad` file, which
   * scanpy opens and from which `openCells` resumes. Without a path it returns the file as a `Blob`.
   */
  save: saveMethod,
  writeH5ad: writeH5adMethod,
};

export type DataSetMethods = { [Name in keyof typeof METHODS]: ReturnType<(typeof METHODS)[Name]> };
