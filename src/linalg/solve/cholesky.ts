// Cholesky's factorisation by halving, as in triangular.ts.
import * as kernels from "#generated/kernels";
import type { DenseView, Scope } from "../../engine/index.js";
import { gemm } from "../blas/gemm.js";
import { solveLower, solveUpper, splitPoint } from "./triangular.js";

/** The largest matrix that is factored entry by entry. */
const UNBLOCKED_SIZE = 32;

/**
 * Replaces the lower triangle of `a`, whose rows are contiguous, with the `L` of `a = L Lᵀ`, and leaves what is above
 * it unspecified. Returns the size of the leading block that is positive definite: less than `a.rows` is a failure.
 */
export function factorCholesky(scope: Scope, a: DenseView): number {
  if (a.rows <= UNBLOCKED_SIZE) return scope.call(kernels.choleskyBlock, { a });
  const half = splitPoint(a.rows);
  const leading = a.block(0, 0, half, half);
  const below = a.block(half, 0, a.rows - half, half);
  const trailing = a.block(half, half);

  const factored = factorCholesky(scope, leading);
  if (factored < half) return factored;
  solveLower(scope, leading, below.transposed);
  gemm(scope, below, below.transposed, trailing, { alpha: -1, accumulate: true, lowerOnly: true });
  return half + factorCholesky(scope, trailing);
}

/** Replaces `b` with `a⁻¹ * b`, given the factor of `a` from `factorCholesky`. */
export function solveCholesky(scope: Scope, lower: DenseView, b: DenseView): void {
  solveLower(scope, lower, b);
  solveUpper(scope, lower.transposed, b);
}
