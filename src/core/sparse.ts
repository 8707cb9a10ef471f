import { EigengeneError } from "./errors.js";
import { isRecord } from "./frame.js";
import { nonFiniteEntry, readMatrixLike, readShape, requireEntries } from "./matrix.js";
import type { Matrix, Shape } from "./shape.js";
import { option, say } from "./phrase.js";
import { findNonFinite, readVector } from "./vector.js";

/** A matrix compressed by rows, like SciPy's CSR. An entry that is not stored is 0. */
export interface SparseMatrix extends Shape {
  /** `rows + 1` offsets: row `i` has the entries from `rowPointers[i]` up to `rowPointers[i + 1]`. */
  rowPointers: Int32Array;
  /** The column of each entry, rising within a row. Input in another order is sorted, and repeats are added up. */
  colIndices: Int32Array;
  values: Float64Array;
}

export function isSparse(value: unknown): value is SparseMatrix {
  return isRecord(value) && "rowPointers" in value;
}

/**
 * A sparse matrix with every index checked, since kernels check none, and with its rows in order.
 * It may share the caller's arrays: do not write to them.
 */
export function readSparse(caller: string, name: string, x: SparseMatrix): SparseMatrix {
  return withSortedRows(readUnsortedSparse(caller, name, x));
}

/** As `readSparse`, but the entries of a row stay in their order, and repeated ones stay apart. */
export function readUnsortedSparse(caller: string, name: string, x: SparseMatrix): SparseMatrix {
  const shape = readShape(caller, name, { ...x });
  const values = readVector(caller, `${name}.values`, x.values);
  const rowPointers = readIndices(caller, `${name}.rowPointers`, x.rowPointers, values.length + 1);
  const colIndices = readIndices(caller, `${name}.colIndices`, x.colIndices, shape.cols);

  const malformed = (rule: string): EigengeneError =>
    new EigengeneError("invalid-argument", caller, say`${option(name)} is not a matrix compressed by rows: ${rule}.`);
  if (colIndices.length !== values.length) throw malformed("colIndices and values must have the same length");
  if (rowPointers.length !== shape.rows + 1) throw malformed(`rowPointers must have length ${shape.rows + 1}`);
  const falls = rowPointers.some((pointer, row) => row > 0 && pointer < rowPointers[row - 1]);
  if (falls || rowPointers[0] !== 0 || rowPointers[shape.rows] !== values.length) {
    throw malformed(`rowPointers must rise from 0 to the number of values, ${values.length}`);
  }
  return { ...shape, rowPointers, colIndices, values };
}

/** As `readSparse`, for methods that need at least one entry and no missing or infinite value. */
export function readFiniteSparse(caller: string, name: string, x: SparseMatrix): SparseMatrix {
  const matrix = readSparse(caller, name, x);
  requireEntries(caller, name, matrix);
  const at = findNonFinite(matrix.values);
  if (at < 0) return matrix;
  const row = matrix.rowPointers.findIndex((pointer) => pointer > at) - 1;
  throw nonFiniteEntry(caller, name, matrix, row, matrix.colIndices[at], matrix.values[at]);
}

/** A sparse matrix as `readSparse` gives it, and anything else as `readMatrixLike` does. */
export function readDenseOrSparse(caller: string, name: string, x: unknown): Matrix | SparseMatrix {
  return isSparse(x) ? readSparse(caller, name, x) : readMatrixLike(caller, name, x);
}

/** Every entry of a dense matrix, or those that a sparse one holds. */
export function storedValues(x: Matrix | SparseMatrix): Float64Array {
  return isSparse(x) ? x.values : x.data;
}

function readIndices(caller: string, name: string, given: unknown, limit: number): Int32Array {
  const indices = given instanceof Int32Array ? given : readVector(caller, name, given);
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >= 0 && indices[i] < limit && Number.isInteger(indices[i])) continue;
    const message = say`${option(name)}[${i}] must be a whole number from 0 to ${limit - 1}, but is ${indices[i]}.`;
    throw new EigengeneError("invalid-argument", caller, message);
  }
  return indices instanceof Int32Array ? indices : Int32Array.from(indices);
}

function hasSortedRows({ rows, rowPointers, colIndices }: SparseMatrix): boolean {
  for (let row = 0; row < rows; row++) {
    for (let at = rowPointers[row] + 1; at < rowPointers[row + 1]; at++) {
      if (colIndices[at] <= colIndices[at - 1]) return false;
    }
  }
  return true;
}

/** The matrix itself if its columns rise in every row; else a copy in which they do, repeated entries added up. */
function withSortedRows(x: SparseMatrix): SparseMatrix {
  if (hasSortedRows(x)) return x;
  const rowPointers = new Int32Array(x.rows + 1);
  const colIndices = new Int32Array(x.values.length);
  const values = new Float64Array(x.values.length);
  const sums = new Float64Array(x.cols);
  let count = 0;
  for (let row = 0; row < x.rows; row++) {
    const start = x.rowPointers[row];
    const end = x.rowPointers[row + 1];
    for (let at = start; at < end; at++) sums[x.colIndices[at]] += x.values[at];
    for (const col of x.colIndices.slice(start, end).sort()) {
      if (count > rowPointers[row] && colIndices[count - 1] === col) continue;
      colIndices[count] = col;
      values[count++] = sums[col];
      sums[col] = 0;
    }
    rowPointers[row + 1] = count;
  }
  return { ...x, rowPointers, colIndices: colIndices.subarray(0, count), values: values.subarray(0, count) };
}
