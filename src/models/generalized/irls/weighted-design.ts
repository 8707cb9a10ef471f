import * as kernels from "#generated/kernels";
import { IRLS_BLOCK_ROWS, type ParallelJobs } from "#generated/kernels";
import { indicesBelow, type Matrix, type Steps } from "../../../core/index.js";
import { columnOf } from "../../../describe/index.js";
import { allocateDense, DenseView, type Plan, type Scope, type Span, taskCount } from "../../../engine/index.js";
import { copyDense, dotOf, euclideanLength, factorCholesky, qrBytes, solveLower } from "../../../linalg/index.js";
import { solveLeastSquares, type Triangle } from "../../fit/least-squares.js";
import { times } from "../../fit/matrices.js";

/** Tasks have at least this many blocks, and there are at most this many of them, with sums of at most this size in all. */
const LEAST_BLOCKS = 8;
const MOST_TASKS = 32;
const MOST_PARTIAL_ENTRIES = 2 ** 22;

/** The normal equations lose as many digits as the sum of the variance inflation factors has. Past this, QR takes over. */
const MOST_INFLATION = 1e6;

/** What is added in turn to the diagonal of an information that rounding has left singular, as a share of it. */
const RIDGES = [0, 1e-12, 1e-8, 1e-4];

/** A weighted least-squares problem, solved. */
export interface Solution {
  triangle: Triangle;
  /** One for each chosen column, with 0 for the aliased. */
  estimates: Float64Array;
  /** The sum of squares that they explain, which for a scoring step is the fall in the deviance that it promises. */
  explained: number;
  /** The length of each column under the weights, which sets the level of rounding error. */
  lengths: Float64Array;
}

const EMPTY = { rows: 0, cols: 0, data: new Float64Array() };
export const NO_COLUMNS: Solution = {
  triangle: { kept: [], reduced: EMPTY, inverse: EMPTY },
  estimates: EMPTY.data,
  explained: 0,
  lengths: EMPTY.data,
};

function columnLengths(reduced: Matrix): Float64Array {
  return new Float64Array(reduced.cols).map((_, col) => euclideanLength(columnOf(reduced, col)));
}

/**
 * Replaces a symmetric matrix, given by its lower triangle, with its Cholesky factor, and solves its equations for
 * `right`. Gives nothing if it is not positive definite.
 */
export function solveNormalEquations(scope: Scope, products: DenseView, right: Float64Array): Solution | undefined {
  const size = products.rows;
  const squares = products.data.view;
  const diagonalStride = products.rowStride + products.colStride;
  const lengths = new Float64Array(size).map((_, k) => Math.sqrt(squares[k * diagonalStride]));
  if (factorCholesky(scope, products) < size) return undefined;
  const reduced = products.transposed.download();
  const solved = scope.nested((temporary) => {
    const sides = allocateDense(temporary, size, size + 1);
    const entries = sides.data.view;
    for (let row = 0; row < size; row++) {
      reduced.data.fill(0, row * size, row * size + row);
      entries[row * sides.cols + row] = 1;
      entries[row * sides.cols + size] = right[row];
    }
    solveLower(temporary, products, sides);
    return sides.transposed.download();
  });
  const inverse = { rows: size, cols: size, data: solved.data.slice(0, size * size) };
  const effects = solved.data.subarray(size * size);
  return {
    triangle: { kept: Array.from(indicesBelow(size)), reduced, inverse },
    estimates: times(inverse, effects),
    explained: dotOf(effects, effects),
    lengths,
  };
}

/** As `solveNormalEquations`, for an information that may be all but singular, and which is left as it is. */
export function solveWithRidge(scope: Scope, information: DenseView, score: Float64Array): Solution | undefined {
  const size = score.length;
  if (size === 0) return NO_COLUMNS;
  const factor = allocateDense(scope, size, size);
  for (const ridge of RIDGES) {
    copyDense(scope, information, factor);
    const entries = factor.data.view;
    for (let k = 0; k < size; k++) entries[k * size + k] *= 1 + ridge;
    const solution = solveNormalEquations(scope, factor, score);
    if (solution) return solution;
  }
  return undefined;
}

function isWellConditioned({ triangle: { inverse }, lengths }: Solution): boolean {
  const { cols, data } = inverse;
  let inflation = 0;
  for (let row = 0; row < cols; row++) {
    for (let col = row; col < cols; col++) inflation += (data[row * cols + col] * lengths[row]) ** 2;
  }
  return inflation < MOST_INFLATION;
}

/** Room for one task's cross-products. */
function slabSize(cols: number): number {
  return (cols + 4) ** 2;
}

function planOf(rows: number, cols: number): Plan {
  const items = 8 * Math.ceil(rows / 8);
  const tasks = Math.min(MOST_TASKS, Math.ceil(MOST_PARTIAL_ENTRIES / slabSize(cols)));
  const grain = IRLS_BLOCK_ROWS * Math.max(LEAST_BLOCKS, Math.ceil(items / tasks / IRLS_BLOCK_ROWS));
  return { items, grain, work: items * (slabSize(cols) + 50), scratchBytes: 8 * IRLS_BLOCK_ROWS * (cols + 7) };
}

/** A design in the engine, to be solved again and again under changing weights. */
export class WeightedDesign {
  readonly scope: Scope;
  readonly columns: Float64Array[];
  readonly rows: number;
  /** The root of each row's weight. */
  readonly roots: Span<Float64Array>;
  /** What is regressed on the columns, times the roots. */
  readonly residuals: Span<Float64Array>;
  /** Rows of zeros make the count a multiple of 8. */
  readonly paddedRows: number;
  /** Column after column, of `paddedRows` each. */
  readonly entries: Span<Float64Array>;
  private readonly chosen: Span<Int32Array>;
  private readonly partials: Span<Float64Array>;
  readonly plan: Plan;
  private count = 0;

  constructor(scope: Scope, columns: Float64Array[], rows: number) {
    this.scope = scope;
    this.columns = columns;
    this.rows = rows;
    this.plan = planOf(rows, columns.length);
    const items = (this.paddedRows = this.plan.items);
    scope.require(WeightedDesign.bytes(rows, columns.length));

    this.entries = scope.reserve(Float64Array, items * columns.length);
    const entries = this.entries.view;
    for (const [index, column] of columns.entries()) {
      entries.set(column, index * items);
      entries.fill(0, index * items + rows, (index + 1) * items);
    }
    this.roots = this.allocateRows();
    this.residuals = this.allocateRows();
    this.chosen = scope.allocate(Int32Array, columns.length);
    this.partials = scope.reserve(Float64Array, slabSize(columns.length) * taskCount(this.plan));
  }

  static bytes(rows: number, cols: number): number {
    const plan = planOf(rows, cols);
    return 8 * (plan.items * (cols + 8) + slabSize(cols) * (taskCount(plan) + 2));
  }

  /** A value for each row, and zeros for the padding. */
  allocateRows(values: ArrayLike<number> = []): Span<Float64Array> {
    const span = this.scope.allocate(Float64Array, this.paddedRows);
    span.view.set(values);
    return span;
  }

  /** The job for a kernel that is to sum the cross-products of these columns. */
  choose(chosen: number[]): ParallelJobs["weightedProducts"] {
    this.chosen.view.set(chosen);
    this.count = chosen.length;
    const { entries: design, paddedRows, count, roots, residuals, width, partials } = this;
    return { design, rows: paddedRows, chosen: this.chosen, count, roots, residuals, width, partials };
  }

  /** Sums the cross-products of some columns, under the roots and residuals as they stand. */
  multiply(chosen: number[]): void {
    this.scope.parallel(kernels.weightedProducts, this.choose(chosen), this.plan);
  }

  /** The lower triangle of the last cross-products, with the residuals' in a further row. */
  products(scope: Scope): DenseView {
    const sums = allocateDense(scope, this.width + 2, this.width);
    scope.call(kernels.sumSlabs, { slabs: this.partials, count: taskCount(this.plan), c: sums, accumulate: false });
    return sums.block(0, 0, this.count + 1, this.count);
  }

  /** Solves the problem of the last cross-products. Only QR finds aliased columns, by `tolerance`. */
  *solve(tolerance = 0): Steps<Solution> {
    const { count } = this;
    if (count === 0) return NO_COLUMNS;
    const quick = this.scope.nested((temporary) => {
      const products = this.products(temporary);
      return solveNormalEquations(temporary, products.block(0, 0, count), products.block(count, 0).download().data);
    });
    if (quick && isWellConditioned(quick)) return quick;
    return yield* this.scope.nestedSteps((temporary) => this.solveByQr(temporary, tolerance));
  }

  private get width(): number {
    return 2 * Math.ceil((this.count + 1) / 2);
  }

  private *solveByQr(scope: Scope, tolerance: number): Steps<Solution> {
    const { rows, count } = this;
    scope.require(8 * rows * (count + 1) + qrBytes(rows, count + 1, 0));
    const span = scope.reserve(Float64Array, rows * (count + 1));
    const [entries, roots, chosen] = [span.view, this.roots.view, this.chosen.view];
    for (let k = 0; k < count; k++) {
      const column = this.columns[chosen[k]];
      for (let row = 0; row < rows; row++) entries[k * rows + row] = column[row] * roots[row];
    }
    entries.set(this.residuals.view.subarray(0, rows), count * rows);
    const augmented = new DenseView(span, rows, count + 1, 1, rows);
    const { kept, reduced, inverse, coefficients, effects } = yield* solveLeastSquares(scope, augmented, count, {
      tolerance,
    });
    return {
      triangle: { kept, reduced, inverse },
      estimates: coefficients[0].map((estimate) => estimate || 0),
      explained: dotOf(effects[0], effects[0]),
      lengths: columnLengths(reduced),
    };
  }
}
