// Laplace's approximation to the deviance of a generalized mixed model with its canonical link, and the exact gradient of
// that: Kristensen, Nielsen, Berg, Skaug and Bell (2016), "TMB: automatic differentiation and Laplace approximation",
// section 2. The symbols are those of penalized.ts; u is the spherical random effects, and z is ZΛ under the weights.
import * as kernels from "#generated/kernels";
import { type Matrix, runSteps, type Steps, zeros } from "../../core/index.js";
import { allocateDense, type DenseView, type Scope, type Span, type SparseView } from "../../engine/index.js";
import { dotOf, matmul } from "../../linalg/index.js";
import { descend, type ScoringObjective } from "../generalized/irls/descend.js";
import { Deviance, type Distribution } from "../generalized/irls/deviance.js";
import { NO_COLUMNS, type Solution } from "../generalized/irls/weighted-design.js";
import type { Outcomes } from "../generalized/response.js";
import { slopesPlan } from "./deviance.js";
import { type RandomDesign, reserveRandomRows } from "./penalized.js";
import { SparseCholesky } from "./sparse-cholesky.js";

/** The deviance at one covariance and one fixed part of the predictor. */
export interface Approximation {
  deviance: number;
  /** Its derivatives by each entry of the factor, and by each row's fixed part. */
  byFactor: Matrix;
  byRow: Float64Array;
}

/** The penalised deviance as a function of u. Each search for its minimum starts from the last one's. */
export class LaplaceDeviance implements ScoringObjective {
  /** The IRLS kernel, with no column and the whole predictor for its offset. */
  readonly rows: Deviance;
  /** The u of the last approximation, by their places in the elimination. */
  modes: Float64Array;
  private readonly scope: Scope;
  private readonly design: RandomDesign;
  private readonly cholesky: SparseCholesky;
  private readonly z: SparseView;
  /** A vector like u, for the factor to solve in place. */
  private readonly side: DenseView;
  /** The entries of `z (I + zᵀz)⁻¹` where z has one. */
  private readonly spread: Span<Float64Array>;
  private readonly free: number[];
  private fixedPart: Float64Array = new Float64Array(0);
  /** The entries of ZΛ. */
  private scaled: Float64Array = new Float64Array(0);
  private point: Float64Array;
  private logDeterminant = NaN;

  constructor(scope: Scope, design: RandomDesign, outcomes: Outcomes, distribution: Distribution) {
    const { elimination, effectPlaces } = design;
    scope.require(SparseCholesky.bytes(elimination) + 24 * effectPlaces.length);
    this.scope = scope;
    this.design = design;
    this.rows = new Deviance(scope, [], outcomes, distribution);
    this.cholesky = new SparseCholesky(scope, elimination);
    this.z = reserveRandomRows(scope, design);
    this.side = allocateDense(scope, this.z.cols, 1);
    this.spread = scope.reserve(Float64Array, effectPlaces.length);
    this.modes = this.point = new Float64Array(this.z.cols);
    this.free = [...this.modes.keys()];
  }

  /** There is none where the means overflow. The rows are left at the modes. */
  at(factor: Matrix, fixedPart: Float64Array): Approximation | undefined {
    this.fixedPart = fixedPart;
    this.scaled = matmul(this.design.effects, factor).data;
    for (const coefficients of [this.modes, new Float64Array(this.modes.length)]) {
      const value = runSteps(this.evaluate(coefficients));
      if (value === Infinity) continue;
      const found = runSteps(descend(this, { coefficients, value }, this.free));
      if (found.outcome !== "converged" || !Number.isFinite(this.logDeterminant)) continue;
      this.modes = found.coefficients;
      return { deviance: found.value + this.logDeterminant, ...this.differentiate() };
    }
    return undefined;
  }

  *evaluate(point: Float64Array): Steps<number> {
    const { scaled, fixedPart } = this;
    const { effectPlaces, effects } = this.design;
    const [predictor, width] = [this.rows.offset.view, effects.cols];
    for (let row = 0, at = 0; row < fixedPart.length; row++) {
      let sum = fixedPart[row];
      for (const end = at + width; at < end; at++) sum += scaled[at] * point[effectPlaces[at]];
      predictor[row] = sum;
    }
    this.point = point;
    return (yield* this.rows.evaluate(new Float64Array(0), [])) + dotOf(point, point);
  }

  *step(): Steps<Solution> {
    const { scaled, z, cholesky } = this;
    const { effectPlaces, effects } = this.design;
    const [roots, residuals] = [this.rows.design.roots.view, this.rows.design.residuals.view];
    const [weighted, width] = [z.values.view, effects.cols];
    const score = this.point.map((mode) => -mode);
    for (let row = 0, at = 0; row < z.rows; row++) {
      for (const end = at + width; at < end; at++) {
        weighted[at] = roots[row] * scaled[at];
        score[effectPlaces[at]] += weighted[at] * residuals[row];
      }
    }
    this.logDeterminant = cholesky.factorPenalized(z, width);
    yield { step: "random effects", done: 1, total: 1 };
    const estimates = Number.isFinite(this.logDeterminant) ? this.solve(score) : score.fill(0);
    return { ...NO_COLUMNS, estimates, explained: dotOf(estimates, score) };
  }

  private solve(right: Float64Array): Float64Array {
    this.side.data.view.set(right);
    this.cholesky.solve(this.side);
    return this.side.data.download();
  }

  /**
   * At the modes, only the log determinant feels how they move. It changes with a row's predictor by the row's leverage
   * times the slope of its log weight, and one solution carries all those pulls back through u.
   */
  private differentiate(): Omit<Approximation, "deviance"> {
    const { modes, scaled, z } = this;
    const { effects, effectPlaces } = this.design;
    const { rows, cols: width, data } = effects;
    const { design, means, distribution } = this.rows;
    this.findSpread();
    const byRow = new Float64Array(rows);
    const pulls = new Float64Array(modes.length);
    const isBinomial = distribution.family === "binomial";
    for (let row = 0, fitted = means.view, weighted = z.values.view, spread = this.spread.view; row < rows; row++) {
      const [start, end] = [row * width, (row + 1) * width];
      let leverage = 0;
      for (let at = start; at < end; at++) leverage += weighted[at] * spread[at];
      byRow[row] = isBinomial ? leverage * (1 - 2 * fitted[row]) : leverage;
      for (let at = start; at < end; at++) pulls[effectPlaces[at]] += scaled[at] * byRow[row];
    }
    const carried = this.solve(pulls);

    const [roots, pearson, spread] = [design.roots.view, design.residuals.view, this.spread.view];
    const byFactor = zeros(this.scope.caller, width, width);
    const sums = byFactor.data;
    for (let row = 0, start = 0; row < rows; row++, start += width) {
      const score = roots[row] * pearson[row];
      let moved = 0;
      for (let at = start; at < start + width; at++) moved += scaled[at] * carried[effectPlaces[at]];
      byRow[row] -= roots[row] * roots[row] * moved + 2 * score;
      for (let col = 0; col < width; col++) {
        const place = effectPlaces[start + col];
        const slope = byRow[row] * modes[place] + score * carried[place] + 2 * roots[row] * spread[start + col];
        for (let k = col; k < width; k++) sums[k * width + col] += data[start + k] * slope;
      }
    }
    return { byFactor, byRow };
  }

  private findSpread(): void {
    const { z, cholesky, spread: slopes } = this;
    const width = this.design.effects.cols;
    cholesky.withInverse((scope) => {
      const none = allocateDense(scope, 0, 0);
      const job = { z, width, lower: cholesky.lower, residuals: none, modes: none, slopes };
      scope.parallel(kernels.devianceSlopes, job, slopesPlan(z.rows, width, 0));
    });
  }
}
