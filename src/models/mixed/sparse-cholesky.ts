// Cholesky's factorisation of a sparse matrix whose last columns fill in. The entries of its inverse at the factor's
// places follow Erisman and Tinney (1975), "On computing certain elements of the inverse of a sparse matrix".
import * as kernels from "#generated/kernels";
import type { SerialJobs } from "#generated/kernels";
import { allocateDense, DenseView, type Scope, type SparseView } from "../../engine/index.js";
import { copyDense, factorCholesky, solveCholesky } from "../../linalg/index.js";
import type { Elimination } from "./ordering.js";

/** The tail is inverted this many columns at a time, each panel from its own diagonal down. */
const PANEL_COLS = 128;

/** A symmetric matrix in the engine, which becomes its factor and then a part of its inverse, all in place. */
export class SparseCholesky {
  /** The lower triangle, as kernels take it (see assembly/mixed/triangle.ts). */
  readonly lower: SerialJobs["eliminateSparse"]["lower"];
  private readonly scope: Scope;
  private readonly tail: DenseView;

  /** The most memory that it takes. */
  static bytes({ places, colPointers, rowIndices }: Elimination): number {
    const tailSize = places.length - (colPointers.length - 1);
    return 12 * (places.length + rowIndices.length) + 8 * tailSize * (tailSize + 2 * PANEL_COLS);
  }

  constructor(scope: Scope, { places, colPointers, rowIndices }: Elimination) {
    const sparseCols = colPointers.length - 1;
    const tailSize = places.length - sparseCols;
    const values = scope.allocate(Float64Array, rowIndices.length + tailSize ** 2);
    this.scope = scope;
    this.tail = new DenseView(values.part(rowIndices.length), tailSize, tailSize);
    this.lower = {
      sparseCols,
      tailSize,
      colPointers: scope.upload(Int32Array, colPointers),
      rowIndices: scope.upload(Int32Array, rowIndices),
      values,
    };
  }

  /** Factors the matrix and gives its log determinant, or `NaN` where it is not positive definite. */
  factor(): number {
    const { scope, lower, tail } = this;
    let logDeterminant = scope.call(kernels.eliminateSparse, { lower });
    if (factorCholesky(scope, tail) < tail.rows) return NaN;
    const entries = tail.data.view;
    for (let k = 0; k < tail.rows; k++) logDeterminant += 2 * Math.log(entries[k * (tail.rows + 1)]);
    return logDeterminant;
  }

  /** Factors `I + zᵀz` in the same way, for a z with `width` entries in each row. */
  factorPenalized(z: SparseView, width: number): number {
    this.lower.values.view.fill(0);
    this.scope.call(kernels.penalizedCrossprod, { z, width, lower: this.lower });
    return this.factor();
  }

  /** Inverts the factor for as long as `use` runs. */
  withInverse(use: (scope: Scope) => void): void {
    const factor = this.lower.values.view.slice();
    this.invert();
    this.scope.nested(use);
    this.lower.values.view.set(factor);
  }

  /** Once it is factored: replaces `b`, whose rows are contiguous, with the inverse times `b`. */
  solve(b: DenseView): void {
    const { scope, lower, tail } = this;
    scope.call(kernels.forwardSparse, { lower, b });
    if (tail.rows > 0) solveCholesky(scope, tail, b.block(lower.sparseCols, 0));
    scope.call(kernels.backwardSparse, { lower, b });
  }

  /** Replaces the factor with the entries of the inverse at the same places. */
  invert(): void {
    const { lower, tail } = this;
    for (let first = 0; first < tail.rows; first += PANEL_COLS) {
      this.scope.nested((scope) => {
        const trailing = tail.block(first, first);
        const panel = allocateDense(scope, trailing.rows, Math.min(trailing.cols, PANEL_COLS));
        const entries = panel.data.view;
        for (let k = 0; k < panel.cols; k++) entries[k * (panel.cols + 1)] = 1;
        solveCholesky(scope, trailing, panel);
        copyDense(scope, panel, trailing.block(0, 0, panel.rows, panel.cols));
      });
    }
    this.scope.nested((scope) => {
      scope.call(kernels.invertSparse, { lower, products: scope.reserve(Float64Array, lower.sparseCols + tail.rows) });
    });
  }
}
