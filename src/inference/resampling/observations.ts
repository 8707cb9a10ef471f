import { isMatrix, isVector, pickEntries, pickNumbers, pickRows, readFrame, readMatrixLike } from "../../core/index.js";
import { readTestSample, requireCount } from "../common/samples.js";

/** Data whose values or rows can be picked. */
export interface Resampled {
  n: number;
  omitted: number;
  /** New data of the same form, of the given values or rows. */
  take: (indices: Int32Array) => unknown;
}

/** The values of a vector, less the missing ones, or the rows of a matrix or data frame as they are. */
export function readResampled(caller: string, x: unknown): Resampled {
  if (isVector(x) || typeof x !== "object") {
    const { values, omitted } = readTestSample(caller, "x", x, { atLeast: 2, infinite: true });
    return { n: values.length, omitted, take: (indices) => pickNumbers(values, indices) };
  }
  const rows = readRows(caller, x);
  requireCount(caller, "x", rows.n, 2, "row");
  return { ...rows, omitted: 0 };
}

export function readRows(caller: string, x: unknown): Omit<Resampled, "omitted"> {
  if (Array.isArray(x)) return { n: x.length, take: (indices) => pickEntries(x, indices) };
  if (isMatrix(x)) {
    const matrix = readMatrixLike(caller, "x", x);
    return { n: matrix.rows, take: (indices) => pickRows(matrix, indices) };
  }
  const { rows, columns } = readFrame(caller, "x", x);
  const take = (indices: Int32Array): unknown =>
    Object.fromEntries(Array.from(columns, ([name, column]) => [name, pickEntries(column, indices)]));
  return { n: rows, take };
}
