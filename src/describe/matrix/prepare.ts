// The steps between a matrix of measurements and its components or clusters.
import {
  is,
  type Matrix,
  type MatrixLike,
  pickColumns,
  pickNumbers,
  readArgument,
  readMatrixLike,
  refuseOptions,
} from "../../core/index.js";
import { orderOf, sortPartly } from "../numerics/sorting.js";
import { marginOf } from "./margins.js";

const COUNT_OR_SHARE = is.either(is.integer({ min: 1 }), is.number({ above: 0, below: 1 }));

/**
 * The columns with the largest variances, in their order in `x`. Missing values do not enter a variance, and of columns
 * that tie the first are kept.
 *
 * @param count How many columns, or their share if it is below 1. More than there are gives them all.
 *
 * @example
 * mostVariable({ ACTB: [9.1, 9.2, 9.0], FOS: [4.2, 7.9, 6.1], MYC: [6.0, 6.9, 5.1] }, 2).colNames
 */
export function mostVariable(x: MatrixLike, count: number, ...extra: []): Matrix {
  refuseOptions("mostVariable", extra);
  const caller = "mostVariable";
  const matrix = readMatrixLike(caller, "x", x);
  return pickColumns(matrix, mostVariableColumns(caller, "count", matrix, count));
}

/** Their indices, in order. `name` is what the caller calls `count`. */
export function mostVariableColumns(caller: string, name: string, x: Matrix, count: number): number[] {
  readArgument(caller, name, count, COUNT_OR_SHARE);
  const variances = marginOf(caller, x, "column", "variance", true);
  // The largest comes first, and one that is missing last.
  for (let col = 0; col < x.cols; col++) variances[col] = variances[col] >= 0 ? -variances[col] : 1;
  const kept = Math.min(count < 1 ? Math.max(1, Math.round(count * x.cols)) : count, x.cols);
  const leading = variances.slice();
  sortPartly(leading, [kept - 1]);
  // Of the columns that tie for the last place, the first are kept.
  const candidates: number[] = [];
  for (let col = 0; col < x.cols; col++) {
    if (variances[col] <= leading[kept - 1]) candidates.push(col);
  }
  const { order } = orderOf(pickNumbers(variances, candidates));
  return Array.from(order.slice(0, kept).sort(), (at) => candidates[at]);
}
