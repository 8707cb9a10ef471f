// Centred principal components, from the expression's scatter matrix XᵀX − n μ μᵀ. Centring last keeps X
// sparse, and costs few digits, since a gene's mean expression is seldom far above its spread.
import { type AsyncSteps, EigengeneError, type Matrix, option, say, type Steps } from "../../core/index.js";
import {
  allocateDense,
  type DenseView,
  type Scope,
  uploadDense,
  withScope,
  withScopeSteps,
} from "../../engine/index.js";
import {
  dotOf,
  fixSigns,
  gemm,
  leadingEigen,
  leadingEigenBytes,
  mirrorLower,
  sparseCrossprodBytes,
  type StreamedOperator,
  type SymmetricOperator,
  symmetricOperator,
} from "../../linalg/index.js";
import { BATCH_CELLS, bytesForBatches } from "../passes/blocks.js";
import type { Context } from "../step.js";
import { type Adjusting, fitAdjustment } from "./adjust.js";
import { COVARIANCE, type Projection, SCATTER_PRODUCT, triangleBefore } from "./passes.js";

/** Their scatter matrix takes 275 MiB. With more genes, each product with it is a pass over the cells instead. */
const MOST_GENES_TO_ACCUMULATE = 6000;

/** Less of the sum of squares than this is rounding. */
const LEAST_SHARE_LEFT = 1e-12;

interface Components {
  /** Its weights are the rotation. */
  projection: Projection;
  variance: Float64Array;
  varianceExplained: Float64Array;
}

interface Axes {
  values: Float64Array;
  rotation: Matrix;
}

/**
 * What regression changes, each as genes × covariates. With Q as in adjust.ts, the centred X becomes X − Q slopesᵀ, and its
 * scatter matrix gains leftover leftoverᵀ − crossed crossedᵀ.
 */
interface Regression {
  slopes: Matrix;
  /** Xᵀ Q. */
  crossed: Matrix;
  /** crossed − slopes, which only clipping makes other than zero. */
  leftover: Matrix;
}

export async function* principalComponents(
  context: Context,
  genes: number[],
  rank: number,
  adjusting?: Adjusting,
): AsyncSteps<Components> {
  const { caller } = context;
  const { cells } = context.view();
  const size = genes.length;
  const withProducts = size <= MOST_GENES_TO_ACCUMULATE;
  const forProducts = withProducts ? 8 * size ** 2 + sparseCrossprodBytes({ rows: cells, cols: size }) : 0;
  const forAxes = leadingEigenBytes(size, rank) + 8 * rank * (size + Math.min(cells, BATCH_CELLS));
  // Scaled values are a second copy of a batch.
  const forBatches = (adjusting?.clip === undefined ? 1 : 2) * bytesForBatches(context.view());
  withScope(caller, (scope) => scope.require(forProducts + forAxes + forBatches));

  const adjustment = adjusting && (yield* fitAdjustment(context, genes, adjusting));
  const { sums, squares, products, crossed } = yield* context.pass(COVARIANCE, { genes, adjustment, withProducts });
  const regression = adjustment && regressionOf(adjustment.fit, crossed);
  const means = { rows: 1, cols: size, data: sums.map((sum) => sum / cells) };
  const centered = { genes, adjustment, means, slopes: regression?.slopes };
  const { values, rotation } = yield* withProducts
    ? leadingAxes(caller, rank, (scope) => centeredScatter(scope, products, means, cells, regression))
    : streamedAxes(context, rank, centered, regression);

  const squared = ({ data }: Matrix): number => dotOf(data, data);
  const gained = regression ? squared(regression.leftover) - squared(regression.crossed) : 0;
  const total = sums.reduce((left, sum) => left - sum ** 2 / cells, squares + gained);
  if (regression && !(total > LEAST_SHARE_LEFT * squares)) {
    throw new EigengeneError("degenerate-data", caller, "the regression leaves no variance in the variable genes.", [
      say`take a column out of ${option("regressOut")}`,
    ]);
  }
  // Rounding can leave a component that has no variance with a little less.
  const spreads = values.map((value) => Math.max(value, 0));
  return {
    projection: { ...centered, weights: rotation },
    variance: spreads.map((value) => value / (cells - 1)),
    varianceExplained: spreads.map((value) => value / total),
  };
}

/** The constant's column is made zero, since the means are taken after clipping. */
function regressionOf(fit: Matrix, products: Float64Array): Regression {
  const withoutConstant = (entry: (at: number) => number): Matrix => ({
    ...fit,
    data: fit.data.map((_, at) => (at % fit.cols === 0 ? 0 : entry(at))),
  });
  return {
    slopes: withoutConstant((at) => fit.data[at]),
    crossed: withoutConstant((at) => products[at]),
    leftover: withoutConstant((at) => products[at] - fit.data[at]),
  };
}

export function leadingAxes(
  caller: string,
  rank: number,
  scatter: (scope: Scope) => SymmetricOperator | StreamedOperator,
): Steps<Axes> {
  return withScopeSteps(caller, function* (scope) {
    const { values, vectors } = yield* leadingEigen(scope, scatter(scope), rank);
    const rotation = vectors.download();
    fixSigns(rotation);
    return { values, rotation };
  });
}

export function centeredScatter(
  scope: Scope,
  products: Float64Array,
  means: Matrix,
  cells: number,
  regression?: Regression,
): SymmetricOperator {
  const size = means.cols;
  const center = uploadDense(scope, means);
  const scatter = allocateDense(scope, size, size);
  const square = scatter.data.view;
  for (let row = 0; row < size; row++) {
    square.set(products.subarray(triangleBefore(row), triangleBefore(row + 1)), row * size);
  }
  gemm(scope, center.transposed, center, scatter, { alpha: -cells, accumulate: true, lowerOnly: true });
  if (regression) {
    const [leftover, crossed] = [uploadDense(scope, regression.leftover), uploadDense(scope, regression.crossed)];
    gemm(scope, leftover, leftover.transposed, scatter, { accumulate: true, lowerOnly: true });
    gemm(scope, crossed, crossed.transposed, scatter, { alpha: -1, accumulate: true, lowerOnly: true });
  }
  mirrorLower(scope, scatter);
  return symmetricOperator(scope, scatter);
}

/** The solver cannot wait for a pass. So it says which product it wants and pauses, and that is made before it goes on. */
async function* streamedAxes(
  context: Context,
  rank: number,
  centered: Omit<Projection, "weights">,
  regression?: Regression,
): AsyncSteps<Axes> {
  const wanted: [weights: DenseView, product: DenseView][] = [];
  function* multiplySteps(weights: DenseView, product: DenseView): Steps<void> {
    wanted.push([weights, product]);
    yield { step: "product", done: 0, total: 1 };
  }
  const solver = leadingAxes(context.caller, rank, () => ({ size: centered.genes.length, multiplySteps }));
  try {
    let next = solver.next();
    for (; !next.done; next = solver.next()) {
      yield next.value;
      for (const [weights, product] of wanted.splice(0)) {
        const values = yield* context.pass(SCATTER_PRODUCT, { ...centered, weights: weights.download() });
        const { rows, cols, rowStride } = product;
        const target = product.data.view;
        for (let row = 0; row < rows; row++) target.set(values.subarray(row * cols, (row + 1) * cols), row * rowStride);
        if (regression) withScope(context.caller, (scope) => subtractFit(scope, regression, weights, product));
      }
    }
    return next.value;
  } finally {
    solver.return(undefined as never);
  }
}

/** The pass multiplies the projection by Xᵀ. This is the rest: slopes × Qᵀ × projection = slopes × leftoverᵀ × weights. */
function subtractFit(scope: Scope, { slopes, leftover }: Regression, weights: DenseView, product: DenseView): void {
  const inner = allocateDense(scope, slopes.cols, weights.cols);
  gemm(scope, uploadDense(scope, leftover).transposed, weights, inner);
  gemm(scope, uploadDense(scope, slopes), inner, product, { alpha: -1, accumulate: true });
}
