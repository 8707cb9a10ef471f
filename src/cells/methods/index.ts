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
  /**
   * Gives the kept cells an annotation of this name, which no step discards and which subsets and saved studies carry.
   * `labels` is a label for each cluster, a factor with one for each kept cell, `MarkerLabels` or `ReferenceLabels`. A
   * cell that gets none is `"unknown"`.
   */
  annotate: annotateMethod,
  /** The `barcode`, the `cluster` and all annotations of the kept cells, in their order. */
  columns: columnsMethod,
  /**
   * Tests each gene between samples, in each group of cells. It sums the raw counts of each sample's cells, and tests
   * the sums with `differentialExpression`. Before any step runs, it throws on log-normalised values, a single sample,
   * a design that is confounded or has no replicates, and a column that varies within a sample. A group that too few
   * samples have is skipped with a warning.
   */
  compare: compareMethod,
  /**
   * Tests whether each group's share of the cells differs between samples, by a linear model of its log odds. Cells
   * without a label are left out, with a warning. It refuses the designs that `compare` does.
   */
  composition: compositionMethod,
  /**
   * The log-normalised expression of a gene, by name or id, in each kept cell. It waits only for `filter`, so a map
   * that is still forming can be coloured.
   */
  expression: expressionMethod,
  /** The quality of each sample, the columns that describe the samples, and the verdicts on the cells and the clusters. */
  review: reviewMethod,
  /**
   * Scores each gene set in each kept cell: its genes' mean expression, less that of random genes of like abundance, as
   * scanpy's `score_genes`. Each score also becomes an annotation. Genes that the data lack are left out, with a note.
   */
  score: scoreMethod,
  /**
   * A data set of the kept cells that have these labels, as in `{ type: ["T", "NK"] }`, or these rising rows of
   * `columns()`. No step has been taken on it, so its genes and components are its own. Its cells are not screened
   * again, and their former clusters are its column `parent_cluster`. It copies no count, and either can be closed
   * first.
   */
  subset: subsetMethod,
  /** The mean expression of some genes in each group of cells, and the share of its cells that express them. */
  summarize: summarizeMethod,
  /**
   * Writes the kept cells and genes, the results that stand and the record of steps as one compressed `.h5ad` file,
   * which scanpy opens and from which `openCells` resumes. Without a path it gives a `Blob`. It refuses the file that
   * it was opened from.
   */
  save: saveMethod,
  /** As `save`, with the `path` among the options. */
  writeH5ad: writeH5adMethod,
};

export type DataSetMethods = { [Name in keyof typeof METHODS]: ReturnType<(typeof METHODS)[Name]> };
