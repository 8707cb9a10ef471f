import * as kernels from "#generated/kernels";
import { type Matrix, pickRows } from "../../../core/index.js";
import {
  allocateDense,
  type DenseView,
  type Plan,
  type Scope,
  type Span,
  taskCount,
  uploadDense,
} from "../../../engine/index.js";
import { requireComparable, rescale, safeScale } from "../../distance/scale.js";

/** Enough that a task's cost lies in its rows even when bounds settle nearly all of them. */
export const ROWS_PER_TASK = 1024;

/** The rows to be clustered, in the engine's memory. */
export class Points {
  readonly scope: Scope;
  /** The data times `scale`. Everything that is measured on it is in those units. */
  readonly x: DenseView;
  readonly scale: number;
  /** The column means. */
  readonly origin: DenseView;
  readonly tasks: number;

  static bytesFor(rows: number, cols: number): number {
    return 8 * cols * (rows + Math.ceil(rows / ROWS_PER_TASK) + 1);
  }

  constructor(scope: Scope, data: Matrix) {
    this.scope = scope;
    this.x = uploadDense(scope, data);
    this.scale = safeScale(data.data);
    requireComparable(scope.caller, data, this.scale);
    rescale(this.x.data.view, this.scale);
    this.tasks = taskCount(this.plan(0));
    this.origin = allocateDense(scope, 1, data.cols);
    scope.nested((temporary) => {
      const shares = allocateDense(temporary, this.tasks, data.cols);
      temporary.parallel(kernels.shareMeans, { x: this.x, shares }, this.plan(1));
      temporary.call(kernels.sumSlabs, { slabs: shares.data, count: this.tasks, c: this.origin, accumulate: false });
    });
  }

  /** A pass over the rows that measures so many distances from each. */
  plan(distances: number, scratchBytes = 0): Plan {
    const { rows, cols } = this.x;
    return { items: rows, grain: ROWS_PER_TASK, work: rows * cols * distances, scratchBytes };
  }

  /** The squared distance from each row to the centre that its label names. */
  residuals(centers: DenseView, labels: Span<Int32Array>): Float64Array {
    return this.scope.nested((temporary) => {
      const squares = temporary.allocate(Float64Array, this.x.rows);
      temporary.parallel(kernels.measureResiduals, { x: this.x, centers, labels, squares }, this.plan(1));
      return squares.download();
    });
  }

  totalSumOfSquares(): number {
    const squares = this.scope.nested((temporary) =>
      this.residuals(this.origin, temporary.allocate(Int32Array, this.x.rows)),
    );
    return squares.reduce((sum, square) => sum + square, 0);
  }

  /** A sum of squares in the data's own units. */
  unscaleSquare(square: number): number {
    return square / this.scale / this.scale;
  }

  /** A copy of some rows. */
  pick(rows: readonly number[] | Int32Array): Matrix {
    return pickRows({ ...this.x, data: this.x.data.view }, rows);
  }
}
