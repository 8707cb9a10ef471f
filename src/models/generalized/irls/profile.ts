// Limits by the profile likelihood: Venzon and Moolgavkar (1988), "A method for computing profile-likelihood-based
// confidence intervals". Each is solved for, not interpolated: by their iteration, which moves all coefficients at once,
// and where the likelihood is too far from quadratic for that, by a search between brackets.
import { EigengeneError, runSteps } from "../../../core/index.js";
import { rowsOf } from "../../../describe/index.js";
import { findRoot } from "../../../distributions/index.js";
import { euclideanLength } from "../../../linalg/index.js";
import { times } from "../../fit/matrices.js";
import { bestStart, descend, type Descent, type ScoringObjective } from "./descend.js";
import { withSecants } from "./secant.js";

/** A limit more than this many doublings of the first stride away is infinite. */
const MOST_DOUBLINGS = 14;

/** Limits are found to this share of the stride. */
const PRECISION = 1e-9;

/** A rise is known well enough once a further step promises less than this share of it. */
const ROUGHLY = 1e-3;

/** The share by which the profile at a limit may miss its height. */
const MOST_MISS = 1e-3;

/** Where squared steps shrink by less than this, the objective is far from quadratic, and may have a lower valley. */
const LEAST_SHRINKAGE = 12;

/** At that rate, these are enough. */
const MOST_STEPS = 12;

/** An objective at its optimum. */
export interface Optimum extends Pick<Descent, "coefficients" | "value"> {
  objective: ScoringObjective;
  free: number[];
  /** The root of the free coefficients' covariance. */
  inverse: Descent["last"]["triangle"]["inverse"];
  /** Whether the scoring matrix leaves out a part of the curvature, as that of a penalty. */
  isScoringRough?: boolean;
}

/** Where a column's coefficient is held, and how far the objective must then rise. */
interface ProfilePoint {
  held: number;
  rise: number;
}

/**
 * Goes to a point of a column's profile. Each step makes for the low point of the objective's quadratic model, and from
 * there along the model's own profile for as many standard errors as `aim` says. That gets the low point, and the standard
 * error. The error of the result is of the order of the last step's square. Gives nothing unless the steps shrink fast.
 */
function followProfile(
  { objective, coefficients, value, free, inverse }: Optimum,
  column: number,
  aim: (lowest: ProfilePoint, error: number) => number,
): ProfilePoint | undefined {
  const position = free.indexOf(column);
  const point = coefficients.slice();
  let model = { height: 0, inverse, estimates: new Float64Array(free.length) as Float64Array, explained: 0 };
  let before = Infinity;
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const { height, inverse, estimates, explained } = model;
    const root = inverse.data.subarray(position * free.length, (position + 1) * free.length);
    const error = euclideanLength(root);
    const lowest = { held: point[column] + estimates[position], rise: height - explained };
    const errors = aim(lowest, error);
    const ridge = times(
      inverse,
      root.map((entry) => entry / error),
    );
    free.forEach((other, k) => (point[other] += estimates[k] + errors * ridge[k]));

    const rise = lowest.rise + errors ** 2;
    const squaredStep = explained + errors * (errors + (2 * estimates[position]) / error);
    // Far from the profile the terms of that sum are vast, and what they leave is rounding error.
    const isClose = Math.abs(height - rise) <= MOST_MISS * rise && Number.EPSILON * explained <= PRECISION * rise;
    if (isClose && squaredStep <= PRECISION * rise) return { held: point[column], rise };
    if (!(LEAST_SHRINKAGE * squaredStep < before)) return undefined;
    before = squaredStep;

    const reached = runSteps(objective.evaluate(point, free));
    if (!Number.isFinite(reached)) return undefined;
    const { triangle, ...step } = runSteps(objective.step(free));
    if (triangle.kept.length < free.length) return undefined;
    model = { ...step, height: reached - value, inverse: triangle.inverse };
  }
  return undefined;
}

/** How far the objective must rise if a column's coefficient is held at a value. It is ∞ for one out of range. */
function riseAlong(
  caller: string,
  { objective, coefficients, value, free, inverse, isScoringRough }: Optimum,
  column: number,
): (held: number) => number {
  const position = free.indexOf(column);
  const others = free.filter((other) => other !== column);
  const covariances = times(inverse, rowsOf(inverse)[position]);
  const solved = [coefficients];
  return (held) => {
    const distance = (point: Float64Array): number => Math.abs(point[column] - held);
    const nearest = solved.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    const alongRidge = nearest.slice();
    free.forEach(
      (other, k) => (alongRidge[other] += ((held - nearest[column]) * covariances[k]) / covariances[position]),
    );
    // The ridge is the way to go, unless the estimates are at an edge or at infinity.
    const scaled = nearest.map((entry) => (entry * held) / nearest[column]);
    const candidates = [new Float64Array(nearest.length), scaled, nearest.slice(), alongRidge];
    for (const candidate of candidates) candidate[column] = held;
    const from = runSteps(bestStart(objective, candidates, others));
    if (!from) return Infinity;
    const reached = runSteps(
      descend(isScoringRough ? withSecants(objective, from.coefficients) : objective, from, others),
    );
    const rise = Math.max(reached.value - value, 0);
    // Far past the limit a mean may underflow, which stalls the fit. There the rise is needed only roughly.
    if (reached.outcome === "unfinished" && !(reached.last.explained < ROUGHLY * rise)) {
      const message = "the likelihood cannot be profiled, because a fit with one coefficient held did not converge.";
      throw new EigengeneError(
        "no-convergence",
        caller,
        `${message} Rescale the variables and the weights, or simplify the model.`,
      );
    }
    solved.push(reached.coefficients);
    return rise;
  };
}

/** How far the objective must rise if a column's coefficient is 0: the likelihood ratio's statistic. */
export function riseAtZero(caller: string, optimum: Optimum, column: number): number {
  const followed = followProfile(optimum, column, ({ held }, error) => -held / error);
  return followed?.rise ?? riseAlong(caller, optimum, column)(0);
}

/**
 * The values on either side of a column's estimate at which its profile has risen by `reach²`. `stride` is about how far
 * off they are. `isJump` says that at one of them the profile only jumps past that height.
 */
export function profileLimits(
  caller: string,
  optimum: Optimum,
  column: number,
  stride: number,
  reach: number,
): { lower: number; upper: number; isJump: boolean } {
  if (stride === Infinity) return { lower: -Infinity, upper: Infinity, isJump: false };
  const estimate = optimum.coefficients[column];
  const profile = riseAlong(caller, optimum, column);
  const known = new Map([[estimate, -reach]]);
  // The root of the rise is nearly straight.
  const excess = (held: number): number => {
    if (!known.has(held)) known.set(held, Math.sqrt(profile(held)) - reach);
    return known.get(held) as number;
  };
  let isJump = false;
  const [lower, upper] = [-1, 1].map((side) => {
    const followed = followProfile(optimum, column, ({ rise }) => side * Math.sqrt(reach ** 2 - rise));
    if (followed && side * (followed.held - estimate) > 0) return followed.held;
    let inner = estimate;
    for (let doublings = 0; doublings <= MOST_DOUBLINGS; doublings++) {
      const outer = estimate + side * stride * 2 ** doublings;
      if (excess(outer) >= 0) {
        const limit = findRoot(excess, inner, outer, PRECISION * stride);
        isJump ||= Math.abs(profile(limit) / reach ** 2 - 1) > MOST_MISS;
        return limit;
      }
      inner = outer;
    }
    return side * Infinity;
  });
  return { lower, upper, isJump };
}
