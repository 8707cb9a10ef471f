// The QR decomposition. A tall matrix is factored in chunks of rows that fit a cache, and their triangles are stacked
// and factored again, after Demmel, Grigori, Hoemmen and Langou (2012), "Communication-optimal parallel and
// sequential QR and LU factorizations".
import * as kernels from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import { allocateDense, type DenseView, type Scope } from "../../engine/index.js";
import { copyDense } from "../blas/copy.js";
import { applyReflectors, chunkPlan, findReflectors, panelBytes, type Reflectors } from "./reflectors.js";

/** A factored matrix. `a` holds each chunk's triangle, and its reflectors below that. */
export interface QrFactors extends Reflectors {
  /** The height of a chunk. The last one takes what is left over too. */
  chunkRows: number;
  /** The factors of the chunks' triangles, where there is more than one chunk. */
  stack?: QrFactors;
}

/** Up to this width, each thread takes whole chunks. Wider chunks go one by one, by matrix products. */
const MOST_THIN_COLS = 128;

/** A chunk this many times as tall as wide keeps the stack to an eighth of the work. */
const CHUNK_ASPECT = 8;

function chunkRowsOf(rows: number, cols: number): number {
  const height = Math.max(CHUNK_ASPECT * cols, cols <= MOST_THIN_COLS ? 500 : 4000);
  return rows < 2 * height ? rows : height;
}

/** The memory that factoring a matrix and applying its Q to `appliedCols` columns take, besides those two matrices. */
export function qrBytes(rows: number, cols: number, appliedCols: number): number {
  const chunkRows = chunkRowsOf(rows, cols);
  const triangles = 8 * Math.min(rows, cols) * cols;
  if (chunkRows === rows) return triangles + panelBytes(rows, Math.min(rows, cols));
  const stackRows = Math.floor(rows / chunkRows) * cols;
  const own = 8 * stackRows * (cols + appliedCols + 1);
  return own + Math.max(qrBytes(stackRows, cols, appliedCols), panelBytes(2 * chunkRows, cols));
}

function chunkCount({ a, chunkRows }: QrFactors): number {
  return Math.floor(a.rows / chunkRows);
}

/** The rows of `matrix` that belong to a chunk. */
function rowsOf(factors: QrFactors, chunk: number, matrix: DenseView): DenseView {
  const top = chunk * factors.chunkRows;
  return matrix.block(top, 0, chunk === chunkCount(factors) - 1 ? matrix.rows - top : factors.chunkRows);
}

function reflectorsOf(factors: QrFactors, chunk: number): Reflectors {
  return { a: rowsOf(factors, chunk, factors.a), tau: factors.tau.part(chunk * factors.a.cols) };
}

/** The upper triangles of the chunks, one below another. */
function stackTriangles(scope: Scope, factors: QrFactors): DenseView {
  const { a, chunkRows } = factors;
  const height = Math.min(a.rows, a.cols);
  const stack = allocateDense(scope, chunkCount(factors) * height, a.cols);
  const source = a.data.view;
  const target = stack.data.view;
  for (let row = 0; row < stack.rows; row++) {
    const diagonal = row % height;
    const from = (Math.floor(row / height) * chunkRows + diagonal) * a.rowStride;
    for (let col = diagonal; col < a.cols; col++) target[row * a.cols + col] = source[from + col * a.colStride];
  }
  return stack;
}

/**
 * Factors `a`, which has at least one entry, in place. Columns are not pivoted. Since R has the cross-products of `a`,
 * a search for dependent columns can be made in R alone.
 */
export function* factorQr(scope: Scope, a: DenseView): Steps<QrFactors> {
  const chunkRows = chunkRowsOf(a.rows, a.cols);
  const chunks = Math.floor(a.rows / chunkRows);
  const factors = { a, tau: scope.allocate(Float64Array, chunks * a.cols), chunkRows };
  if (chunks > 1 && a.cols <= MOST_THIN_COLS) {
    yield* scope.parallelSteps("qr", kernels.factorChunks, factors, chunkPlan(a, chunkRows, a.cols));
  } else {
    for (let chunk = 0; chunk < chunks; chunk++) yield* findReflectors(scope, reflectorsOf(factors, chunk));
  }
  return chunks > 1 ? { ...factors, stack: yield* factorQr(scope, stackTriangles(scope, factors)) } : factors;
}

/** A copy of the thin R. Its diagonal may have either sign. */
export function upperFactor(scope: Scope, factors: QrFactors): DenseView {
  return factors.stack ? upperFactor(scope, factors.stack) : stackTriangles(scope, factors);
}

function* applyChunks(scope: Scope, factors: QrFactors, c: DenseView): Steps<void> {
  const { a, tau, chunkRows } = factors;
  const chunks = chunkCount(factors);
  if (chunks > 1 && a.cols <= MOST_THIN_COLS) {
    const job = { a, tau, chunkRows, c };
    return yield* scope.parallelSteps("reflections", kernels.applyChunks, job, chunkPlan(a, chunkRows, c.cols));
  }
  for (let chunk = 0; chunk < chunks; chunk++) {
    yield* applyReflectors(scope, reflectorsOf(factors, chunk), rowsOf(factors, chunk, c));
  }
}

/** Applies the stack's Q to the rows of `c` that lie beside the chunks' triangles. */
function* applyStack(scope: Scope, factors: QrFactors, c: DenseView): Steps<void> {
  const { stack, chunkRows } = factors;
  if (!stack) return;
  const height = stack.a.cols;
  yield* scope.nestedSteps(function* (temporary) {
    const stacked = allocateDense(temporary, stack.a.rows, c.cols);
    const pairs = Array.from({ length: chunkCount(factors) }, (_, chunk) => ({
      spread: c.block(chunk * chunkRows, 0, height),
      together: stacked.block(chunk * height, 0, height),
    }));
    for (const { spread, together } of pairs) copyDense(temporary, spread, together);
    yield* applyQ(temporary, stack, stacked);
    for (const { spread, together } of pairs) copyDense(temporary, together, spread);
  });
}

/** Multiplies `c`, which has the rows of the factored matrix, by the square Q, in place. */
export function* applyQ(scope: Scope, factors: QrFactors, c: DenseView): Steps<void> {
  yield* applyStack(scope, factors, c);
  yield* applyChunks(scope, factors, c);
}

/** The columns of Q that go with the thin R. */
export function* thinQ(scope: Scope, factors: QrFactors): Steps<DenseView> {
  const { rows, cols } = factors.a;
  const q = allocateDense(scope, rows, Math.min(rows, cols));
  const entries = q.data.view;
  for (let k = 0; k < q.cols; k++) entries[k * q.cols + k] = 1;
  yield* applyQ(scope, factors, q);
  return q;
}
