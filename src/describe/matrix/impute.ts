// Filling by neighbours follows Troyanskaya et al. (2001), "Missing value estimation methods for DNA microarrays".
import * as kernels from "#generated/kernels";
import {
  countOf,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  type Matrix,
  type MatrixLike,
  readMatrixLike,
  readOptions,
  refuseOptions,
  type Rules,
  set,
  showPosition,
  warning,
  withNames,
} from "../../core/index.js";
import { uploadDense, withScope } from "../../engine/index.js";
import { IMPUTE_METHODS, requireNoNegative } from "./amounts.js";
import { judgeValues } from "./judge-values.js";
import { rowsOf } from "./lines.js";
import { marginOf } from "./margins.js";
import { measureColumns } from "./scale.js";

export type ImputeMethod = (typeof IMPUTE_METHODS)[number];

export interface ImputeOptions {
  /**
   * What fills a gap.
   *
   * - `"mean"` (the default): its column's mean, which suits values that are missing by chance, and shrinks the
   *   variance.
   * - `"halfMinimum"`: half of its column's least positive value, for amounts that were too small to detect. It is not
   *   for logarithms: a negative value is an error, and other signs of them give a warning.
   * - `"knn"`: the mean of the nearest rows that have the value, each weighted by one over its distance (Troyanskaya
   *   and others 2001). It keeps correlations, but its time grows with the square of the rows. To take genes as the
   *   neighbours, as that paper does, transpose `x`.
   */
  method?: ImputeMethod;
  /** For `"knn"` only: how many neighbours. By default 10. More give a steadier value, nearer to the column's mean. */
  k?: number;
  /**
   * For `"knn"` only: whether distances, which are over the columns that both rows have, are in each column's standard
   * deviations. By default true, so that no column of large values decides alone.
   */
  scale?: boolean;
}

/** What was learnt from some rows, with which their gaps or those of other rows are filled. */
export interface Filling {
  /** For each column. With `neighbors`, only for a gap that none of them can fill. */
  values: Float64Array;
  neighbors?: { donors: Matrix; weights: Float64Array; k: number };
}

const USUAL_NEIGHBORS = 10;

/** The differences between values that a search for neighbours may take: about a minute's worth. */
const MOST_DIFFERENCES = 1e11;

const IMPUTE_OPTIONS = {
  method: is.oneOf(...IMPUTE_METHODS).or("mean"),
  k: is.integer({ min: 1 }).or(USUAL_NEIGHBORS),
  scale: is.boolean().or(true),
} satisfies Rules<ImputeOptions>;

/**
 * Fills the missing values of a matrix whose rows are samples. That suits `prcomp`, `kmeans` or `tsne`. It would make a
 * test too sure, and `crossValidate` has an option of its own. A column with no value at all is an error.
 *
 * @example
 * impute({ glucose: [480, null, 790], lactate: [110, 120, null] }, { method: "halfMinimum" })
 */
export function impute(x: MatrixLike, options?: ImputeOptions): Matrix & Partial<Diagnosed> {
  const { method, k, scale } = readOptions("impute", options, IMPUTE_OPTIONS);
  if (method !== "knn" && (options?.k ?? options?.scale) !== undefined) {
    throw new EigengeneError("invalid-option", "impute", `${method} takes no neighbours.`, [set("method", "knn")]);
  }
  const matrix = readMatrixLike("impute", "x", x);
  if (method === "halfMinimum") requireNoNegative("impute", matrix, set("method", "knn"));
  const filled = fillEveryGap("impute", matrix, learnFilling("impute", matrix, method, { k, scale }));
  if (method !== "halfMinimum" || judgeValues(matrix).kind !== "logarithms") return filled;
  const problem = "The values seem to be logarithms, half of which lies far below half of the amount.";
  const remedies = ["fill the gaps before taking logarithms", set("method", "knn")];
  return { ...filled, ...diagnosed([warning("halved-logarithms", problem, ...remedies)]) };
}

/**
 * Fills each missing value with the mean of its column, as `impute` does by default.
 *
 * @example
 * imputeMeans([[1, 10], [null, 30], [3, null]])
 */
export function imputeMeans(x: MatrixLike, ...extra: []): Matrix {
  refuseOptions("imputeMeans", extra);
  const matrix = readMatrixLike("imputeMeans", "x", x);
  return fillEveryGap("imputeMeans", matrix, learnFilling("imputeMeans", matrix, "mean"));
}

export function fillEveryGap(caller: string, x: Matrix, filling: Filling): Matrix {
  const data = fillGaps(caller, x, filling);
  const unfilled = data.findIndex(Number.isNaN);
  if (unfilled < 0) return withNames({ rows: x.rows, cols: x.cols, data }, x);
  const column = showPosition("column", unfilled % x.cols, x.colNames);
  throw new EigengeneError("degenerate-data", caller, `${column} has no mean or other value to fill in.`, [
    "leave it out",
  ]);
}

/** `isLog2` says that the values are logarithms to base 2, where halving takes off 1. */
export function learnFilling(
  caller: string,
  x: Matrix,
  method: ImputeMethod,
  { k = USUAL_NEIGHBORS, scale = true, isLog2 = false } = {},
): Filling {
  const means = marginOf(caller, x, "column", "mean", true);
  if (method === "mean") return { values: means };
  if (method === "knn") {
    const weights = measureColumns(caller, x).sds.map((sd) => (scale && sd > 0 ? 1 / sd : 1));
    const donors = { rows: x.rows, cols: x.cols, data: x.data.slice() };
    return { values: means, neighbors: { donors, weights, k } };
  }
  const least = new Float64Array(x.cols).fill(Infinity);
  for (let row = 0, at = 0; row < x.rows; row++) {
    for (let col = 0; col < x.cols; col++, at++) {
      if (x.data[at] < least[col] && (isLog2 || x.data[at] > 0)) least[col] = x.data[at];
    }
  }
  // A column of nothing but zeros gets zeros.
  return { values: least.map((value, col) => (value === Infinity ? means[col] : isLog2 ? value - 1 : value / 2)) };
}

/** A copy of the values of `x`. Gaps stay only in a column of which nothing was learnt. */
export function fillGaps(caller: string, x: Matrix, { values, neighbors }: Filling): Float64Array {
  const data = neighbors ? fillFromNeighbors(caller, x, neighbors) : x.data.slice();
  for (let at = 0; at < data.length; at++) if (Number.isNaN(data[at])) data[at] = values[at % x.cols];
  return data;
}

function fillFromNeighbors(
  caller: string,
  x: Matrix,
  { donors, weights, k: wanted }: NonNullable<Filling["neighbors"]>,
): Float64Array {
  const incomplete = rowsOf(x).flatMap((values, row) => (values.includes(NaN) ? row : []));
  if (incomplete.length === 0) return x.data.slice();
  const work = incomplete.length * donors.data.length;
  if (work > MOST_DIFFERENCES) {
    const problem = `${countOf(incomplete.length, "row")} with gaps are too many to find neighbours for among ${countOf(donors.data.length, "value")}.`;
    throw new EigengeneError("limit-exceeded", caller, problem, ["fill them by another method", "use fewer rows"]);
  }
  return withScope(caller, (scope) => {
    const k = Math.min(wanted, donors.rows);
    const scratchBytes = 8 * (donors.rows + 2 * k);
    scope.require(8 * (x.data.length + donors.data.length + x.cols + x.rows) + scratchBytes);
    const job = {
      x: uploadDense(scope, x),
      incomplete: scope.upload(Int32Array, Int32Array.from(incomplete)),
      donors: uploadDense(scope, donors),
      weights: scope.upload(Float64Array, weights),
      k,
    };
    scope.parallel(kernels.fillFromNeighbors, job, { items: incomplete.length, grain: 4, work, scratchBytes });
    return job.x.download().data;
  });
}
