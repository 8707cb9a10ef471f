import { type Column, isFactor, isRecord, isVector, readFrame, readMatrixLike } from "../../core/index.js";
import { readSample, requireCount } from "../common/samples.js";

/** Data whose values or rows can be picked. */
export interface Observations {
  n: number;
  omitted: number;
  /** New data of the same form, of the given values or rows. */
  take: (indices: Int32Array) => unknown;
}

/** The values of a vector, less the missing ones, or the rows of a matrix or data frame as they are. */
export function readObservations(caller: string, x: unknown): Observations {
  if (isVector(x) || typeof x !== "object") {
    const { values, omitted } = readSample(caller, "x", x, { atLeast: 2, infinite: true });
    return { n: values.length, omitted, take: (indices) => takeRows(values, 1, indices) };
  }
  const rows = readRows(caller, x);
  requireCount(caller, "x", rows.n, 2, "row");
  return { ...rows, omitted: 0 };
}

function readRows(caller: string, x: unknown): Omit<Observations, "omitted"> {
  if (Array.isArray(x)) return { n: x.length, take: (indices) => takeEntries(x, indices) };
  if (isRecord(x) && typeof x.rows === "number") {
    const { rows, cols, data, colNames } = readMatrixLike(caller, "x", x);
    const take = (indices: Int32Array): unknown => ({
      rows: indices.length,
      cols,
      data: takeRows(data, cols, indices),
      colNames,
    });
    return { n: rows, take };
  }
  const { rows, columns } = readFrame(caller, "x", x);
  const take = (indices: Int32Array): unknown =>
    Object.fromEntries(Array.from(columns, ([name, column]) => [name, takeEntries(column, indices)]));
  return { n: rows, take };
}

export function takeRows(data: Float64Array, cols: number, indices: Int32Array): Float64Array {
  const taken = new Float64Array(indices.length * cols);
  for (let row = 0; row < indices.length; row++) {
    for (let col = 0; col < cols; col++) taken[row * cols + col] = data[indices[row] * cols + col];
  }
  return taken;
}

function takeEntries(column: Column, indices: Int32Array): Column {
  if (isFactor(column)) return { ...column, codes: indices.map((row) => column.codes[row]) };
  return Array.from(indices, (row) => column[row]);
}
