// The methods of a data set that are not steps: they ask about a study, label it or write it. The data set and the worker's
// proxy both take theirs from here.
import { columnsMethod } from "./columns.js";
import { compareMethod } from "./compare.js";
import { expressionMethod } from "./expression.js";
import { subsetMethod } from "./subset.js";
import { saveMethod, writeH5adMethod } from "./write.js";

export const METHODS = {
  /** The barcode and the annotations of each kept cell, in their order: the source's, its sample's and the results. */
  columns: columnsMethod,
  /** Tests each gene between samples, in each group of cells. The samples are the replicates, and not the cells. */
  compare: compareMethod,
  /**
   * The log-normalised expression of a gene, given by name or id, in each kept cell. Where the source has a map of its
   * own and nothing has been filtered, that is every cell of the map.
   */
  expression: expressionMethod,
  /** The kept cells that have these labels, as a data set of their own to analyse afresh. It copies no count. */
  subset: subsetMethod,
  /**
   * Writes the kept cells and genes, the results that stand and the record of steps as one compressed `.h5ad` file, which
   * scanpy opens and from which `openCells` resumes. Without a path it returns the file as a `Blob`.
   */
  save: saveMethod,
  writeH5ad: writeH5adMethod,
};

export type Methods = { [Name in keyof typeof METHODS]: ReturnType<(typeof METHODS)[Name]> };
