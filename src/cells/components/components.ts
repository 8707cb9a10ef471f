// Centred, unscaled principal components, from the expression's scatter matrix XᵀX − n μ μᵀ. Centring last keeps X
// sparse, and costs few digits, since a gene's mean expression is seldom far above its spread.
import type { AsyncSteps, Matrix, Steps } from "../../core/index.js";
import {
  allocateDense,
  type DenseView,
  type Scope,
  uploadDense,
  withScope,
  withScopeSteps,
} from "../../engine/index.js";
import {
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
import { COVARIANCE, SCATTER_PRODUCT, SCORES, triangleBefore } from "./passes.js";

/** Their scatter matrix takes 275 MiB. With more genes, each product with it is a pass over the cells instead. */
const MOST_GENES_TO_ACCUMULATE = 6000;

interface Components {
  scores: Matrix;
  rotation: Matrix;
  variance: Float64Array;
  varianceExplained: Float64Array;
}

interface Axes {
  values: Float64Array;
  rotation: Matrix;
}

export async function* principalComponents(context: Context, genes: number[], rank: number): AsyncSteps<Components> {
  const { caller } = context;
  const { cells } = context.view();
  const size = genes.length;
  const withProducts = size <= MOST_GENES_TO_ACCUMULATE;
  const forProducts = withProducts ? 8 * size ** 2 + sparseCrossprodBytes({ rows: cells, cols: size }) : 0;
  const forAxes = leadingEigenBytes(size, rank) + 8 * rank * (size + Math.min(cells, BATCH_CELLS));
  withScope(caller, (scope) => scope.require(forProducts + forAxes + bytesForBatches(context.view())));

  const { sums, squares, products } = yield* context.pass(COVARIANCE, { genes, withProducts });
  const means = { rows: 1, cols: size, data: sums.map((sum) => sum / cells) };
  const { values, rotation } = yield* withProducts
    ? leadingAxes(caller, rank, (scope) => centeredScatter(scope, products, means, cells))
    : streamedAxes(context, rank, genes, means);
  const { scores } = yield* context.pass(SCORES, { genes, means, weights: rotation, cells });

  const total = sums.reduce((left, sum) => left - sum ** 2 / cells, squares);
  // Rounding can leave a component that has no variance with a little less.
  const spreads = values.map((value) => Math.max(value, 0));
  return {
    scores: { rows: cells, cols: rank, data: scores },
    rotation,
    variance: spreads.map((value) => value / (cells - 1)),
    varianceExplained: spreads.map((value) => value / total),
  };
}

function leadingAxes(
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

function centeredScatter(scope: Scope, products: Float64Array, means: Matrix, cells: number): SymmetricOperator {
  const size = means.cols;
  const center = uploadDense(scope, means);
  const scatter = allocateDense(scope, size, size);
  const square = scatter.data.view;
  for (let row = 0; row < size; row++) {
    square.set(products.subarray(triangleBefore(row), triangleBefore(row + 1)), row * size);
  }
  gemm(scope, center.transposed, center, scatter, { alpha: -cells, accumulate: true, lowerOnly: true });
  mirrorLower(scope, scatter);
  return symmetricOperator(scope, scatter);
}

/** The solver cannot wait for a pass. So it says which product it wants and pauses, and that is made before it goes on. */
async function* streamedAxes(context: Context, rank: number, genes: number[], means: Matrix): AsyncSteps<Axes> {
  const wanted: [weights: DenseView, product: DenseView][] = [];
  function* multiplySteps(weights: DenseView, product: DenseView): Steps<void> {
    wanted.push([weights, product]);
    yield { step: "product", done: 0, total: 1 };
  }
  const solver = leadingAxes(context.caller, rank, () => ({ size: genes.length, multiplySteps }));
  try {
    let next = solver.next();
    for (; !next.done; next = solver.next()) {
      yield next.value;
      for (const [weights, product] of wanted.splice(0)) {
        const values = yield* context.pass(SCATTER_PRODUCT, { genes, means, weights: weights.download() });
        const { rows, cols, rowStride } = product;
        const target = product.data.view;
        for (let row = 0; row < rows; row++) target.set(values.subarray(row * cols, (row + 1) * cols), row * rowStride);
      }
    }
    return next.value;
  } finally {
    solver.return(undefined as never);
  }
}
