// Regression, scaling and clipping that leave the expression X sparse. Let Q be an orthonormal basis of the covariates
// and a constant, and D the genes' factors. The scaled residuals are X D − Q Fᵀ, where F = D Xᵀ Q. Whatever clipping
// takes off a residual is taken off the sparse part, and the few columns of Q Fᵀ are left to those who multiply by it.
import type { AsyncSteps, Matrix } from "../../core/index.js";
import { allocateDense, type DenseView, type Scope, type SparseView, uploadDense } from "../../engine/index.js";
import { dotOf, euclideanLength, multiplySparseTransposed } from "../../linalg/index.js";
import { type ExpressionBlock, expressionBlocks } from "../passes/expression.js";
import { addTo, type Pass, rowsOfShard, type Shard } from "../passes/pass.js";
import type { Context } from "../step.js";

export interface Adjusting {
  /** Q, with a row for each of the view's cells. Its first column is the constant. */
  basis: Matrix;
  /** Where the genes are to be scaled: the most standard deviations that a value may be from 0. */
  clip?: number;
}

export interface GeneAdjustment extends Adjusting {
  factors: Float64Array;
  /** F: genes × the columns of Q. */
  fit: Matrix;
}

/** With a smaller share of its sum of squares left, a gene's residuals are rounding, which scaling must not blow up. */
const LEAST_RESIDUAL_SHARE = 1e-12;

/** Each gene's sum of squares, and Xᵀ Q. */
export const REGRESSION: Pass<{ genes: number[]; basis: Matrix }, { squares: Float64Array; crossed: Float64Array }> = {
  name: "regression",
  *map(scope, shard, { genes, basis }) {
    const [squares, crossed] = [new Float64Array(genes.length), new Float64Array(genes.length * basis.cols)];
    const own = basisOfShard(scope, basis, shard);
    for (const { x, top, progress } of expressionBlocks(scope, shard, genes)) {
      addCrossed(scope, x, own.block(top, 0, x.rows), crossed);
      const [columns, values, end] = [x.colIndices.view, x.values.view, x.rowPointers.view[x.rows]];
      for (let at = 0; at < end; at++) squares[columns[at]] += values[at] * values[at];
      yield progress;
    }
    return { squares, crossed };
  },
  merge: (a, b) => ({ squares: addTo(a.squares, b.squares), crossed: addTo(a.crossed, b.crossed) }),
};

export function basisOfShard(scope: Scope, basis: Matrix, shard: Shard): DenseView {
  return uploadDense(scope, rowsOfShard(basis, shard));
}

/** `sums += xᵀ * y`. */
export function addCrossed(scope: Scope, x: SparseView, y: DenseView, sums: Float64Array): void {
  scope.nested((temporary) => {
    const part = allocateDense(temporary, x.cols, y.cols);
    multiplySparseTransposed(temporary, x, y, part);
    addTo(sums, part.data.view);
  });
}

export async function* fitAdjustment(
  context: Context,
  genes: number[],
  adjusting: Adjusting,
): AsyncSteps<GeneAdjustment> {
  const { rows: cells, cols } = adjusting.basis;
  const { squares, crossed } = yield* context.pass(REGRESSION, { genes, basis: adjusting.basis });
  const factors = squares.map((whole, gene) => {
    const fitted = crossed.subarray(gene * cols, (gene + 1) * cols);
    const left = whole - dotOf(fitted, fitted);
    return adjusting.clip !== undefined && left > LEAST_RESIDUAL_SHARE * whole ? Math.sqrt((cells - 1) / left) : 1;
  });
  const data = crossed.map((value, at) => value * factors[Math.floor(at / cols)]);
  return { ...adjusting, factors, fit: { rows: genes.length, cols, data } };
}

/** The sparse part of the adjusted expression or, without an adjustment, the expression. */
export function* adjustedBlocks(
  scope: Scope,
  shard: Shard,
  genes: number[],
  adjustment?: GeneAdjustment,
): Generator<ExpressionBlock> {
  if (adjustment?.clip === undefined) return yield* expressionBlocks(scope, shard, genes);
  const { basis, clip } = adjustment;
  const reaches = reachesOf(adjustment, clip);
  for (const block of expressionBlocks(scope, shard, genes)) {
    const { x } = block;
    const first = shard.top + block.top;
    const ofCells = basis.data.subarray(first * basis.cols, (first + x.rows) * basis.cols);
    const zeros = clippedZeros(ofCells, adjustment, reaches, clip);
    const room = x.rowPointers.view[x.rows] + zeros.reduce((sum, { length }) => sum + length, 0);
    const target = {
      ...x,
      rowPointers: scope.allocate(Int32Array, x.rows + 1),
      colIndices: scope.reserve(Int32Array, room),
      values: scope.reserve(Float64Array, room),
    };
    scaleAndClip(x, ofCells, zeros, { ...adjustment, clip }, target);
    yield { ...block, x: target };
    scope.free(target.rowPointers, target.colIndices, target.values);
  }
}

/**
 * For each gene, how long a cell's row of Q must be, without its constant, for the fit to pass the clip. By Cauchy and
 * Schwarz no shorter row can, which spares nearly all the zeros a look.
 */
function reachesOf({ basis, fit }: GeneAdjustment, clip: number): Float64Array {
  return Float64Array.from({ length: fit.rows }, (_, gene) => {
    const row = fit.data.subarray(gene * fit.cols, (gene + 1) * fit.cols);
    const margin = clip - Math.abs(row[0] * basis.data[0]);
    return margin > 0 ? margin / euclideanLength(row.subarray(1)) : 0;
  });
}

function fitted(ofCells: Float64Array, cell: number, fit: Float64Array, gene: number, cols: number): number {
  let sum = 0;
  for (let col = 0; col < cols; col++) sum += ofCells[cell * cols + col] * fit[gene * cols + col];
  return sum;
}

/** For each cell, the genes whose residual would be clipped if the cell had none of them. They need an entry. */
function clippedZeros(ofCells: Float64Array, { fit }: GeneAdjustment, reaches: Float64Array, clip: number): number[][] {
  const { cols, data } = fit;
  const lengths = Array.from({ length: ofCells.length / cols }, (_, cell) =>
    euclideanLength(ofCells.subarray(cell * cols + 1, (cell + 1) * cols)),
  );
  const longest = lengths.reduce((most, length) => Math.max(most, length), 0);
  const atRisk = [...reaches.keys()].filter((gene) => reaches[gene] <= longest);
  return lengths.map((length, cell) =>
    atRisk.filter((gene) => reaches[gene] <= length && Math.abs(fitted(ofCells, cell, data, gene, cols)) > clip),
  );
}

function scaleAndClip(
  x: SparseView,
  ofCells: Float64Array,
  zeros: number[][],
  { factors, fit: { cols, data }, clip }: Required<GeneAdjustment>,
  target: SparseView,
): void {
  const [pointers, genes, values] = [x.rowPointers.view, x.colIndices.view, x.values.view];
  const [toPointers, toGenes, toValues] = [target.rowPointers.view, target.colIndices.view, target.values.view];
  let written = 0;
  for (let cell = 0; cell < x.rows; cell++) {
    const [extra, end] = [zeros[cell], pointers[cell + 1]];
    // Both lists rise, and are merged.
    for (let at = pointers[cell], next = 0; at < end || next < extra.length; written++) {
      const [stored, added] = [at < end ? genes[at] : x.cols, next < extra.length ? extra[next] : x.cols];
      const gene = Math.min(stored, added);
      const value = stored === gene ? values[at++] * factors[gene] : 0;
      if (added === gene) next++;
      const middle = fitted(ofCells, cell, data, gene, cols);
      toGenes[written] = gene;
      toValues[written] = Math.max(middle - clip, Math.min(value, middle + clip));
    }
    toPointers[cell + 1] = written;
  }
}
