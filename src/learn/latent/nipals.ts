// Wold, Sjöström and Eriksson (2001), "PLS-regression: a basic tool of chemometrics". Each weight is the singular vector
// that NIPALS converges to.
import type { Matrix, Steps } from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { allocateDense, type DenseView, type Scope, uploadDense } from "../../engine/index.js";
import { addMultiple, dotOf, euclideanLength, gemm, svd } from "../../linalg/index.js";

export interface Component {
  weight: Float64Array;
  score: Float64Array;
  loading: Float64Array;
  /** The weight that gives the score from `x` itself, rather than from what earlier components leave of it. */
  projection: Float64Array;
  yLoading: Float64Array;
  /** The shares of the sums of squares of `x` and of `y` that it explains. */
  r2X: number;
  r2Y: number;
}

/** A covariance below this share of the largest that is possible is rounding error. */
const LEAST_COVARIANCE = 1e-14;

export function componentsBytes(x: Matrix, y: Matrix): number {
  return 8 * (x.data.length + y.data.length + 2 * (x.rows + x.cols) * (y.cols + 2));
}

/**
 * Up to `count` components of centred `x` and `y`: fewer where nothing in `x` is left that varies with `y`. Their
 * weights are those of PLS unless others are `given`.
 */
export function* extractComponents(
  scope: Scope,
  x: Matrix,
  y: Matrix,
  count: number,
  given?: Float64Array[],
): Steps<Component[]> {
  const [xLength, yLength] = [euclideanLength(x.data), euclideanLength(y.data)];
  const [xLeft, yLeft] = [uploadDense(scope, x), uploadDense(scope, y)];
  const covariances = allocateDense(scope, x.cols, y.cols);
  const weights = allocateDense(scope, x.cols, 1);
  const scores = allocateDense(scope, x.rows, 1);

  /** Regresses a matrix on the score, leaves the residuals in it, and returns the slopes. */
  const deflate = (left: DenseView, square: number): Float64Array =>
    scope.nested((temporary) => {
      const slopes = allocateDense(temporary, 1, left.cols);
      gemm(scope, scores.transposed, left, slopes, { alpha: 1 / square });
      gemm(scope, scores, slopes, left, { alpha: -1, accumulate: true });
      return slopes.data.download();
    });

  const components: Component[] = [];
  while (components.length < count) {
    let weight = given?.[components.length];
    if (!weight) {
      gemm(scope, xLeft.transposed, yLeft, covariances);
      const { d, u } = svd(covariances.download());
      if (d[0] <= LEAST_COVARIANCE * xLength * yLength) break;
      weight = columnOf(u, 0);
    }
    weights.data.view.set(weight);
    gemm(scope, xLeft, weights, scores);
    const score = scores.data.download();
    const square = dotOf(score, score);
    const [loading, yLoading] = [deflate(xLeft, square), deflate(yLeft, square)];
    const projection = weight.slice();
    for (const earlier of components) addMultiple(projection, -dotOf(earlier.loading, weight), earlier.projection);
    const r2X = (square * dotOf(loading, loading)) / xLength ** 2;
    const r2Y = (square * dotOf(yLoading, yLoading)) / yLength ** 2;
    components.push({ weight, score, loading, projection, yLoading, r2X, r2Y });
    yield { step: "components", done: components.length, total: count };
  }
  return components;
}

/** The variable importance in projection: the squared weights, averaged by what each component explains of `y`. */
export function importanceOf(components: Component[]): Float64Array {
  const explained = components.reduce((sum, { r2Y }) => sum + r2Y, 0);
  return components[0].weight.map((_, variable, { length }) => {
    const squares = components.reduce((sum, { weight, r2Y }) => sum + r2Y * weight[variable] ** 2, 0);
    return Math.sqrt((length * squares) / explained);
  });
}
