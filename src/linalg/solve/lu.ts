// Toledo (1997), "Locality of reference in LU decomposition with partial pivoting". The condition estimate is from
// Hager (1984), "Condition estimates", with the safeguard of Higham (1988), ACM TOMS 14(4).
import * as kernels from "#generated/kernels";
import { DenseView, type Scope, type Span } from "../../engine/index.js";
import { gemm } from "../blas/gemm.js";
import { requireNoOverflow } from "../decompose/overflow.js";
import { solveLower, solveUpper, splitPoint } from "./triangular.js";

/** `P a = L U`. */
export interface Lu {
  /** `U`, and below it `L` without its diagonal of ones. */
  factors: DenseView;
  /** `P` swaps row `i` with row `pivots[i]`, for each `i` in turn. */
  pivots: Int32Array;
}

/** Columns that are eliminated one by one: a cache line of each row. */
const PANEL_COLS = 8;

/** Hager's ascent nearly always ends after two steps. */
const MOST_ASCENTS = 5;

/** Factors a square matrix with contiguous rows in place. A singular one leaves a zero on the diagonal. */
export function factorLu(scope: Scope, a: DenseView): Lu {
  return scope.nested((temporary) => {
    const pivots = temporary.allocate(Int32Array, a.rows);
    eliminate(scope, a, pivots, 0, a.rows);
    requireNoOverflow(scope.caller, diagonalOf(a));
    return { factors: a, pivots: pivots.download() };
  });
}

function diagonalOf({ data, rows, rowStride }: DenseView): Float64Array {
  const entries = data.view;
  return new Float64Array(rows).map((_, i) => entries[i * (rowStride + 1)]);
}

function eliminate(scope: Scope, a: DenseView, pivots: Span<Int32Array>, first: number, end: number): void {
  if (end - first <= PANEL_COLS) {
    scope.call(kernels.eliminatePanel, { a, first, end, pivots });
    return;
  }
  const half = splitPoint(end - first);
  const middle = first + half;
  const below = a.block(middle, first, a.rows - middle, half);
  const beside = a.block(first, middle, half, end - middle);

  eliminate(scope, a, pivots, first, middle);
  solveLower(scope, a.block(first, first, half, half), beside, { unitDiagonal: true });
  gemm(scope, below, beside, a.block(middle, middle, below.rows, beside.cols), { alpha: -1, accumulate: true });
  eliminate(scope, a, pivots, middle, end);
}

/** Replaces `b`, whose rows are contiguous, with `a⁻¹ * b`. */
export function solveLu(scope: Scope, { factors, pivots }: Lu, b: DenseView): void {
  const entries = b.data.view;
  const spare = new Float64Array(b.cols);
  for (const [row, pivot] of pivots.entries()) {
    if (pivot === row) continue;
    const [one, other] = [row * b.rowStride, pivot * b.rowStride];
    spare.set(entries.subarray(one, one + b.cols));
    entries.copyWithin(one, other, other + b.cols);
    entries.set(spare, other);
  }
  solveTriangles(scope, factors, b);
}

function solveTriangles(scope: Scope, factors: DenseView, b: DenseView): void {
  solveLower(scope, factors, b, { unitDiagonal: true });
  solveUpper(scope, factors, b);
}

/** The determinant. It overflows or underflows only if the result does, not where a partial product would. */
export function determinant({ factors, pivots }: Lu): number {
  const diagonal = diagonalOf(factors);
  if (diagonal.includes(0)) return 0;
  const swaps = pivots.filter((pivot, row) => pivot !== row).length;

  // Taking a small factor while the product is large, and a large one while it is small, keeps it in range.
  diagonal.sort((a, b) => Math.abs(a) - Math.abs(b));
  let product = swaps % 2 === 0 ? 1 : -1;
  for (let low = 0, high = diagonal.length - 1; low <= high;) {
    product *= Math.abs(product) > 1 ? diagonal[low++] : diagonal[high--];
  }
  return product;
}

/**
 * A lower bound, nearly always a close one, on the condition number in the 1-norm, given that norm of the matrix.
 * It is `Infinity` for a singular matrix. Swapping rows changes no norm, so only the triangles take part.
 */
export function estimateCondition(scope: Scope, { factors }: Lu, norm: number): number {
  const size = factors.rows;
  return scope.nested((temporary) => {
    const probe = new DenseView(temporary.allocate(Float64Array, size), size, 1);
    // Probes of this length stay in range on their way through the triangles, however large or small those are.
    const length = Math.sqrt(norm);
    const growthOf = (direction: Float64Array): number => {
      const scale = length / sumOfMagnitudes(direction);
      probe.data.view.set(direction.map((value) => scale * value));
      solveTriangles(scope, factors, probe);
      return length * sumOfMagnitudes(probe.data.view);
    };
    const steepestAxis = (): Float64Array => {
      probe.data.view.set(probe.data.view.map((value) => (value < 0 ? -length : length)));
      solveLower(scope, factors.transposed, probe);
      solveUpper(scope, factors.transposed, probe, { unitDiagonal: true });
      const slopes = probe.data.view.map(Math.abs);
      const steepest = slopes.reduce((best, slope, i) => (slope > slopes[best] ? i : best), 0);
      return slopes.map((_, i) => Number(i === steepest));
    };

    let estimate = growthOf(new Float64Array(size).fill(1));
    for (let ascent = 0; ascent < MOST_ASCENTS; ascent++) {
      const previous = estimate;
      estimate = Math.max(estimate, growthOf(steepestAxis()));
      if (!(estimate > previous)) break;
    }
    const alternating = Float64Array.from({ length: size }, (_, i) => (-1) ** i * (1 + i / size));
    return Math.max(estimate, growthOf(alternating)) || Infinity;
  });
}

function sumOfMagnitudes(values: Float64Array): number {
  return values.reduce((sum, value) => sum + Math.abs(value), 0);
}
