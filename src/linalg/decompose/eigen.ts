import {
  EigengeneError,
  inCode,
  is,
  type Matrix,
  type MatrixLike,
  option,
  type ProgressListener,
  readFiniteMatrix,
  readOptions,
  type Rules,
  runSteps,
  say,
  showCell,
  type Steps,
  withNames,
} from "../../core/index.js";
import {
  allocateDense,
  type DenseView,
  reserveDense,
  type Scope,
  uploadDense,
  withScopeSteps,
} from "../../engine/index.js";
import { unitOf } from "../vectors.js";
import { copyDense } from "../blas/copy.js";
import { conquer, conquerBytes } from "./conquer.js";
import { restoreScale } from "./overflow.js";
import { bringIntoRange, reductionBytes, tridiagonalize } from "./reduce.js";
import { applyReflectors, panelBytes } from "./reflectors.js";
import { fixSigns } from "./signs.js";

export interface EigenOptions {
  onProgress?: ProgressListener;
}

export interface EigenResult {
  kind: "eigen";
  /** Largest first. */
  values: Float64Array;
  /** Orthonormal, one in each column, whose entry of largest magnitude is positive. */
  vectors: Matrix;
}

const EIGEN_OPTIONS = { onProgress: is.progress() } satisfies Rules<EigenOptions>;

/** An entry may differ from its mirror image by this share of the largest entry, which any rounding can cause… */
const ROUNDING = 100 * Number.EPSILON;

/** …or by this share of the diagonal entries in its row and column, as in a computed inverse. */
const MAGNIFIED_ROUNDING = 1e-10;

/** The memory that `symmetricEigen` takes for a matrix of this order, besides that matrix. */
export function symmetricEigenBytes(order: number): number {
  return 8 * order * order + reductionBytes(order) + conquerBytes(order, false) + panelBytes(order, order);
}

/** Fills `vectors` and returns the values. */
function* diagonalize(scope: Scope, a: DenseView, vectors: DenseView): Steps<Float64Array> {
  const lower = a.colStride === 1 ? a : allocateDense(scope, a.rows, a.cols);
  if (lower !== a) copyDense(scope, a, lower);
  const unit = bringIntoRange(scope, lower, true);
  const reflectors = yield* tridiagonalize(scope, lower);
  const values = yield* conquer(scope, lower, "tridiagonal", { right: vectors });
  yield* applyReflectors(scope, reflectors, vectors.block(1, 0));
  return restoreScale(scope.caller, values, unit);
}

/**
 * The eigenvalues of a symmetric matrix, largest first, and the vectors of the first `count` in columns, which `scope`
 * owns and whose signs are arbitrary. Reads the lower triangle of `a`, which is finite, and may overwrite all of it.
 */
export function* symmetricEigen(
  scope: Scope,
  a: DenseView,
  count: number = a.rows,
): Steps<{ values: Float64Array; vectors: DenseView }> {
  const vectors = reserveDense(scope, a.rows, count);
  const values = yield* scope.nestedSteps((temporary) => diagonalize(temporary, a, vectors));
  return { values, vectors };
}

function requireSymmetric(a: Matrix): void {
  const { rows, cols, data } = a;
  if (rows !== cols) {
    const problem = say`${option("a")} must be square and symmetric, but is ${{ rows }} × ${{ cols }}.`;
    throw new EigengeneError("shape-mismatch", "eigen", problem, [inCode("use svd for other matrices")]);
  }
  const rootOfDiagonal = (index: number): number => Math.sqrt(Math.abs(data[index * cols + index]));
  let unit: number | undefined;
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < row; col++) {
      const entry = data[row * cols + col];
      const mirror = data[col * cols + row];
      if (entry === mirror) continue;
      unit ??= unitOf(data);
      const difference = Math.abs(entry - mirror);
      if (difference <= ROUNDING * unit) continue;
      if (difference <= MAGNIFIED_ROUNDING * rootOfDiagonal(row) * rootOfDiagonal(col)) continue;
      const place = showCell(a, row, col);
      const problem = say`${option("a")} must be symmetric, but has ${entry} at ${place} and ${mirror} across the diagonal.`;
      const remedies = ["average it with its transpose", inCode("use svd")];
      throw new EigengeneError("invalid-argument", "eigen", problem, remedies);
    }
  }
}

function* decompose(scope: Scope, a: Matrix): Steps<EigenResult> {
  scope.require(a.data.byteLength + symmetricEigenBytes(a.rows));
  const found = yield* symmetricEigen(scope, uploadDense(scope, a));
  const vectors = withNames(found.vectors.download(), { rowNames: a.rowNames ?? a.colNames });
  fixSigns(vectors);
  return { kind: "eigen", values: found.values, vectors };
}

/**
 * The eigenvalues and eigenvectors of a symmetric matrix, like R's `eigen(a, symmetric = TRUE)`. An entry may differ
 * from its mirror image by rounding, as in a computed inverse, and the lower triangle is then used. Any other matrix is
 * an error, since there are no complex numbers.
 *
 * @example
 * eigen([[2, 1], [1, 2]]).values // 3, 1
 */
export function eigen(a: MatrixLike, options?: EigenOptions): EigenResult {
  const { onProgress } = readOptions("eigen", options, EIGEN_OPTIONS);
  const matrix = readFiniteMatrix("eigen", "a", a);
  requireSymmetric(matrix);
  const steps = withScopeSteps("eigen", (scope) => decompose(scope, matrix));
  return runSteps(steps, onProgress);
}
