// Penalised weighted least squares: Bates, Mächler, Bolker and Walker (2015), "Fitting linear mixed-effects models using
// lme4", section 3. Z is the random design, Λ the relative covariance factor, and B the fixed columns with the response
// beside them. The rows of Z and B are scaled by the roots of their weights.
import { type Matrix, runSteps } from "../../core/index.js";
import { allocateDense, DenseView, type Scope, type SparseView, uploadDense } from "../../engine/index.js";
import { addMultiple, copyDense, gemm, multiplySparse, multiplySparseTransposed, qrBytes } from "../../linalg/index.js";
import { type LeastSquares, solveLeastSquares } from "../fit/least-squares.js";
import type { Elimination } from "./ordering.js";
import { SparseCholesky } from "./sparse-cholesky.js";

export interface RandomDesign {
  /** The columns of all random terms. */
  effects: Matrix;
  /** For each entry of `effects`, the place in the elimination of the random effect that it multiplies. */
  effectPlaces: Int32Array;
  elimination: Elimination;
}

/** The columns of a mixed model, without weights. */
export interface MixedDesign extends RandomDesign {
  fixed: Matrix;
}

export interface PenalizedSolution {
  /** That of `I + ΛᵀZᵀZΛ`. */
  logDeterminant: number;
  /** The generalised least-squares fit of the fixed effects. */
  generalized: LeastSquares;
}

/** The gradient's rounding error grows with the square of the factor, unless the residuals are refined. */
const LARGE_FACTOR = 30;

/** A sparse matrix with the pattern of Z, whose values are yet to be set. */
export function reserveRandomRows(scope: Scope, { effects, effectPlaces, elimination }: RandomDesign): SparseView {
  const rowPointers = new Int32Array(effects.rows + 1).map((_, row) => row * effects.cols);
  return {
    rows: effects.rows,
    cols: elimination.places.length,
    rowPointers: scope.upload(Int32Array, rowPointers),
    colIndices: scope.upload(Int32Array, effectPlaces),
    values: scope.reserve(Float64Array, effectPlaces.length),
  };
}

/** A mixed design in the engine, to be solved again and again under changing covariances, responses and weights. */
export class PenalizedLeastSquares {
  readonly scope: Scope;
  readonly cholesky: SparseCholesky;
  readonly effects: DenseView;
  /** ZΛ. */
  readonly z: SparseView;
  /** The spherical random effects that best predict each column of B. */
  readonly modes: DenseView;
  /** What those predictions leave of B. */
  readonly residuals: DenseView;
  private readonly design: MixedDesign;
  private readonly fixed: DenseView;

  constructor(scope: Scope, design: MixedDesign) {
    const { effects, effectPlaces, elimination } = design;
    const { rows } = effects;
    const cols = design.fixed.cols + 1;
    const count = elimination.places.length;
    const denseBytes = 8 * cols * (3 * rows + 10 * count + 4 * cols) + qrBytes(rows + count, cols, 0);
    scope.require(SparseCholesky.bytes(elimination) + denseBytes + 28 * effectPlaces.length + 4 * rows);
    this.scope = scope;
    this.design = design;
    this.cholesky = new SparseCholesky(scope, elimination);
    this.fixed = allocateDense(scope, rows, cols);
    this.effects = allocateDense(scope, rows, effects.cols);
    this.modes = allocateDense(scope, count, cols);
    this.residuals = allocateDense(scope, rows, cols);
    this.z = reserveRandomRows(scope, design);
  }

  /** Sets the response and the weights for the solutions that follow. */
  reweight(response: Float64Array, weights?: Float64Array): void {
    const { fixed, effects } = this.design;
    const [toFixed, toEffects] = [this.fixed.data.view, this.effects.data.view];
    for (let row = 0; row < response.length; row++) {
      const root = Math.sqrt(weights?.[row] ?? 1);
      const start = row * this.fixed.cols;
      for (let col = 0; col < fixed.cols; col++) toFixed[start + col] = root * fixed.data[row * fixed.cols + col];
      toFixed[start + fixed.cols] = root * response[row];
      for (let at = row * effects.cols; at < (row + 1) * effects.cols; at++) toEffects[at] = root * effects.data[at];
    }
  }

  /** `factor` has each term's block of Λ on its diagonal. There is no solution where rounding swamps the penalty. */
  solve(factor: Matrix): PenalizedSolution | undefined {
    const logDeterminant = this.factorAt(factor);
    if (!Number.isFinite(logDeterminant)) return undefined;
    this.predictColumns(factor.data.some((entry) => Math.abs(entry) > LARGE_FACTOR) ? 2 : 1);
    return { logDeterminant, generalized: this.regress() };
  }

  /** The spherical random effects of the latest solution, by their places in the elimination. */
  sphericalModes(generalized: LeastSquares): Float64Array {
    const { rows, cols, data } = this.modes.download();
    const [coefficients] = generalized.coefficients;
    return new Float64Array(rows).map((_, row) => {
      return coefficients.reduce((mode, beta, k) => mode - beta * data[row * cols + k], data[row * cols + cols - 1]);
    });
  }

  /** Factors `I + ΛᵀZᵀZΛ`, and gives its log determinant. */
  private factorAt(factor: Matrix): number {
    const { z, effects, cholesky } = this;
    this.scope.nested((scope) => {
      gemm(scope, effects, uploadDense(scope, factor), new DenseView(z.values, effects.rows, effects.cols));
    });
    return cholesky.factorPenalized(z, effects.cols);
  }

  /** Solves `modes = ΛᵀZᵀ residuals`, where `residuals = B - ZΛ modes`. Each pass after the first refines them. */
  private predictColumns(passes: number): void {
    const { z, fixed, modes, residuals } = this;
    modes.data.view.fill(0);
    residuals.data.view.set(fixed.data.view);
    this.scope.nested((scope) => {
      const change = allocateDense(scope, modes.rows, modes.cols);
      const image = new DenseView(scope.reserve(Float64Array, fixed.data.length), fixed.rows, fixed.cols);
      for (let pass = 0; pass < passes; pass++) {
        multiplySparseTransposed(scope, z, residuals, change);
        addMultiple(change.data.view, -1, modes.data.view);
        this.cholesky.solve(change);
        addMultiple(modes.data.view, 1, change.data.view);
        multiplySparse(scope, z, change, image);
        addMultiple(residuals.data.view, -1, image.data.view);
      }
    });
  }

  /**
   * The residuals stacked on the modes have the cross-products `BᵀV⁻¹B`, for the response's relative covariance V. So
   * least squares on them is generalised least squares, and no digits cancel when the groups' variance is large.
   */
  private regress(): LeastSquares {
    const { modes, residuals } = this;
    const { rows, cols } = residuals;
    return this.scope.nested((scope) => {
      const height = rows + modes.rows;
      const stack = new DenseView(scope.reserve(Float64Array, height * cols), height, cols, 1, height);
      copyDense(scope, residuals, stack.block(0, 0, rows));
      copyDense(scope, modes, stack.block(rows, 0));
      return runSteps(solveLeastSquares(scope, stack, cols - 1, { tolerance: 0 }));
    });
  }
}
