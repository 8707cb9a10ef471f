// Satterthwaite's degrees of freedom: Kuznetsova, Brockhoff and Christensen (2017), "lmerTest package: tests in linear
// mixed effects models", section 2. With the residual variance profiled out their formula is 1 / (1 / ν + gᵀ H⁻¹ g),
// where H is the Hessian of the deviance and g the gradient of the logarithm of an estimate's variance.
import { type Matrix, type Steps, zeros } from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { addMultiple, crossprod, dotOf, eigen, matmul, transpose } from "../../linalg/index.js";
import type { Freedom } from "../fit/contract.js";
import type { Triangle } from "../fit/least-squares.js";
import type { MixedProblem } from "./problem.js";
import type { Candidate, CovarianceSearch } from "./search.js";

/** What the deviance's curvature at the optimum tells. */
export interface Curvature {
  freedom: Freedom;
  /** Whether it is a minimum. */
  converged: boolean;
  /** Whether it is level in some direction. */
  flat: boolean;
}

/** The step of the central differences. The search's variables have standard errors of about 1. */
const STEP = 1e-3;

/** A curvature of less than this is within the differences' error. */
const FLAT = 1e-6;

/** A Newton step would lower the deviance by less than this, at a fit that has converged. */
const REMAINING_FALL = 1e-4;

/** The fixed design's factor under a candidate's covariance, taken back from the standard form. */
export function fixedTriangle({ ordinary }: MixedProblem, { generalized }: Candidate): Triangle {
  const { kept, reduced, inverse } = ordinary;
  if (kept.length === 0) return { kept, reduced, inverse };
  return { kept, reduced: matmul(generalized.reduced, reduced), inverse: matmul(inverse, generalized.inverse) };
}

function symmetrized({ rows, cols, data }: Matrix): Matrix {
  return { rows, cols, data: data.map((entry, at) => (entry + data[(at % cols) * cols + Math.floor(at / cols)]) / 2) };
}

/** The fixed effects' covariance under a candidate, in the basis in which that at the optimum is the identity. */
function relativeCovariance(optimum: Candidate, { generalized, sigma }: Candidate): Float64Array {
  if (generalized.kept.length === 0) return new Float64Array(0);
  const { data } = crossprod(transpose(matmul(optimum.generalized.reduced, generalized.inverse)));
  return data.map((entry) => entry * (sigma / optimum.sigma) ** 2);
}

/** A Hessian's least curvature, and where it curves upwards, vectors whose products with themselves add up to its inverse. */
interface Axes {
  axes: Float64Array[];
  least: number;
}

export function principalAxesOf(hessian: Matrix): Axes {
  const { values, vectors } = eigen(hessian);
  const axes = Array.from(
    values.filter((value) => value > FLAT),
    (value, k) => columnOf(vectors, k).map((entry) => entry / Math.sqrt(value)),
  );
  return { axes, least: values[values.length - 1] };
}

/** `otherFall` is what a Newton step in any further variables would gain. */
export function isMinimum({ axes, least }: Axes, gradient: Float64Array, otherFall = 0): boolean {
  const fall = axes.reduce((sum, axis) => sum + dotOf(axis, gradient) ** 2 / 2, otherFall);
  return least > -Math.sqrt(FLAT) && fall < REMAINING_FALL;
}

export function* measureCurvature(
  problem: MixedProblem,
  search: CovarianceSearch,
  optimum: Candidate,
): Steps<Curvature> {
  const count = optimum.point.length;
  const rank = problem.ordinary.kept.length;
  const hessian = zeros(problem.caller, count, count);
  const covarianceSlopes: Float64Array[] = [];
  for (let k = 0; k < count; k++) {
    const sides = [STEP, -STEP].map((step) => search.near(optimum.point.map((x, i) => (i === k ? x + step : x))));
    const [above, below] = sides.map((side) => relativeCovariance(optimum, side));
    covarianceSlopes.push(above.map((entry, at) => (entry - below[at]) / (2 * STEP)));
    sides[0].gradient.forEach(
      (slope, i) => (hessian.data[k * count + i] = (slope - sides[1].gradient[i]) / (2 * STEP)),
    );
    yield { step: "degrees of freedom", done: k + 1, total: count };
  }

  const { axes, least } = principalAxesOf(symmetrized(hessian));
  const slopes = axes.map((axis) => {
    const along = zeros(problem.caller, rank, rank);
    axis.forEach((share, k) => addMultiple(along.data, share, covarianceSlopes[k]));
    return along;
  });
  return {
    freedom: { df: problem.dfResidual, slopes },
    converged: isMinimum({ axes, least }, optimum.gradient),
    flat: axes.length < count,
  };
}
