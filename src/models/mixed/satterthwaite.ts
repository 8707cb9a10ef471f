// Satterthwaite's degrees of freedom: Kuznetsova, Brockhoff and Christensen (2017), "lmerTest package: tests in linear
// mixed effects models", section 2. With the residual variance profiled out their formula is 1 / (1 / ν + gᵀ H⁻¹ g),
// where H is the Hessian of the deviance and g the gradient of the logarithm of an estimate's variance.
import { type Matrix, type Steps, zeros } from "../../core/index.js";
import { columnOf, rowsOf } from "../../describe/index.js";
import { dot, eigen, matmul } from "../../linalg/index.js";
import type { Triangle } from "../fit/least-squares.js";
import { standardErrors } from "../fit/triangle.js";
import type { Problem } from "./problem.js";
import type { Candidate, CovarianceSearch } from "./search.js";

/** What the deviance's curvature at the optimum tells. */
export interface Curvature {
  /** For each column of the fixed design; `NaN` where it is aliased. */
  df: Float64Array;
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
export function fixedTriangle({ ordinary }: Problem, { generalized }: Candidate): Triangle {
  if (ordinary.kept.length === 0) return ordinary;
  return {
    kept: ordinary.kept,
    reduced: matmul(generalized.reduced, ordinary.reduced),
    inverse: matmul(ordinary.inverse, generalized.inverse),
  };
}

function symmetrized({ rows, cols, data }: Matrix): Matrix {
  return { rows, cols, data: data.map((entry, at) => (entry + data[(at % cols) * cols + Math.floor(at / cols)]) / 2) };
}

export function* measureCurvature(problem: Problem, search: CovarianceSearch, optimum: Candidate): Steps<Curvature> {
  const count = optimum.point.length;
  const hessian = zeros(problem.caller, count, count);
  const varianceSlopes = zeros(problem.caller, problem.ordinary.reduced.cols, count);
  for (let k = 0; k < count; k++) {
    const sides = [STEP, -STEP].map((step) => search.near(optimum.point.map((x, i) => (i === k ? x + step : x))));
    const [above, below] = sides.map((side) => standardErrors(fixedTriangle(problem, side), side.sigma));
    above.forEach((error, col) => (varianceSlopes.data[col * count + k] = Math.log(error / below[col]) / STEP));
    sides[0].gradient.forEach(
      (slope, i) => (hessian.data[k * count + i] = (slope - sides[1].gradient[i]) / (2 * STEP)),
    );
    yield { step: "degrees of freedom", done: k + 1, total: count };
  }

  const { values, vectors } = eigen(symmetrized(hessian));
  const curved = Array.from(
    values.filter((value) => value > FLAT),
    (value, k) => ({ value, axis: columnOf(vectors, k) }),
  );
  const inverseForm = (vector: Float64Array): number =>
    curved.reduce((sum, { value, axis }) => sum + dot(axis, vector) ** 2 / value, 0);
  return {
    df: Float64Array.from(rowsOf(varianceSlopes), (slopes, col) => {
      return problem.ordinary.kept.includes(col) ? 1 / (1 / problem.dfResidual + inverseForm(slopes)) : NaN;
    }),
    converged: values[count - 1] > -Math.sqrt(FLAT) && inverseForm(optimum.gradient) / 2 < REMAINING_FALL,
    flat: curved.length < count,
  };
}
