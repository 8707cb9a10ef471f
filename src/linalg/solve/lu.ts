// Toledo (1997), "Locality of reference in LU decomposition with partial pivoting".
import * as kernels from "#generated/kernels";
import { type Matrix, zeros } from "../../core/index.js";
import { allocateDense, type DenseView, type Scope, type Span } from "../../engine/index.js";
import { copyDense } from "../blas/copy.js";
import { gemm } from "../blas/gemm.js";
import { requireNoOverflow } from "../decompose/overflow.js";
import { isForSubstitution, solveLower, solveUpper, splitPoint } from "./triangular.js";

/** `P a = L U`. */
export interface Lu {
  /** `U`, and below it `L` without its diagonal of ones. */
  factors: DenseView;
  /** `P` swaps row `i` with row `pivots[i]`, for each `i` in turn. */
  pivots: Span<Int32Array>;
}

const UNIT = { unitDiagonal: true };

/** Columns that are eliminated one by one, on one thread. Narrower products than this are no faster. */
const PANEL_COLS = 32;

/** The memory that factoring a matrix of this order takes, besides that matrix. */
export function luBytes(order: number): number {
  return 8 * (PANEL_COLS + 4) * order;
}

/** Factors a square matrix with contiguous rows in place. A singular one leaves a zero on the diagonal. */
export function factorLu(scope: Scope, a: DenseView): Lu {
  const pivots = scope.reserve(Int32Array, a.rows);
  const space = scope.reserve(Float64Array, (PANEL_COLS + 1) * a.rows);

  function eliminate(first: number, end: number): void {
    if (end - first <= PANEL_COLS) {
      scope.call(kernels.eliminatePanel, { a, first, end, pivots, space });
      return;
    }
    const half = splitPoint(end - first);
    const middle = first + half;
    const below = a.block(middle, first, a.rows - middle, half);
    const beside = a.block(first, middle, half, end - middle);

    eliminate(first, middle);
    solveLower(scope, a.block(first, first, half, half), beside, UNIT);
    gemm(scope, below, beside, a.block(middle, middle, below.rows, beside.cols), { alpha: -1, accumulate: true });
    eliminate(middle, end);
  }

  eliminate(0, a.rows);
  scope.free(space);
  requireNoOverflow(scope.caller, diagonalOf(a));
  return { factors: a, pivots };
}

/** The 1-norm of a square matrix with contiguous rows. */
export function oneNorm(scope: Scope, a: DenseView): number {
  return scope.call(kernels.largestColumnSum, { a, probe: scope.reserve(Float64Array, a.rows) });
}

/**
 * A lower bound, nearly always a close one, on the condition number in the 1-norm, given that norm of the matrix.
 * It is `Infinity` for a singular matrix.
 */
export function estimateCondition(scope: Scope, { factors }: Lu, norm: number): number {
  const probe = scope.reserve(Float64Array, factors.rows);
  const length = Math.sqrt(Math.min(norm, Number.MAX_VALUE));
  return scope.call(kernels.estimateCondition, { a: factors, probe, length }) || Infinity;
}

function diagonalOf({ data, rows, rowStride }: DenseView): Float64Array {
  const entries = data.view;
  return new Float64Array(rows).map((_, i) => entries[i * (rowStride + 1)]);
}

/** Replaces `b`, whose rows are contiguous, with `a⁻¹ * b`. */
export function solveLu(scope: Scope, { factors, pivots }: Lu, b: DenseView): void {
  scope.call(kernels.swapRows, { b, pivots });
  solveLower(scope, factors, b, UNIT);
  solveUpper(scope, factors, b);
}

/** Replaces `-I` with `-L⁻¹`, for a third of the work of solving for any other matrix. The sign spares a negation. */
function invertLower(scope: Scope, lower: DenseView, x: DenseView): void {
  if (isForSubstitution(x)) return solveLower(scope, lower, x, UNIT);
  const half = splitPoint(x.rows);
  const [leading, trailing] = [lower.block(0, 0, half, half), lower.block(half, half)];
  const corner = x.block(half, 0, trailing.rows, half);
  copyDense(scope, lower.block(half, 0, trailing.rows, half), corner);
  solveUpper(scope, leading.transposed, corner.transposed, UNIT);
  solveLower(scope, trailing, corner, UNIT);
  invertLower(scope, leading, x.block(0, 0, half, half));
  invertLower(scope, trailing, x.block(half, half));
}

/** `a⁻¹ = U⁻¹ L⁻¹ P`, and its 1-norm. */
export function invertLu(scope: Scope, { factors, pivots }: Lu): { inverse: Matrix; norm: number } {
  const size = factors.rows;
  const negated = allocateDense(scope, size, size);
  const entries = negated.data.view;
  for (let i = 0; i < size; i++) entries[i * (size + 1)] = -1;
  invertLower(scope, factors, negated);
  solveUpper(scope, factors, negated);
  return { inverse: negateAndPermute(scope.caller, negated.data.view, pivots.view), norm: oneNorm(scope, negated) };
}

function negateAndPermute(caller: string, entries: Float64Array, pivots: Int32Array): Matrix {
  const size = pivots.length;
  const places = Array.from(pivots.keys());
  pivots.forEach((pivot, row) => ([places[row], places[pivot]] = [places[pivot], places[row]]));
  const result = zeros(caller, size, size);
  const { data } = result;
  for (let start = 0; start < data.length; start += size) {
    for (let col = 0; col < size; col++) data[start + places[col]] = 0 - entries[start + col];
  }
  return result;
}

/** The determinant. It overflows or underflows only if the result does, not where a partial product would. */
export function determinant({ factors, pivots }: Lu): number {
  const diagonal = diagonalOf(factors);
  if (diagonal.includes(0)) return 0;
  const swaps = pivots.view.filter((pivot, row) => pivot !== row).length;

  // Taking a small factor while the product is large, and a large one while it is small, keeps it in range.
  diagonal.sort((a, b) => Math.abs(a) - Math.abs(b));
  let product = swaps % 2 === 0 ? 1 : -1;
  for (let low = 0, high = diagonal.length - 1; low <= high;) {
    product *= Math.abs(product) > 1 ? diagonal[low++] : diagonal[high--];
  }
  return product;
}
