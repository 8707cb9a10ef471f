import {
  isSparse,
  type Matrix,
  type MatrixLike,
  readDenseOrSparse,
  readOptions,
  type SparseMatrix,
} from "../../core/index.js";
import { withScope } from "../../engine/index.js";
import { presentValues } from "../numerics/missing.js";
import { meanOf, sumOf, varianceOf } from "../numerics/moments.js";
import { SUMMARY_OPTIONS, type SummaryOptions } from "../vector/summaries.js";
import { type Axis, lineMoments, momentsBytes, uploadMatrix } from "./moments.js";

type Statistic = "sum" | "mean" | "variance";

const OF_VECTOR = { sum: sumOf, mean: meanOf, variance: varianceOf };

/** So few values are summed up in less time than it takes to call the kernels. */
const FEW_VALUES = 400;

/** A statistic of each row or column. Unless `naRm`, it is NaN where a value is missing. */
export function marginOf(
  caller: string,
  x: Matrix | SparseMatrix,
  axis: Axis,
  statistic: Statistic,
  naRm: boolean,
): Float64Array {
  if (!isSparse(x) && x.data.length <= FEW_VALUES) return lineByLine(x, axis, OF_VECTOR[statistic], naRm);
  const length = axis === "row" ? x.cols : x.rows;
  return withScope(caller, (scope) => {
    scope.require(momentsBytes(x, axis));
    const moments = lineMoments(scope, uploadMatrix(scope, x), axis, statistic === "variance" ? 2 : 1);
    const counts = moments.counts.view;
    const squares = moments.squares.view;
    const scales = moments.origins.scales.view;
    const centers = moments.origins.centers.view;
    const result = moments.sums.download();
    for (let line = 0; line < result.length; line++) {
      if (counts[line] < length && !naRm) result[line] = NaN;
      else if (statistic === "mean") result[line] = centers[line] / scales[line];
      else if (statistic === "variance") {
        result[line] = squares[line] / (counts[line] - 1) / scales[line] / scales[line];
      }
    }
    return result;
  });
}

function lineByLine(x: Matrix, axis: Axis, statistic: (line: Float64Array) => number, naRm: boolean): Float64Array {
  const { rows, cols, data } = x;
  const isRow = axis === "row";
  const result = new Float64Array(isRow ? rows : cols);
  const values = new Float64Array(isRow ? cols : rows);
  for (let line = 0; line < result.length; line++) {
    for (let i = 0; i < values.length; i++) values[i] = data[isRow ? line * cols + i : i * cols + line];
    result[line] = statistic(naRm ? presentValues(values) : values);
  }
  return result;
}

function margin(caller: string, x: unknown, options: unknown, axis: Axis, statistic: Statistic): Float64Array {
  const { naRm } = readOptions(caller, options, SUMMARY_OPTIONS);
  const matrix = readDenseOrSparse(caller, "x", x);
  return marginOf(caller, matrix, axis, statistic, naRm);
}

/**
 * The sum of each row, like R's `rowSums`.
 *
 * @example
 * rowSums([[1, 2, 6], [3, 5, 7]])
 */
export function rowSums(x: MatrixLike | SparseMatrix, options?: SummaryOptions): Float64Array {
  return margin("rowSums", x, options, "row", "sum");
}

/**
 * The mean of each row, like R's `rowMeans`. A sparse matrix's zeros count.
 *
 * @example
 * rowMeans([[1, 2, 6], [3, 5, 7]])
 */
export function rowMeans(x: MatrixLike | SparseMatrix, options?: SummaryOptions): Float64Array {
  return margin("rowMeans", x, options, "row", "mean");
}

/**
 * The variance of each row, with the divisor n − 1, so `NaN` for one value. A sparse matrix's zeros count.
 *
 * @example
 * rowVars([[1, 2, 6], [3, 5, 7]])
 */
export function rowVars(x: MatrixLike | SparseMatrix, options?: SummaryOptions): Float64Array {
  return margin("rowVars", x, options, "row", "variance");
}

/**
 * The sum of each column, like R's `colSums`.
 *
 * @example
 * colSums([[1, 2, 6], [3, 5, 7]])
 */
export function colSums(x: MatrixLike | SparseMatrix, options?: SummaryOptions): Float64Array {
  return margin("colSums", x, options, "column", "sum");
}

/**
 * The mean of each column, like R's `colMeans`. A sparse matrix's zeros count.
 *
 * @example
 * colMeans([[1, 2, 6], [3, 5, 7]])
 */
export function colMeans(x: MatrixLike | SparseMatrix, options?: SummaryOptions): Float64Array {
  return margin("colMeans", x, options, "column", "mean");
}

/**
 * The variance of each column, with the divisor n − 1, so `NaN` for one value. A sparse matrix's zeros count.
 *
 * @example
 * colVars([[1, 2, 6], [3, 5, 7]])
 */
export function colVars(x: MatrixLike | SparseMatrix, options?: SummaryOptions): Float64Array {
  return margin("colVars", x, options, "column", "variance");
}
