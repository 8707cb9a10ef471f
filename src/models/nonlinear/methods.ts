import { EigengeneError, option, say, set, show } from "../../core/index.js";
import { findRoot } from "../../distributions/index.js";
import { type CoefficientInterval, criticalValue, estimatesOf } from "../fit/coefficients.js";
import { levenbergMarquardt, pointAt, type CurveProblem } from "./minimize.js";
import { MAX_ITER, type NlsFit, problemOf } from "./nls.js";

/** A profile is followed outwards in steps that start at one standard error and grow by half, this many times. */
const MOST_PROFILE_STEPS = 40;

/** The problem in the other parameters, with one held at a value. */
function holding(problem: CurveProblem, index: number, value: number): CurveProblem {
  const whole = (others: Float64Array): Float64Array => Float64Array.from([...others].toSpliced(index, 0, value));
  return {
    ...problem,
    residuals: (others) => problem.residuals(whole(others)),
    linearize(others) {
      const { residuals, jacobian } = problem.linearize(whole(others));
      return { residuals, jacobian: jacobian.toSpliced(index, 1) };
    },
  };
}

/**
 * Where the profile t statistic of a parameter reaches `reach`, on the side of its sign: Bates and Watts (1988),
 * "Nonlinear Regression Analysis and Its Applications", section 6.1. Infinite where it never does.
 */
function profileLimit(fit: NlsFit, problem: CurveProblem, index: number, reach: number): number {
  const { term, estimate, stdError } = fit.coefficients[index];
  const target = fit.sigma * Math.sqrt(fit.dfResidual + reach ** 2);
  let others: Float64Array = estimatesOf(fit).filter((_, k) => k !== index);
  const excess = (value: number): number => {
    const held = holding(problem, index, value);
    const start = pointAt(held, others);
    if (!start) {
      const message = `the curve is not finite with ${show(term)} at ${value}, so it cannot be profiled.`;
      throw new EigengeneError("non-finite", "confint", message, [set("method", "wald")]);
    }
    const { parameters, length } = levenbergMarquardt(held, start, MAX_ITER);
    if (length < target) others = parameters;
    return length - target;
  };

  let inside = estimate;
  for (let step = 0; step < MOST_PROFILE_STEPS; step++) {
    const outside = inside + Math.sign(reach) * stdError * 1.5 ** step;
    if (outside === inside) return inside;
    if (excess(outside) >= 0) return findRoot(excess, Math.min(inside, outside), Math.max(inside, outside));
    inside = outside;
  }
  return reach * Infinity;
}

export function profileNls(fit: NlsFit, level: number): CoefficientInterval[] | undefined {
  // The residuals of an exact fit are rounding errors, which have no profile.
  const problem = problemOf("confint", fit.model);
  if (fit.sigma < 1e-10 * problem.size) return undefined;
  if (!fit.converged) {
    throw new EigengeneError("no-convergence", "confint", "the fit has not converged.", [
      say`fit it again from another ${option("start")}`,
    ]);
  }
  const reach = criticalValue(level, fit.dfResidual);
  return fit.coefficients.map(({ term }, index) => {
    return { term, lower: profileLimit(fit, problem, index, -reach), upper: profileLimit(fit, problem, index, reach) };
  });
}
