// The search for the fixed effects of a generalized mixed model together with its covariance. The fixed effects are
// sought in units of their errors, so that the deviance curves about equally in every direction.
import { type Matrix, type Steps, zeros } from "../../core/index.js";
import { type Scope, uploadDense } from "../../engine/index.js";
import { addMultiple, dotOf, matmul, minimize, type Objective } from "../../linalg/index.js";
import type { Triangle } from "../fit/least-squares.js";
import { bindColumns, times, transposeTimes } from "../fit/matrices.js";
import { NO_COLUMNS, solveNormalEquations } from "../generalized/irls/weighted-design.js";
import type { FactorSpace } from "./factors.js";
import type { Approximation, LaplaceDeviance } from "./laplace.js";
import { principalAxesOf, type Curvature, isMinimum } from "./satterthwaite.js";

/** The columns that are not aliased, with a first guess at their coefficients and a root of its covariance. */
export interface FixedStart {
  columns: Float64Array[];
  offset?: Float64Array;
  coefficients: Float64Array;
  root: Omit<Triangle, "kept">;
}

export interface JointOptimum extends Omit<Curvature, "freedom"> {
  deviance: number;
  factor: Matrix;
  coefficients: Float64Array;
  /** A root of their covariance, which allows for the errors of the variances. */
  root: Omit<Triangle, "kept">;
}

/** About the rounding error that each row brings to the deviance. */
const ROUNDING_PER_ROW = 1e-13;

/** The search starts from this standard deviation, on the scale of the link. */
export const USUAL_SD = 0.5;

/** A standard deviation this large, on the scale of the link, makes every outcome certain. */
const LARGEST_SD = 100;

const MOST_ITERATIONS = 1000;

/** The step of the forward differences, in standard errors. Rounding grows with the total count, and so does its square. */
const LEAST_STEP = 1e-4;
const STEP_PER_COUNT = 1e-13;

export class JointSearch {
  private readonly deviance: LaplaceDeviance;
  private readonly space: FactorSpace;
  private readonly start: FixedStart;
  /** The columns in the search's units. */
  private readonly standard: Matrix;
  private readonly base: Float64Array;
  /** A point has this many variables of the factor, and then those of the fixed effects. */
  readonly count: number;

  constructor(deviance: LaplaceDeviance, space: FactorSpace, start: FixedStart) {
    const { scope, rows } = deviance.rows.design;
    const design = bindColumns(scope.caller, start.columns, rows);
    this.deviance = deviance;
    this.space = space;
    this.start = start;
    this.standard = design.cols > 0 ? matmul(design, start.root.inverse) : design;
    this.base = times(design, start.coefficients);
    if (start.offset) addMultiple(this.base, 1, start.offset);
    this.count = space.pointOf(0).length;
  }

  /** The deviance is left there. `isSeparated` says that some fixed effects are on their way to infinity. */
  *optimum(scope: Scope, isSeparated: boolean): Steps<JointOptimum | undefined> {
    const { space, start, count } = this;
    const whole = (ofFactor: Float64Array, ofFixed: number): Float64Array =>
      Float64Array.from([...ofFactor, ...start.coefficients.map(() => ofFixed)]);
    const objective: Objective = (point, gradient) => this.at(point, gradient)?.deviance ?? Infinity;
    const found = yield* minimize(objective, whole(space.pointOf(USUAL_SD, 0), 0), {
      step: "variance components",
      tolerance: ROUNDING_PER_ROW * this.base.length,
      maxIterations: MOST_ITERATIONS,
      lower: whole(space.pointOf(-LARGEST_SD), -Infinity),
      upper: whole(space.pointOf(LARGEST_SD), Infinity),
    });
    const point = space.snapped(found.point);
    const curvature = isSeparated ? undefined : yield* this.measure(scope, point);
    const last = this.at(point, found.gradient);
    if (!last) return undefined;
    const coefficients = times(start.root.inverse, point.subarray(count));
    addMultiple(coefficients, 1, start.coefficients);
    const rough = { root: start.root, converged: isSeparated && found.converged, flat: false };
    return { ...(curvature ?? rough), deviance: last.deviance, factor: space.factorAt(point), coefficients };
  }

  private at(point: Float64Array, gradient: Float64Array): Approximation | undefined {
    const { space, standard, count } = this;
    const fixedPart = times(standard, point.subarray(count));
    addMultiple(fixedPart, 1, this.base);
    const approximation = this.deviance.at(space.factorAt(point), fixedPart);
    if (!approximation) return undefined;
    gradient.set(space.gradientAt(point, approximation.byFactor));
    gradient.set(transposeTimes(standard, approximation.byRow), count);
    return approximation;
  }

  /** The Hessian, by differences of the gradient. It gives nothing unless the fixed effects are at a minimum. */
  private *measure(
    scope: Scope,
    point: Float64Array,
  ): Steps<Pick<JointOptimum, "root" | "converged" | "flat"> | undefined> {
    const { count } = this;
    const gradient = new Float64Array(point.length);
    if (!this.at(point, gradient)) return undefined;
    const { totalWeight, mean } = this.deviance.rows.outcomes;
    const step = Math.min(Math.max(Math.sqrt(STEP_PER_COUNT * totalWeight * mean), LEAST_STEP), 0.5);
    const changes: Float64Array[] = [];
    for (let k = 0; k < point.length; k++) {
      const change = new Float64Array(point.length);
      if (!this.at(point.with(k, point[k] + step), change)) return undefined;
      changes.push(change.map((slope, i) => (slope - gradient[i]) / step));
      yield { step: "standard errors", done: k + 1, total: point.length };
    }
    const block = (top: number, rows: number, left: number, cols: number): Matrix => {
      const { data } = zeros(scope.caller, rows, cols);
      const entry = (row: number, col: number): number => (changes[row][col] + changes[col][row]) / 2;
      return { rows, cols, data: data.map((_, at) => entry(top + Math.floor(at / cols), left + (at % cols))) };
    };

    // The variances are profiled out, but for the directions in which the data say nothing of them.
    const size = point.length - count;
    const [information, across] = [block(count, size, count, size), block(count, size, 0, count)];
    const { axes, least } = principalAxesOf(block(0, count, 0, count));
    const score = gradient.slice(count);
    for (const axis of axes) {
      const pull = times(across, axis);
      addMultiple(score, -dotOf(axis, gradient), pull);
      pull.forEach((entry, row) => addMultiple(information.data.subarray(row * size, (row + 1) * size), -entry, pull));
    }
    const half = { ...information, data: information.data.map((entry) => entry / 2) };
    const solution = size > 0 ? solveNormalEquations(scope, uploadDense(scope, half), score) : NO_COLUMNS;
    if (!solution) return undefined;
    const { root } = this.start;
    const { reduced, inverse } = solution.triangle;
    return {
      root: size > 0 ? { reduced: matmul(reduced, root.reduced), inverse: matmul(root.inverse, inverse) } : root,
      converged: isMinimum({ axes, least }, gradient, solution.explained / 4),
      flat: axes.length < count,
    };
  }
}
