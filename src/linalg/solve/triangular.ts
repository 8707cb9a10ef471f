// Triangular systems by halving, so that nearly all the work is in products: Gustavson (1997), "Recursion leads to
// automatic variable blocking for dense linear-algebra algorithms".
import * as kernels from "#generated/kernels";
import { SUBSTITUTION_STRIP } from "#generated/kernels";
import type { DenseView, Scope } from "../../engine/index.js";
import { gemm } from "../blas/gemm.js";

export interface TriangleOptions {
  /** Takes the diagonal as ones, whatever it holds. */
  unitDiagonal?: boolean;
}

/** The largest triangle that is solved by plain substitution. */
const SUBSTITUTION_SIZE = 64;

/** A single column reads each entry of the triangle once, so products would gain it nothing. */
export function isForSubstitution(b: DenseView): boolean {
  return b.rows <= SUBSTITUTION_SIZE || b.cols === 1;
}

/** Replaces `b` with `lower⁻¹ * b`, reading only the lower triangle. Either may be a block or a transpose. */
export function solveLower(scope: Scope, lower: DenseView, b: DenseView, options: TriangleOptions = {}): void {
  if (isForSubstitution(b)) return substitute(scope, lower, b, false, options);
  const half = splitPoint(b.rows);
  const [top, bottom] = [b.block(0, 0, half), b.block(half, 0)];
  solveLower(scope, lower.block(0, 0, half, half), top, options);
  gemm(scope, lower.block(half, 0, bottom.rows, half), top, bottom, { alpha: -1, accumulate: true });
  solveLower(scope, lower.block(half, half), bottom, options);
}

/** Replaces `b` with `upper⁻¹ * b`, reading only the upper triangle. Either may be a block or a transpose. */
export function solveUpper(scope: Scope, upper: DenseView, b: DenseView, options: TriangleOptions = {}): void {
  if (isForSubstitution(b)) return substitute(scope, upper, b, true, options);
  const half = splitPoint(b.rows);
  const [top, bottom] = [b.block(0, 0, half), b.block(half, 0)];
  solveUpper(scope, upper.block(half, half), bottom, options);
  gemm(scope, upper.block(0, half, half), bottom, top, { alpha: -1, accumulate: true });
  solveUpper(scope, upper.block(0, 0, half, half), top, options);
}

/** About half of a size above 8, in whole tiles of the product. */
export function splitPoint(size: number): number {
  return Math.ceil(size / 16) * 8;
}

function substitute(scope: Scope, triangle: DenseView, b: DenseView, upper: boolean, options: TriangleOptions): void {
  const job = { triangle, b, upper, unitDiagonal: options.unitDiagonal ?? false };
  const plan = {
    items: b.cols,
    grain: 32,
    work: (b.rows ** 2 * b.cols) / 2,
    scratchBytes: 8 * SUBSTITUTION_STRIP * b.rows,
  };
  scope.parallel(kernels.substitute, job, plan);
}
