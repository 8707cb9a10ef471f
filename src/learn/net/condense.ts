// A gaussian fit, and its error on any fold, see only the means and the covariances within the folds. A few rows on either
// side of each mean have the same ones: the sigma points of Julier and Uhlmann (1997), "A new extension of the Kalman
// filter to nonlinear systems".
import { isSparse, type Matrix, pickNumbers, rowsByCode, type Steps } from "../../core/index.js";
import { countGroups, rowsOf, sumOf } from "../../describe/index.js";
import { DenseView, type Scope } from "../../engine/index.js";
import { factorQr, qrBytes, upperFactor } from "../../linalg/index.js";
import type { NetProblem } from "./problem.js";

export interface FoldedProblem {
  problem: NetProblem;
  folds?: Int32Array;
}

/** Condensing pays only if it leaves at most this share of the rows. */
const MOST_LEFT = 1 / 4;

/** The columns' weighted means, and a triangle whose cross-products are their covariances. The response is the last column. */
function* meansAndRoot(
  scope: Scope,
  x: Matrix,
  y: Float64Array,
  rows: Int32Array,
  shares: Float64Array,
): Steps<{ means: Float64Array; root: Matrix }> {
  const [count, cols] = [rows.length, x.cols + 1];
  scope.require(8 * count * cols + qrBytes(count, cols, 0));
  const span = scope.reserve(Float64Array, count * cols);
  const entries = span.view;
  for (let at = 0; at < count; at++) {
    for (let col = 0; col < x.cols; col++) entries[col * count + at] = x.data[rows[at] * x.cols + col];
    entries[x.cols * count + at] = y[rows[at]];
  }
  const roots = shares.map(Math.sqrt);
  const means = new Float64Array(cols);
  for (let col = 0; col < cols; col++) {
    const column = entries.subarray(col * count, (col + 1) * count);
    // About one of its own values, a constant column stays exactly so.
    const origin = column[0];
    let shift = 0;
    for (let at = 0; at < count; at++) shift += shares[at] * (column[at] - origin);
    for (let at = 0; at < count; at++) column[at] = roots[at] * (column[at] - origin - shift);
    means[col] = origin + shift;
  }
  const factors = yield* factorQr(scope, new DenseView(span, count, cols, 1, count));
  return { means, root: upperFactor(scope, factors).download() };
}

/** The same problem in fewer rows, where there is one. Its weights have a mean of 1 again. */
export function* condenseGaussian(scope: Scope, given: FoldedProblem): Steps<FoldedProblem> {
  const { x, y, family, weights, offset } = given.problem;
  const groups = given.folds ? countGroups(given.folds) : 1;
  const pairs = x.cols + 1;
  const rows = 2 * pairs * groups;
  if (family !== "gaussian" || isSparse(x) || rows > MOST_LEFT * x.rows) return given;

  const response = offset ? y.map((value, row) => value - offset[row]) : y;
  const few = {
    x: { rows, cols: x.cols, data: new Float64Array(rows * x.cols) },
    y: new Float64Array(rows),
    weights: new Float64Array(rows),
  };
  const folds = new Int32Array(rows).map((_, row) => Math.floor(row / (2 * pairs)));
  for (const [fold, members] of rowsByCode(given.folds ?? new Int32Array(x.rows), groups).entries()) {
    const used = members.filter((row) => weights[row] > 0);
    if (used.length === 0) continue;
    const own = pickNumbers(weights, used);
    const total = sumOf(own);
    const shares = own.map((weight) => weight / total);
    const { means, root } = yield* scope.nestedSteps((temporary) => meansAndRoot(temporary, x, response, used, shares));
    // A fold with fewer rows than columns has fewer directions, and its other points are at the mean.
    const directions = rowsOf(root);
    for (let k = 0; k < 2 * pairs; k++) {
      const [row, reach] = [2 * pairs * fold + k, (k % 2 ? -1 : 1) * Math.sqrt(pairs)];
      const point = means.map((mean, col) => mean + reach * (directions[k >> 1]?.[col] ?? 0));
      few.x.data.set(point.subarray(0, x.cols), row * x.cols);
      few.y[row] = point[x.cols];
      few.weights[row] = (groups * total) / x.rows;
    }
  }
  return { problem: { ...given.problem, ...few, offset: undefined }, folds: given.folds && folds };
}
