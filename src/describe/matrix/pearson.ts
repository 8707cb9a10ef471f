// Covariances and Pearson's correlations between the columns of two matrices, or of one, on the kernels.
import * as kernels from "#generated/kernels";
import { isSparse, type Matrix, type SparseMatrix, type Steps } from "../../core/index.js";
import {
  allocateDense,
  bytesToUpload,
  DenseView,
  type Scope,
  type Span,
  type SparseView,
  uploadDense,
  uploadSparse,
  withScopeSteps,
} from "../../engine/index.js";
import {
  copyDense,
  gemm,
  gramMatrix,
  mirrorLower,
  multiplySparseTransposed,
  sparseCrossprodBytes,
  sparseGramMatrix,
} from "../../linalg/index.js";
import { lineMoments, momentsBytes } from "./moments.js";

/** Columns that were scaled, and shifted to about their means, so that their products do not cancel. */
interface Centered<View> {
  view: View;
  scales: Span<Float64Array>;
  /** What is left of each column's sum, or NaN where it has a missing or infinite value. */
  residuals: Span<Float64Array>;
  squares: Span<Float64Array>;
}

/** By one matrix product. A column with a missing value gives NaN. */
export function pearsonMatrix(
  caller: string,
  x: Matrix | SparseMatrix,
  y: Matrix | undefined,
  correlate: boolean,
): Steps<Matrix> {
  return withScopeSteps(caller, function* (scope) {
    // Centring may double a sparse matrix, and its product may copy that again.
    const copies = isSparse(x) ? 3 * bytesToUpload(x) + (y ? 0 : sparseCrossprodBytes(x)) : 0;
    scope.require(copies + centeredBytes(x) + (y ? centeredBytes(y) : 0) + 8 * x.cols * (y ?? x).cols);
    const left = isSparse(x) ? centerSparse(scope, x) : centerDense(scope, x);
    const right = y && centerDense(scope, y);
    const products = right ? crossProducts(scope, left.view, right.view) : yield* selfProducts(scope, left.view);
    const plan = { items: products.rows, grain: 16, work: 8 * products.rows * products.cols };
    scope.parallel(kernels.finishProducts, { products, left, right: right ?? left, count: x.rows, correlate }, plan);
    return products.download();
  });
}

/** Columns are measured twice, before and after they are centred. */
function centeredBytes(x: Matrix | SparseMatrix): number {
  return 2 * momentsBytes(x, "column") - bytesToUpload(x);
}

function* selfProducts(scope: Scope, x: DenseView | SparseView): Steps<DenseView> {
  return x instanceof DenseView ? yield* gramMatrix(scope, x) : sparseGramMatrix(scope, x);
}

function crossProducts(scope: Scope, x: DenseView | SparseView, y: DenseView): DenseView {
  const products = allocateDense(scope, x.cols, y.cols);
  if (x instanceof DenseView) gemm(scope, x.transposed, y, products);
  else multiplySparseTransposed(scope, x, y, products);
  return products;
}

function centerDense(scope: Scope, x: Matrix): Centered<DenseView> {
  const view = uploadDense(scope, x);
  const { origins } = lineMoments(scope, view, "column", 1);
  scope.parallel(kernels.centerColumns, { x: view, origins }, { items: x.rows, grain: 256, work: x.data.length });
  return measured(scope, view, origins.scales);
}

/**
 * A column that is at least half zeros has a mean no larger than its spread, so little cancels and it stays as it is.
 * The others are filled in and centred, which at most doubles the entries.
 */
function centerSparse(scope: Scope, x: SparseMatrix): Centered<SparseView> {
  const { scales, centers, stored } = scope.nested((temporary) => {
    const { origins, stored } = lineMoments(temporary, uploadSparse(temporary, x), "column", 1);
    return { scales: origins.scales.download(), centers: origins.centers.download(), stored: stored.download() };
  });
  const filled = Array.from(stored.keys()).filter((col) => 2 * stored[col] > x.rows);
  const length = filled.reduce((sum, col) => sum + x.rows - stored[col], x.values.length);
  const rowPointers = new Int32Array(x.rows + 1);
  const colIndices = new Int32Array(length);
  const values = new Float64Array(length);
  for (let row = 0, from = 0, to = 0; row < x.rows; row++) {
    const end = x.rowPointers[row + 1];
    for (let next = 0; from < end || next < filled.length; to++) {
      const storedCol = from < end ? x.colIndices[from] : x.cols;
      const filledCol = next < filled.length ? filled[next] : x.cols;
      colIndices[to] = Math.min(storedCol, filledCol);
      if (storedCol <= filledCol) values[to] = x.values[from++] * scales[storedCol];
      if (filledCol <= storedCol) values[to] -= centers[filled[next++]];
    }
    rowPointers[row + 1] = to;
  }
  const view = uploadSparse(scope, { ...x, rowPointers, colIndices, values });
  return measured(scope, view, scope.upload(Float64Array, scales));
}

function measured<View extends DenseView | SparseView>(
  scope: Scope,
  view: View,
  scales: Span<Float64Array>,
): Centered<View> {
  const { origins, counts, sums, squares } = lineMoments(scope, view, "column", 2);
  const [present, ownScales, residuals, spreads] = [counts.view, origins.scales.view, sums.view, squares.view];
  for (let col = 0; col < view.cols; col++) {
    if (present[col] < view.rows || !Number.isFinite(residuals[col])) residuals[col] = NaN;
    spreads[col] = spreads[col] / ownScales[col] / ownScales[col];
  }
  return { view, scales, residuals: sums, squares };
}

/** Each pair of columns over the rows in which both have a value. */
export function pairwisePearsonMatrix(
  caller: string,
  x: Matrix,
  y: Matrix | undefined,
  correlate: boolean,
): Steps<Matrix> {
  return withScopeSteps(caller, function* (scope) {
    const { rows, cols } = y ?? x;
    scope.require(2 * momentsBytes(x, "column") + (y ? 2 * momentsBytes(y, "column") : 0) + 8 * x.cols * cols);
    const [left, leftScales] = uploadAsRows(scope, x);
    const [right, rightScales] = y ? uploadAsRows(scope, y) : [left, leftScales];
    const result = allocateDense(scope, x.cols, cols);
    const job = { left, right, leftScales, rightScales, result, lowerOnly: !y, correlate };
    const plan = { items: x.cols, grain: 1, work: 8 * rows * x.cols * cols, scratchBytes: 16 * (rows + 1) };
    yield* scope.parallelSteps("pairs", kernels.associatePairwise, job, plan);
    if (!y) mirrorLower(scope, result);
    return result.download();
  });
}

/** The columns as contiguous rows, and their scales. */
function uploadAsRows(scope: Scope, x: Matrix): [DenseView, Span<Float64Array>] {
  const columns = allocateDense(scope, x.cols, x.rows);
  scope.nested((temporary) => copyDense(temporary, uploadDense(temporary, x).transposed, columns));
  return [columns, lineMoments(scope, columns, "row", 1).origins.scales];
}
