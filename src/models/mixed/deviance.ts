// The profiled deviance and REML criterion of Bates, Mächler, Bolker and Walker (2015), "Fitting linear mixed-effects
// models using lme4", section 3, with their exact gradient. The symbols are those of penalized.ts.
import * as kernels from "#generated/kernels";
import { type Matrix, zeros } from "../../core/index.js";
import { allocateDense, DenseView, type Plan, uploadDense } from "../../engine/index.js";
import { euclideanLength, gemm } from "../../linalg/index.js";
import type { LeastSquares } from "../fit/least-squares.js";
import { logDeterminantOf } from "../fit/triangle.js";
import type { PenalizedLeastSquares } from "./penalized.js";
import type { MixedProblem } from "./problem.js";

/** The best fixed effects and residual variance for one covariance of the random effects, in standard form. */
export interface ProfiledFit {
  deviance: number;
  sigma: number;
  /** The generalised least-squares fit of the fixed effects. */
  generalized: LeastSquares;
  /** The derivative of the deviance by each entry of the factor. */
  slopes: Matrix;
}

const ROWS_PER_TASK = 4096;

/** For the kernel `devianceSlopes`, with so many random columns and columns of residuals. */
export function slopesPlan(rows: number, width: number, residuals: number): Plan {
  return { items: rows, grain: ROWS_PER_TASK, work: rows * width * (width + residuals) };
}

export class ProfiledDeviance {
  private readonly problem: MixedProblem;
  private readonly solver: PenalizedLeastSquares;

  constructor(problem: MixedProblem, solver: PenalizedLeastSquares) {
    this.problem = problem;
    this.solver = solver;
  }

  /** `factor` has each term's block of Λ on its diagonal. There is no profile where rounding swamps the penalty. */
  at(factor: Matrix): ProfiledFit | undefined {
    const { reml, dfResidual } = this.problem;
    const solution = this.solver.solve(factor);
    if (!solution) return undefined;
    const { logDeterminant, generalized } = solution;
    const sigma = euclideanLength(generalized.remainders[0]) / Math.sqrt(dfResidual);
    const restriction = reml ? logDeterminantOf(generalized) : 0;
    const deviance = logDeterminant + restriction + dfResidual * (1 + Math.log(2 * Math.PI * sigma ** 2));
    return { deviance, sigma, generalized, slopes: this.differentiate(generalized, sigma) };
  }

  /** The derivative of the deviance by `BᵀV⁻¹B` is this matrix times its transpose. */
  private sensitivityRoot({ inverse, coefficients }: LeastSquares, sigma: number): Matrix {
    const rank = inverse.rows;
    const root = zeros(this.problem.caller, rank + 1, rank + 1);
    for (let row = 0; row < rank; row++) {
      if (this.problem.reml) root.data.set(inverse.data.subarray(row * rank, (row + 1) * rank), row * root.cols);
      root.data[row * root.cols + rank] = -coefficients[0][row] / sigma;
    }
    root.data[root.data.length - 1] = 1 / sigma;
    return root;
  }

  /** With K the sensitivity, the derivative by ZΛ is twice `ZΛ (I + ΛᵀZᵀZΛ)⁻¹ - residuals K modesᵀ`. */
  private differentiate(generalized: LeastSquares, sigma: number): Matrix {
    const { z, effects, modes, residuals, cholesky } = this.solver;
    const { rows, cols: width } = effects;
    cholesky.invert();
    return this.solver.scope.nested((scope) => {
      const product = (a: DenseView, b: DenseView, alpha = 1): DenseView => {
        const c = allocateDense(scope, a.rows, b.cols);
        gemm(scope, a, b, c, { alpha });
        return c;
      };
      const root = uploadDense(scope, this.sensitivityRoot(generalized, sigma));
      const weightedModes = product(product(modes, root), root.transposed);
      const slopes = scope.reserve(Float64Array, rows * width);
      const job = { z, width, lower: cholesky.lower, residuals, modes: weightedModes, slopes };
      scope.parallel(kernels.devianceSlopes, job, slopesPlan(rows, width, modes.cols));
      return product(effects.transposed, new DenseView(slopes, rows, width), 2).download();
    });
  }
}
