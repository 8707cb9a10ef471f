// What principal components need to know of the cells. X is their expression of the chosen genes or, with an
// adjustment, its sparse part. adjust.ts says what Q is.
import type { Matrix } from "../../core/index.js";
import { allocateDense, DenseView, type Scope, uploadDense } from "../../engine/index.js";
import { gemm, multiplySparse, SparseCrossprod } from "../../linalg/index.js";
import { largestBatch } from "../passes/blocks.js";
import type { ExpressionBlock } from "../passes/expression.js";
import { addTo, type Pass, type Shard } from "../passes/pass.js";
import { addCrossed, adjustedBlocks, type GeneAdjustment, basisOfShard } from "./adjust.js";

export interface ChosenGenes {
  genes: number[];
  adjustment?: GeneAdjustment;
}

export interface CovarianceSums {
  /** Of each gene's values, and of the squares of all values. */
  sums: Float64Array;
  squares: number;
  /** The lower triangle of XᵀX, row after row. It is empty unless it was asked for. */
  products: Float64Array;
  /** Xᵀ Q. It is empty without an adjustment. */
  crossed: Float64Array;
}

export const COVARIANCE: Pass<ChosenGenes & { withProducts: boolean }, CovarianceSums> = {
  name: "covariance",
  *map(scope, shard, { genes, adjustment, withProducts }) {
    let products: SparseCrossprod | undefined;
    const sums = new Float64Array(genes.length);
    let squares = 0;
    const basis = adjustment && basisOfShard(scope, adjustment.basis, shard);
    const crossed = new Float64Array(genes.length * (basis?.cols ?? 0));
    for (const { x, top, progress } of adjustedBlocks(scope, shard, genes, adjustment)) {
      if (basis) addCrossed(scope, x, basis.block(top, 0, x.rows), crossed);
      if (withProducts) (products ??= new SparseCrossprod(scope, x)).add(x);
      squares += addToSums(x.colIndices.view, x.values.view.subarray(0, x.rowPointers.view[x.rows]), sums);
      yield progress;
    }
    return { sums, squares, crossed, products: products ? triangleOf(products.lower()) : new Float64Array() };
  },
  merge: (a, b) => ({
    sums: addTo(a.sums, b.sums),
    squares: a.squares + b.squares,
    products: addTo(a.products, b.products),
    crossed: addTo(a.crossed, b.crossed),
  }),
};

/** How many entries of a lower triangle come before this row. */
export function triangleBefore(row: number): number {
  return (row * (row + 1)) / 2;
}

function triangleOf({ rows, data }: DenseView): Float64Array {
  const triangle = new Float64Array(triangleBefore(rows));
  for (let row = 0; row < rows; row++) {
    triangle.set(data.view.subarray(row * rows, row * rows + row + 1), triangleBefore(row));
  }
  return triangle;
}

/** Adds each value to its column's sum, and returns the sum of their squares. */
function addToSums(columns: Int32Array, values: Float64Array, sums: Float64Array): number {
  let squares = 0;
  for (let at = 0; at < values.length; at++) {
    sums[columns[at]] += values[at];
    squares += values[at] * values[at];
  }
  return squares;
}

/** For (X − means − Q slopesᵀ) × weights. */
export interface Projection extends ChosenGenes {
  /** With an adjustment: its fit, but for the constant, which the means stand for. */
  slopes?: Matrix;
  /** One row. */
  means: Matrix;
  weights: Matrix;
}

/** The scores of consecutive cells, as far as `filled`, and how many all cells will have. */
interface Scores {
  scores: Float64Array;
  filled: number;
  total: number;
}

/** The scores are the largest thing that an analysis holds, so each shard's go straight to their place in the whole. */
export const SCORES: Pass<Projection & { cells: number }, Scores> = {
  name: "scores",
  *map(scope, shard, projection) {
    const scores = new Float64Array(shard.cells * projection.weights.cols);
    for (const { top, image, progress } of projectBlocks(scope, shard, projection)) {
      scores.set(image.data.view.subarray(0, image.rows * image.cols), top * image.cols);
      yield progress;
    }
    return { scores, filled: scores.length, total: projection.cells * projection.weights.cols };
  },
  merge({ scores, filled, total }, later) {
    const whole = scores.length < total ? new Float64Array(total) : scores;
    if (whole !== scores) whole.set(scores);
    whole.set(later.scores.subarray(0, later.filled), filled);
    return { scores: whole, filled: filled + later.filled, total };
  },
};

/** Xᵀ times the projection. Its columns add up to zero over all cells, so Xᵀ needs no centring of its own. */
export const SCATTER_PRODUCT: Pass<Projection, Float64Array> = {
  name: "product",
  *map(scope, shard, projection) {
    const { rows, cols } = projection.weights;
    const product = new Float64Array(rows * cols);
    for (const { x, image, progress } of projectBlocks(scope, shard, projection)) {
      addCrossed(scope, x, image, product);
      yield progress;
    }
    return product;
  },
  merge: addTo,
};

function* projectBlocks(
  scope: Scope,
  shard: Shard,
  projection: Projection,
): Generator<ExpressionBlock & { image: DenseView }> {
  const { cells } = largestBatch(shard);
  const weights = uploadDense(scope, projection.weights);
  const ones = new DenseView(scope.upload(Float64Array, [1]), cells, 1, 0, 0);
  const shift = allocateDense(scope, 1, weights.cols);
  const images = allocateDense(scope, cells, weights.cols);
  const regressed = projectedFit(scope, shard, projection, weights);
  gemm(scope, uploadDense(scope, projection.means), weights, shift);
  for (const block of adjustedBlocks(scope, shard, projection.genes, projection.adjustment)) {
    const image = images.block(0, 0, block.x.rows);
    multiplySparse(scope, block.x, weights, image);
    gemm(scope, ones.block(0, 0, image.rows), shift, image, { alpha: -1, accumulate: true });
    if (regressed) {
      gemm(scope, regressed.basis.block(block.top, 0, image.rows), regressed.shift, image, {
        alpha: -1,
        accumulate: true,
      });
    }
    yield { ...block, image };
  }
}

/** The shard's rows of Q, and slopesᵀ × weights. */
function projectedFit(
  scope: Scope,
  shard: Shard,
  { adjustment, slopes }: Projection,
  weights: DenseView,
): { basis: DenseView; shift: DenseView } | undefined {
  if (!adjustment || !slopes) return undefined;
  const shift = allocateDense(scope, slopes.cols, weights.cols);
  gemm(scope, uploadDense(scope, slopes).transposed, weights, shift);
  return { basis: basisOfShard(scope, adjustment.basis, shard), shift };
}
