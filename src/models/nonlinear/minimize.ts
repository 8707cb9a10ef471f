// The Levenberg-Marquardt method with the geodesic acceleration of Transtrum and Sethna (2012), "Improvements to the
// Levenberg-Marquardt algorithm for nonlinear least-squares minimization". It stops by the relative offset of Bates
// and Watts (1981), "A relative offset orthogonality convergence criterion for nonlinear least squares".
import { findNonFinite } from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { addMultiple, euclideanLength } from "../../linalg/index.js";
import { type LeastSquares, leastSquares } from "../fit/least-squares.js";
import { linearPredictor } from "../fit/triangle.js";

export interface CurveProblem {
  caller: string;
  /** The observations less the curve, weighted. */
  residuals: (parameters: Float64Array) => Float64Array;
  /** The same, with the curve's derivatives, weighted alike. */
  linearize: (parameters: Float64Array) => { residuals: Float64Array; jacobian: Float64Array[] };
  /** The length of the weighted observations, which sets the level of rounding error. */
  size: number;
}

interface Point {
  parameters: Float64Array;
  residuals: Float64Array;
  length: number;
  jacobian: Float64Array[];
}

/** A point, with the scaled length of the step that led to it, and the share by which that was bent. */
interface Step extends Point {
  stride: number;
  bend: number;
}

export interface CurveMinimum extends Point {
  /** The regression of the residuals on the Jacobian. */
  tangent: LeastSquares;
  iterations: number;
  converged: boolean;
}

/** The share of the residuals that the tangent plane may still explain: the aim, and what will do at a standstill. */
const CLOSE = 1e-9;
const CLOSE_ENOUGH = 1e-5;

/** Where it explains less than this share, rounding hides what a step gains, and more damping would not show it. */
const HIDDEN = 1e-7;

/** A change in the fit this much smaller than the observations is rounding error. */
const NOISE = 1e-12;

/** Past this damping a step is too short to change anything. */
const MOST_DAMPING = 1e20;
const LEAST_DAMPING = 1e-30;

/** The share of a step over which its curvature is measured, and the most that this may bend it. */
const PROBE = 0.1;
const MOST_BEND = 0.3;

/** A step that bends less than this shows that the damping is hardly needed. */
const STRAIGHT = 0.03;

/** Ill-conditioned models are common here, so only a Jacobian that is singular to working accuracy counts as such. */
const SINGULAR = 1e-11;

/** The point, if its residuals are shorter than `limit` and its slopes finite. */
export function pointAt(problem: CurveProblem, parameters: Float64Array, limit = Infinity): Point | undefined {
  const { residuals, jacobian } = problem.linearize(parameters);
  const length = euclideanLength(residuals);
  const isSound = length < limit && jacobian.every((column) => findNonFinite(column) < 0);
  return isSound ? { parameters, residuals, length, jacobian } : undefined;
}

/** Minimises `|J step - target|² + |penalties * step|²`. */
function dampedSolve(
  caller: string,
  jacobian: Float64Array[],
  penalties: Float64Array,
  target: Float64Array,
): Float64Array {
  const padded = [...jacobian, target].map((column, k) => {
    const longer = new Float64Array(target.length + penalties.length);
    longer.set(column);
    if (k < penalties.length) longer[target.length + k] = penalties[k];
    return longer;
  });
  return leastSquares(caller, padded.slice(0, -1), padded.slice(-1), { tolerance: 0 }).coefficients[0];
}

/** How far the curve departs from its tangent plane along a step: the second derivative of the residuals. */
function curvatureAlong(
  problem: CurveProblem,
  { parameters, residuals, jacobian }: Point,
  step: Float64Array,
): Float64Array {
  const curvature = problem.residuals(parameters.map((value, k) => value + PROBE * step[k]));
  const linear = linearPredictor(jacobian, step, { rows: residuals.length });
  for (let row = 0; row < linear.length; row++) {
    curvature[row] = (2 / PROBE) * ((curvature[row] - residuals[row]) / PROBE + linear[row]);
  }
  return curvature;
}

/** A better point, unless the step at this damping bends too much or goes uphill. */
function tryStep(
  problem: CurveProblem,
  from: Step,
  { reduced, effects }: LeastSquares,
  scales: Float64Array,
  damping: number,
): Step | undefined {
  const penalties = scales.map((scale) => scale * Math.sqrt(damping));
  const scaledLength = (step: Float64Array): number => euclideanLength(step.map((value, k) => value * scales[k]));
  const triangle = Array.from(scales, (_, col) => columnOf(reduced, col));
  const velocity = dampedSolve(problem.caller, triangle, penalties, effects[0]);
  const stride = scaledLength(velocity);
  const next = from.parameters.map((value, k) => value + velocity[k]);

  // A step that is shorter than a straight one is straighter still, and is not worth measuring.
  let { bend } = from;
  if (!(bend < STRAIGHT && stride < from.stride)) {
    const curvature = curvatureAlong(problem, from, velocity);
    if (!(euclideanLength(curvature) < Number.MAX_VALUE / 4)) return undefined;
    const acceleration = dampedSolve(problem.caller, from.jacobian, penalties, curvature);
    bend = (2 * scaledLength(acceleration)) / stride;
    if (!(bend <= MOST_BEND)) return undefined;
    addMultiple(next, 0.5, acceleration);
  }
  const point = pointAt(problem, next, from.length);
  return point && { ...point, stride, bend };
}

export function levenbergMarquardt(problem: CurveProblem, start: Point, maxIter: number): CurveMinimum {
  const lengths = new Float64Array(start.parameters.length);
  let point: Step = { ...start, stride: 0, bend: 0 };
  let damping = 1;
  for (let iterations = 0; ; iterations++) {
    const tangent = leastSquares(problem.caller, point.jacobian, [point.residuals], { tolerance: SINGULAR });
    const explained = euclideanLength(tangent.effects[0]);
    // A parameter's scale may only halve in a step, or it would run off where the curve stops depending on it.
    point.jacobian.forEach((column, k) => (lengths[k] = Math.max(lengths[k] / 2, euclideanLength(column))));
    const scales = lengths.map((scale) => scale || 1);

    let next: Step | undefined;
    while (!next && explained > CLOSE * point.length && iterations < maxIter && damping < MOST_DAMPING) {
      next = tryStep(problem, point, tangent, scales, damping);
      if (!next && explained <= HIDDEN * point.length) break;
      damping = next ? Math.max(damping / (next.bend < STRAIGHT ? 100 : 3), LEAST_DAMPING) : damping * 2;
    }
    if (!next) {
      const converged = explained <= CLOSE_ENOUGH * point.length + NOISE * problem.size;
      return { ...point, tangent, iterations, converged };
    }
    point = next;
  }
}
