// Copies of some entries, rows or columns, in the order of their indices, which may repeat.
import { isFactor } from "./factor.js";
import type { Column } from "./frame.js";
import { countsOf } from "./labels.js";
import { withNames } from "./matrix.js";
import type { Matrix } from "./shape.js";

export type Indices = Int32Array | readonly number[];

/** 0, 1, …, `count - 1`. */
export function indicesBelow(count: number): Int32Array {
  const indices = new Int32Array(count);
  for (let index = 0; index < count; index++) indices[index] = index;
  return indices;
}

/** Up to `most` of the indices below `count`, evenly spread from 0 on. */
export function spacedIndices(count: number, most: number): Int32Array {
  const step = Math.max(1, Math.ceil(count / most));
  return indicesBelow(Math.ceil(count / step)).map((at) => at * step);
}

/** The rows that have each of the codes below `count`. */
export function rowsByCode(codes: Int32Array, count: number): Int32Array[] {
  const groups = Array.from(countsOf(codes, count), (size) => new Int32Array(size));
  const filled = new Int32Array(count);
  for (let row = 0; row < codes.length; row++) groups[codes[row]][filled[codes[row]]++] = row;
  return groups;
}

export function pickNumbers(values: ArrayLike<number>, indices: Indices): Float64Array {
  const picked = new Float64Array(indices.length);
  for (let i = 0; i < indices.length; i++) picked[i] = values[indices[i]];
  return picked;
}

/** A factor stays a factor and a `Float64Array` stays one. Any other column gives an array. */
export function pickEntries(column: Column, rows: Indices): Column {
  if (column instanceof Float64Array) return pickNumbers(column, rows);
  if (isFactor(column)) {
    return { ...column, levels: [...column.levels], codes: new Int32Array(rows).map((row) => column.codes[row]) };
  }
  const picked = new Array<unknown>(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = column[rows[i]];
  return picked;
}

/** From this length on, copying a row at once pays for making a view of it. */
const LONG_ROW = 32;

/** The rows lose their names, and the columns share theirs with `x`. */
export function pickRows({ cols, data, colNames }: Matrix, rows: Indices): Matrix {
  const picked = new Float64Array(rows.length * cols);
  for (let row = 0; row < rows.length; row++) {
    const start = rows[row] * cols;
    if (cols >= LONG_ROW) picked.set(data.subarray(start, start + cols), row * cols);
    else for (let col = 0; col < cols; col++) picked[row * cols + col] = data[start + col];
  }
  return { rows: rows.length, cols, data: picked, colNames };
}

export function pickColumns({ rows, cols, data, rowNames, colNames }: Matrix, columns: readonly number[]): Matrix {
  const picked = new Float64Array(rows * columns.length);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let k = 0; k < columns.length; k++) picked[at++] = data[row * cols + columns[k]];
  }
  const names = { rowNames, colNames: colNames && columns.map((col) => colNames[col]) };
  return withNames<Matrix>({ rows, cols: columns.length, data: picked }, names);
}
