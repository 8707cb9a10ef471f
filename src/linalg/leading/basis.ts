// Block Gram-Schmidt with reorthogonalisation, after Stewart (2008), "Block Gram-Schmidt orthogonalization".
import { EigengeneError, type Matrix, type Rng, runSteps } from "../../core/index.js";
import { allocateDense, type DenseView, type Scope } from "../../engine/index.js";
import { euclideanLength } from "../arithmetic.js";
import { copyDense } from "../blas/copy.js";
import { gemm } from "../blas/gemm.js";
import { multiplyThin } from "../blas/thin.js";
import { factorQr, thinQ, upperFactor } from "../decompose/householder.js";

/** Orthonormal columns that overlap the basis by less than this are orthogonal to it after one projection. */
const HARMLESS_OVERLAP = 0.5;

/** A unit column that overlaps the basis by more than this has next to no direction of its own. */
const WHOLE_OVERLAP = 1 - 1e-9;

/** One pass is the rule, and three are needed where a column has to be replaced. */
const MOST_PASSES = 10;

export function fillRandom(block: DenseView, rng: Rng): void {
  const entries = block.data.view;
  for (let row = 0; row < block.rows; row++) {
    for (let col = 0; col < block.cols; col++) entries[row * block.rowStride + col * block.colStride] = rng.uniform() - 0.5;
  }
}

/** Removes from `block` its part in the span of the orthonormal columns of `basis`. Returns `basisᵀ * block`. */
export function projectOut(scope: Scope, basis: DenseView, block: DenseView): Matrix {
  return scope.nested((temporary) => {
    const overlap = allocateDense(temporary, Float64Array, basis.cols, block.cols);
    if (basis.cols > 0) {
      multiplyThin(scope, basis.transposed, block, overlap);
      gemm(scope, basis, overlap, block, { alpha: -1, accumulate: true });
    }
    return overlap.download();
  });
}

/** Replaces a tall `block` with the Q of its QR decomposition, and returns the R. */
export function orthonormalize(scope: Scope, block: DenseView): Matrix {
  return scope.nested((temporary) => {
    const factors = runSteps(factorQr(temporary, block));
    const upper = upperFactor(temporary, factors).download();
    copyDense(scope, runSteps(thinQ(temporary, factors)), block);
    return upper;
  });
}

/**
 * Makes the orthonormal columns of `block` orthogonal to those of `basis` too. A column that lies in the span of the
 * basis, as one does when an invariant subspace has been found, gives way to a random one.
 */
export function makeOrthogonal(scope: Scope, basis: DenseView, block: DenseView, rng: Rng): void {
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const overlap = projectOut(scope, basis, block);
    const squares = new Float64Array(block.cols);
    for (let at = 0; at < overlap.data.length; at++) squares[at % block.cols] += overlap.data[at] ** 2;
    for (const [col, square] of squares.entries()) {
      if (square > WHOLE_OVERLAP) fillRandom(block.block(0, col, block.rows, 1), rng);
    }

    // The lengths and angles of the columns have changed by the square of the overlap, which is mostly nothing.
    const total = euclideanLength(overlap.data);
    if (total ** 2 > Number.EPSILON) orthonormalize(scope, block);
    if (total < HARMLESS_OVERLAP) return;
  }
  const message = `${scope.caller}: no new direction could be found for the leading vectors. Ask for all of them.`;
  throw new EigengeneError("no-convergence", message);
}
