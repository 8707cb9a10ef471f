import {
  is,
  isSparse,
  type Matrix,
  type MatrixLike,
  type Numbers,
  readArgument,
  readMatrixLike,
  readOptions,
  readShape,
  readSparse,
  refuseOptions,
  type Rules,
  type SparseMatrix,
  withNames,
  zeros,
} from "../core/index.js";

export interface MatrixOptions {
  /** A name for each row. By default, any that `x` has. */
  rowNames?: readonly string[];
  /** A name for each column. By default, any that `x` has. */
  colNames?: readonly string[];
}

const MATRIX_OPTIONS = {
  rowNames: is.arrayOf(is.string()).optional(),
  colNames: is.arrayOf(is.string()).optional(),
} satisfies Rules<MatrixOptions>;

/**
 * Makes a `Matrix` from an array of rows, a data frame, another matrix or a vector, which becomes one column, like R's
 * `as.matrix`. It is always a copy. Rows of different lengths, and values that are not numeric, are errors.
 *
 * @example
 * matrix([[1, 2], [3, 4]], { colNames: ["before", "after"] })
 */
export function matrix(x: MatrixLike | SparseMatrix | Numbers, options?: MatrixOptions): Matrix {
  const names = readOptions("matrix", options, MATRIX_OPTIONS);
  const copy = denseCopy("matrix", x);
  return withNames(copy, readShape("matrix", "x", { rows: copy.rows, cols: copy.cols, ...names }));
}

/**
 * The rows of a matrix as plain arrays, without its names.
 *
 * @example
 * toRows(identity(2))
 */
export function toRows(x: MatrixLike | SparseMatrix, ...extra: []): number[][] {
  refuseOptions("toRows", extra);
  const { rows, cols, data } = readAsDense("toRows", "x", x);
  return Array.from({ length: rows }, (_, row) => Array.from(data.subarray(row * cols, (row + 1) * cols)));
}

/**
 * Compresses a matrix by rows, leaving its zeros out, like R's `Matrix(x, sparse = TRUE)`. Missing values are stored.
 *
 * @example
 * sparse([[0, 3], [0, 0]]).values
 */
export function sparse(x: MatrixLike | SparseMatrix, ...extra: []): SparseMatrix {
  refuseOptions("sparse", extra);
  if (isSparse(x)) return structuredClone(readSparse("sparse", "x", x));
  const source = readMatrixLike("sparse", "x", x);
  const { rows, cols, data } = source;
  let stored = 0;
  for (let at = 0; at < data.length; at++) stored += Number(data[at] !== 0);
  const values = new Float64Array(stored);
  const rowPointers = new Int32Array(rows + 1);
  const colIndices = new Int32Array(values.length);
  for (let row = 0, count = 0; row < rows; row++) {
    // A zero is written too, and then overwritten, since the processor could not predict a branch.
    for (let col = 0; col < cols && count < stored; col++) {
      const value = data[row * cols + col];
      values[count] = value;
      colIndices[count] = col;
      count += Number(value !== 0);
    }
    rowPointers[row + 1] = count;
  }
  return withNames<SparseMatrix>({ rows, cols, rowPointers, colIndices, values }, source);
}

/**
 * Writes a sparse matrix out in full. A result of over 4 GiB is an error.
 *
 * @example
 * dense(sparse([[0, 3], [0, 0]])).data
 */
export function dense(x: SparseMatrix | MatrixLike, ...extra: []): Matrix {
  refuseOptions("dense", extra);
  return denseCopy("dense", x);
}

/**
 * The `n` × `n` identity matrix, like R's `diag(n)`.
 *
 * @example
 * identity(3)
 */
export function identity(n: number, ...extra: []): Matrix {
  refuseOptions("identity", extra);
  const size = readArgument("identity", "n", n, is.integer({ min: 0 }));
  const result = zeros("identity", size, size);
  for (let i = 0; i < size; i++) result.data[i * size + i] = 1;
  return result;
}

/** As `readMatrixLike`, but a sparse matrix is written out. */
export function readAsDense(caller: string, name: string, x: unknown): Matrix {
  return isSparse(x) ? expand(caller, readSparse(caller, name, x)) : readMatrixLike(caller, name, x);
}

function denseCopy(caller: string, x: unknown): Matrix {
  const source = readAsDense(caller, "x", x);
  const { rows, cols, data } = source;
  const borrowed = data === x || data === (x as Partial<Matrix>).data;
  return withNames<Matrix>({ rows, cols, data: borrowed ? data.slice() : data }, source);
}

function expand(caller: string, x: SparseMatrix): Matrix {
  const { rows, cols, rowPointers, colIndices, values } = x;
  const result = zeros(caller, rows, cols);
  for (let row = 0; row < rows; row++) {
    for (let at = rowPointers[row]; at < rowPointers[row + 1]; at++) {
      result.data[row * cols + colIndices[at]] = values[at];
    }
  }
  return withNames(result, x);
}
