import * as kernels from "#generated/kernels";
import { KMEANS_BATCH, type ParallelJobs } from "#generated/kernels";
import { type Matrix, pickRows, readFiniteMatrix } from "../../../core/index.js";
import {
  allocateDense,
  type DenseView,
  type Plan,
  type Scope,
  type Span,
  taskCount,
  uploadDense,
} from "../../../engine/index.js";
import { addMultiple } from "../../../linalg/index.js";
import { requireComparable, multiplyInPlace, safeScale } from "../../distance/scale.js";
import { depthOf, slackFor } from "../../neighbors/exact.js";

/** Enough that a task's cost lies in its rows even when bounds settle nearly all of them. */
export const ROWS_PER_TASK = 1024;

/** The rows to be clustered, in the engine's memory. */
export class ClusteredRows {
  readonly scope: Scope;
  /** The data times `scale`. Everything that is measured on it is in those units. */
  readonly x: DenseView;
  readonly scale: number;
  /** The column means. */
  readonly origin: DenseView;
  readonly tasks: number;
  /** The rows in 16-bit integers: those fields of a `Partition` that all clusterings of them share. */
  readonly rounding: Omit<ParallelJobs["roundRows"], "squares"> & { x: DenseView };
  readonly totalSumOfSquares: number;

  static bytesFor(rows: number, cols: number): number {
    return 8 * cols * (rows + Math.ceil(rows / ROWS_PER_TASK) + 1) + 4 * depthOf(cols) * rows;
  }

  constructor(scope: Scope, data: Matrix) {
    const { rows, cols } = data;
    this.scope = scope;
    this.x = uploadDense(scope, data);
    this.tasks = taskCount(this.plan(0));
    this.origin = allocateDense(scope, 1, cols);
    const magnitudes = this.findOrigin();
    if (!this.origin.data.view.every(Number.isFinite)) readFiniteMatrix(scope.caller, "x", data);
    this.scale = safeScale(magnitudes);
    if (this.scale !== 1) {
      requireComparable(scope.caller, data, this.scale);
      multiplyInPlace(this.x.data.view, this.scale);
      this.findOrigin();
    }

    const depth = depthOf(cols);
    const rounded = scope.reserve(Int32Array, rows * depth);
    this.rounding = { x: this.x, origin: this.origin.data, rounded, depth, slack: slackFor(cols) };
    const squares = scope.reserve(Float64Array, rows);
    scope.parallel(kernels.roundRows, { ...this.rounding, squares }, this.plan(3));
    this.totalSumOfSquares = squares.view.reduce((sum, square) => sum + square, 0);
    scope.free(squares);
  }

  /** Sets the origin, and returns some magnitudes of the data, among which is the largest. */
  private findOrigin(): Float64Array {
    return this.scope.nested((scope) => {
      const shares = allocateDense(scope, this.tasks, this.x.cols);
      const magnitudes = scope.reserve(Float64Array, this.tasks);
      scope.parallel(kernels.shareMeans, { x: this.x, shares, magnitudes }, this.plan(1));
      const origin = this.origin.data.view.fill(0);
      for (let task = 0; task < this.tasks; task++) addMultiple(origin, 1, shares.block(task, 0).data.view);
      return magnitudes.download();
    });
  }

  /** The scratch in which a batch of rows is compared with so many centres, in 16-bit integers. */
  batchBytes(centers: number): number {
    return 4 * KMEANS_BATCH * (4 + this.rounding.depth + centers);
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

  /** A sum of squares in the data's own units. */
  unscaleSquare(square: number): number {
    return square / this.scale / this.scale;
  }

  /** A copy of some rows. */
  pick(rows: readonly number[] | Int32Array): Matrix {
    return pickRows({ ...this.x, data: this.x.data.view }, rows);
  }
}
