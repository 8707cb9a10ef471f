import {
  countOf,
  EigengeneError,
  isSparse,
  isVector,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readDenseOrSparse,
  readMatrixLike,
  refuseOptions,
  runSteps,
  say,
  type Shape,
  type SparseMatrix,
  withNames,
  zeros,
} from "../core/index.js";
import {
  allocateDense,
  bytesToUpload,
  downloadSparse,
  type Scope,
  uploadDense,
  uploadSparse,
  withScope,
} from "../engine/index.js";
import { sparseCrossprodBytes } from "./blas/crossprod.js";
import { gemm } from "./blas/gemm.js";
import { multiplySparse, multiplySparseTransposed, sparseTransposedBytes, transposeSparse } from "./blas/sparse.js";
import { gramMatrix, sparseGramMatrix } from "./blas/symmetric.js";

/** Rows that are transposed together: a cache line of each stays in the first cache until all of it is used. */
const TRANSPOSED_TOGETHER = 64;

/** Up to this many multiplications take less time than a call of the engine does. */
const MOST_PLAIN_WORK = 1500;

/**
 * The matrix product, like R's `%*%`. `b` needs a row for each column of `a`, which may be sparse. A vector `b` gives a
 * vector; a vector `a` is one row, or one column where only that fits.
 *
 * @example
 * matmul([[1, 2], [3, 4]], [[0, 1], [1, 0]])
 */
export function matmul(a: MatrixLike | SparseMatrix | Numbers, b: Numbers): Float64Array;
export function matmul(a: MatrixLike | SparseMatrix | Numbers, b: MatrixLike): Matrix;
export function matmul(a: unknown, b: unknown, ...extra: []): Matrix | Float64Array {
  refuseOptions("matmul", extra);
  const left = readDenseOrSparse("matmul", "a", a);
  const right = readMatrixLike("matmul", "b", b);
  const result = product("matmul", left, right, isVector(a) && left.rows === right.rows);
  return isVector(b) ? result.data : result;
}

/**
 * `aᵀ b`, or without `b` the symmetric `aᵀ a` for half the work, like R's `crossprod`. `b` needs as many rows as `a`,
 * which may be sparse. A vector `b` gives a vector.
 *
 * @example
 * crossprod([[1, 2], [3, 4], [5, 6]])
 */
export function crossprod(a: MatrixLike | SparseMatrix | Numbers, b: Numbers): Float64Array;
export function crossprod(a: MatrixLike | SparseMatrix | Numbers, b?: MatrixLike): Matrix;
export function crossprod(a: unknown, b?: unknown, ...extra: []): Matrix | Float64Array {
  refuseOptions("crossprod", extra);
  const left = readDenseOrSparse("crossprod", "a", a);
  if (b === undefined) {
    if (!isSparse(left) && isQuickerPlain(left, left, true)) return product("crossprod", left, left, true);
    const result = withScope("crossprod", (scope) => selfProduct(scope, left));
    return withNames(result, { rowNames: left.colNames, colNames: left.colNames });
  }
  const result = product("crossprod", left, readMatrixLike("crossprod", "b", b), true);
  return isVector(b) ? result.data : result;
}

/**
 * Swaps rows and columns, like R's `t`. A sparse matrix stays sparse, and a vector becomes one row.
 *
 * @example
 * transpose([[1, 2, 3], [4, 5, 6]])
 */
export function transpose(a: SparseMatrix): SparseMatrix;
export function transpose(a: MatrixLike | Numbers): Matrix;
export function transpose(a: unknown, ...extra: []): Matrix | SparseMatrix {
  refuseOptions("transpose", extra);
  const source = readDenseOrSparse("transpose", "a", a);
  const names = { rowNames: source.colNames, colNames: source.rowNames };
  if (!isSparse(source)) return withNames(transposeDense(source), names);
  return withScope("transpose", (scope) => {
    scope.require(2 * bytesToUpload(source) + 4 * source.cols);
    return withNames(downloadSparse(transposeSparse(scope, uploadSparse(scope, source))), names);
  });
}

/** One pass, where the engine would take three. */
function transposeDense({ rows, cols, data }: Matrix): Matrix {
  const result = zeros("transpose", cols, rows);
  const target = result.data;
  for (let top = 0; top < rows; top += TRANSPOSED_TOGETHER) {
    const bottom = Math.min(top + TRANSPOSED_TOGETHER, rows);
    for (let col = 0; col < cols; col++) {
      for (let row = top; row < bottom; row++) target[col * rows + row] = data[row * cols + col];
    }
  }
  return result;
}

function product(caller: string, a: Matrix | SparseMatrix, b: Matrix, transposed: boolean): Matrix {
  const [rows, depth] = transposed ? [a.cols, a.rows] : [a.rows, a.cols];
  if (depth !== b.rows) throw mismatch(caller, a, b, depth);
  const names = { rowNames: transposed ? a.colNames : a.rowNames, colNames: b.colNames };
  if (!isSparse(a) && isQuickerPlain(a, b, transposed)) return withNames(plainProduct(caller, a, b, transposed), names);
  const result = withScope(caller, (scope) => {
    const workspace = transposed && isSparse(a) ? sparseTransposedBytes(a.values.length, a.cols, b.cols) : 0;
    scope.require(bytesToUpload(a) + bytesToUpload(b) + 8 * rows * b.cols + workspace);
    const right = uploadDense(scope, b);
    const target = allocateDense(scope, rows, b.cols);
    if (isSparse(a)) {
      (transposed ? multiplySparseTransposed : multiplySparse)(scope, uploadSparse(scope, a), right, target);
    } else {
      const left = uploadDense(scope, a);
      gemm(scope, transposed ? left.transposed : left, right, target);
    }
    return target.download();
  });
  return withNames(result, names);
}

/** A single column reads `a` once, along its rows, as copying it to the engine would. */
function isQuickerPlain(a: Matrix, b: Matrix, transposed: boolean): boolean {
  return a.data.length * b.cols <= MOST_PLAIN_WORK || (b.cols === 1 && !transposed);
}

function plainProduct(caller: string, a: Matrix, { rows: depth, cols, data }: Matrix, transposed: boolean): Matrix {
  const result = zeros(caller, transposed ? a.cols : a.rows, cols);
  const left = a.data;
  const [rowStride, step] = transposed ? [1, a.cols] : [a.cols, 1];
  for (let row = 0; row < result.rows; row++) {
    for (let col = 0; col < cols; col++) {
      let sum = 0;
      for (let k = 0, at = row * rowStride; k < depth; k++, at += step) sum += left[at] * data[k * cols + col];
      result.data[row * cols + col] = sum;
    }
  }
  return result;
}

function selfProduct(scope: Scope, a: Matrix | SparseMatrix): Matrix {
  scope.require(bytesToUpload(a) + 8 * a.cols ** 2 + (isSparse(a) ? sparseCrossprodBytes(a) : 0));
  if (!isSparse(a)) return runSteps(gramMatrix(scope, uploadDense(scope, a))).download();
  return sparseGramMatrix(scope, uploadSparse(scope, a)).download();
}

function mismatch(caller: string, a: Shape, b: Shape, depth: number): EigengeneError {
  const problem = say`${option("a")} is ${a.rows} × ${a.cols}, so ${option("b")} needs ${countOf(depth, "row")}, but it is ${b.rows} × ${b.cols}.`;
  return new EigengeneError("shape-mismatch", caller, problem, ["transpose one of them", "swap them"]);
}
