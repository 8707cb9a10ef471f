import {
  type Diagnosed,
  diagnosed,
  type Diagnostic,
  EigengeneError,
  is,
  isForeignTable,
  isRecord,
  isSequence,
  isVector,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  pickRows,
  type ProgressListener,
  readDenseOrSparse,
  readOptions,
  requireSameLength,
  type Rules,
  runSteps,
  say,
  set,
  showPosition,
  type SparseMatrix,
  storedValues,
  withNames,
} from "../../core/index.js";
import { readAsDense } from "../../linalg/index.js";
import { hasMissing } from "../numerics/missing.js";
import { associateColumns, associateVectors, type CorrelationMethod } from "./association.js";
import { constantWarnings, infiniteWarnings, rowsOf } from "./lines.js";
import { marginOf } from "./margins.js";

export interface CorrelationOptions {
  /**
   * `"pearson"` (the default) measures a straight line. `"spearman"` and `"kendall"` go by ranks, so they measure any
   * rising or falling relation and resist outliers. Kendall's takes one pair of columns at a time, on one thread, and
   * so is the slowest for many columns.
   */
  method?: CorrelationMethod;
  /**
   * What a missing value does.
   *
   * - `"everything"` (the default): its variable's results are `NaN`.
   * - `"all.obs"`: it is an error.
   * - `"complete.obs"`: its row is left out. It is an error if no row is left, where `"na.or.complete"` gives `NaN`.
   * - `"pairwise.complete.obs"`: its row is left out of its own variable's pairs only. That keeps the most data, but is
   *   slower, and the matrix may not be positive definite.
   */
  use?: "everything" | "all.obs" | "complete.obs" | "na.or.complete" | "pairwise.complete.obs";
  onProgress?: ProgressListener;
}

/** It has warnings only where a column is constant or has an infinite value, so that its correlations are `NaN`. */
export interface CorrelationMatrix extends Matrix, Partial<Diagnosed> {}

const CORRELATION_OPTIONS = {
  method: is.oneOf("pearson", "spearman", "kendall").or("pearson"),
  use: is.oneOf("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs").or("everything"),
  onProgress: is.progress(),
} satisfies Rules<CorrelationOptions>;

type AnyMatrix = MatrixLike | SparseMatrix;

/**
 * The correlation of two vectors, or of each pair of columns of one matrix or two, like R's `cor`. Rows are
 * observations, and `x` and `y` need as many. The result has a row for each column of `x`, and a column for each of
 * `y`. A constant variable gives `NaN`, as does one with an infinite value unless it is ranked; a matrix then has a
 * warning that names it.
 *
 * @example
 * cor({ dose: [1, 2, 3, 4], response: [2.1, 3.9, 6.5, 6.1] }, { method: "spearman" })
 */
export function cor(x: Numbers, y: Numbers, options?: CorrelationOptions): number;
export function cor(x: AnyMatrix, options?: CorrelationOptions): CorrelationMatrix;
export function cor(
  x: AnyMatrix | Numbers,
  y?: AnyMatrix | Numbers | null,
  options?: CorrelationOptions,
): CorrelationMatrix;
export function cor(x: unknown, y?: unknown, options?: unknown): number | CorrelationMatrix {
  return associate("cor", x, ...sortArguments(y, options));
}

/**
 * The covariance, with the divisor n − 1, like R's `cov`. Its arguments and the shape of its result are those of `cor`.
 *
 * @example
 * cov([1, 2, 3, 4], [2.1, 3.9, 6.5, 6.1])
 */
export function cov(x: Numbers, y: Numbers, options?: CorrelationOptions): number;
export function cov(x: AnyMatrix, options?: CorrelationOptions): Matrix;
export function cov(x: AnyMatrix | Numbers, y?: AnyMatrix | Numbers | null, options?: CorrelationOptions): Matrix;
export function cov(x: unknown, y?: unknown, options?: unknown): number | Matrix {
  return associate("cov", x, ...sortArguments(y, options));
}

/** The options may stand in the place of `y`. Every kind of matrix holds an array, and they hold none. */
function sortArguments(y: unknown, options: unknown): [y: unknown, options: unknown] {
  const isOptions = options === undefined && isRecord(y) && !isForeignTable(y) && !Object.values(y).some(isSequence);
  return isOptions ? [undefined, y] : [y ?? undefined, options];
}

function associate(caller: "cor" | "cov", x: unknown, y: unknown, options: unknown): number | CorrelationMatrix {
  const { method, use, onProgress } = readOptions(caller, options, CORRELATION_OPTIONS);
  if (isVector(x) && y === undefined) {
    const problem = say`${option("x")} is one vector.`;
    const remedies = [say`give ${option("y")} too`, "give a matrix with a column for each variable"];
    throw new EigengeneError("invalid-argument", caller, problem, remedies);
  }
  let left = readDenseOrSparse(caller, "x", x);
  let right = y === undefined ? undefined : readAsDense(caller, "y", y);
  if (right) requireSameLength(caller, { x: { length: left.rows }, y: { length: right.rows } });

  const pairwise = use === "pairwise.complete.obs";
  if (use !== "everything" && !pairwise && [left, right].some((part) => part && hasMissing(storedValues(part)))) {
    [left, right] = completeRows(caller, use, right ? [left, right] : [left]);
  }
  const measure = { method, correlate: caller === "cor", pairwise };
  if (isVector(x) && right && isVector(y)) return associateVectors(storedValues(left), right.data, measure);

  const result: CorrelationMatrix = runSteps(associateColumns(caller, left, right, measure), onProgress);
  withNames(result, { rowNames: left.colNames, colNames: (right ?? left).colNames });
  if (!measure.correlate || left.rows < 2) return result;
  const warnings = hasMissing(result.data)
    ? [...explainNaN("x", left, method), ...(right ? explainNaN("y", right, method) : [])]
    : [];
  if (warnings.length > 0) Object.assign(result, diagnosed(warnings));
  if (right) return result;
  // As in R, a variable's correlation with itself is 1 whatever it holds, unless pairs are judged one by one.
  for (let at = 0; at < result.data.length; at += result.cols + 1) {
    if (!pairwise || !Number.isNaN(result.data[at])) result.data[at] = 1;
  }
  return result;
}

/** The matrices without the rows in which any of them has a missing value. */
function completeRows(caller: string, use: string, parts: (Matrix | SparseMatrix)[]): Matrix[] {
  const matrices = parts.map((part) => readAsDense(caller, "x", part));
  const rows = matrices.map(rowsOf);
  const isComplete = rows[0].map((_, row) => !rows.some((part) => hasMissing(part[row])));
  if (use === "all.obs") {
    const problem = `${showPosition("row", isComplete.indexOf(false))} has a missing value.`;
    throw new EigengeneError("non-finite", caller, problem, ["fill it in", set("use", "complete.obs")]);
  }
  if (use === "complete.obs" && !isComplete.includes(true)) {
    const problem = "every row has a missing value.";
    throw new EigengeneError("degenerate-data", caller, problem, [set("use", "pairwise.complete.obs")]);
  }
  const kept = [...isComplete.keys()].filter((row) => isComplete[row]);
  return matrices.map((matrix) => pickRows(matrix, kept));
}

function explainNaN(name: string, x: Matrix | SparseMatrix, method: CorrelationMethod): Diagnostic[] {
  const constant = constantWarnings(name, x, marginOf("cor", x, "column", "variance", true), "correlations");
  return method === "pearson" ? [...constant, ...infiniteWarnings(name, x, "correlations")] : constant;
}
