// The scores of observations on principal components.
import { isSparse, type Matrix, type SparseMatrix, type Steps, zeros } from "../../core/index.js";
import {
  allocateDense,
  bytesToUpload,
  type DenseView,
  type Scope,
  uploadDense,
  uploadSparse,
} from "../../engine/index.js";
import {
  centeredOperator,
  copyDense,
  gemm,
  scaleColumns,
  sparseOperator,
  truncatedSvd,
  truncatedSvdBytes,
} from "../../linalg/index.js";
import { blockAt, blockRowsOf, columnMoments, type Standardization, standardize } from "./standardize.js";

/** A whole matrix in the engine's memory, as a `Matrix` that is good until the next allocation. */
export function inPlace({ rows, cols, data }: DenseView): Matrix {
  return { rows, cols, data: data.view };
}

export function centerColumns(x: Matrix): void {
  standardize(x, { center: columnMoments(x, true).means });
}

/** The memory that `project` takes. */
export function projectBytes(x: Matrix | SparseMatrix, rank: number): number {
  const observations = isSparse(x) ? bytesToUpload(x) + 8 * x.rows * rank : 8 * blockRowsOf(x) * (x.cols + rank);
  return observations + 8 * x.cols * (rank + 1);
}

/** The standardised rows of `x` times `rotation`. */
export function* project(
  scope: Scope,
  x: Matrix | SparseMatrix,
  standardization: Standardization,
  rotation: Matrix,
): Steps<Matrix> {
  const axes = uploadDense(scope, rotation);
  if (isSparse(x)) {
    const scaled = uploadSparse(scope, x);
    const center = standardize({ ...x, values: scaled.values.view }, standardization);
    const operator = sparseOperator(scope, scaled);
    const product = allocateDense(scope, x.rows, axes.cols);
    (center ? centeredOperator(scope, operator, center) : operator).multiply(axes, product);
    return product.download();
  }

  const scores = zeros(scope.caller, x.rows, axes.cols);
  for (let top = 0; top < x.rows; top += blockRowsOf(x)) {
    const block = blockAt(x, top);
    scope.nested((temporary) => {
      const product = allocateDense(temporary, block.rows, axes.cols);
      const observations = uploadDense(temporary, block);
      standardize(inPlace(observations), standardization);
      gemm(scope, observations, axes, product);
      scores.data.set(product.data.view, top * axes.cols);
    });
    yield { step: "scores", done: top + block.rows, total: x.rows };
  }
  return scores;
}

/** The memory that `principalScores` takes, besides `x`. */
export function principalScoresBytes(rows: number, cols: number, rank: number): number {
  return 8 * rows * (cols + rank) + truncatedSvdBytes(rows, cols, Math.min(rank, rows, cols));
}

/**
 * The scores of the rows of `x`, which is finite and left as it is, on its first `rank` centred components. `scope` owns
 * them, and their signs are arbitrary but repeatable. Columns past the shorter side of `x` are zero.
 */
export function* principalScores(scope: Scope, x: DenseView, rank: number): Steps<DenseView> {
  const scores = allocateDense(scope, x.rows, rank);
  yield* scope.nestedSteps(function* (temporary) {
    const centered = allocateDense(temporary, x.rows, x.cols);
    copyDense(temporary, x, centered);
    centerColumns(inPlace(centered));
    const { d, u } = yield* truncatedSvd(temporary, centered, Math.min(rank, x.rows, x.cols));
    scaleColumns(inPlace(u), d);
    copyDense(temporary, u, scores.block(0, 0, u.rows, u.cols));
  });
  return scores;
}
