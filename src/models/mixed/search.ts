// The search for the covariance of the random effects.
import { EigengeneError, type Matrix, type Steps } from "../../core/index.js";
import { minimize, type Objective } from "../../linalg/index.js";
import type { ProfiledFit, ProfiledDeviance } from "./deviance.js";
import { FactorSpace } from "./factors.js";
import type { MixedProblem } from "./problem.js";

/** A profile, with the factor that it is for and its gradient by the search's variables. */
export interface Candidate extends ProfiledFit {
  point: Float64Array;
  factor: Matrix;
  gradient: Float64Array;
}

/** Past this multiple of the residual standard deviation, the gradient is lost in rounding. */
const OVERWHELMING = 1e6;

/** About the rounding error that each row brings to the deviance. */
const ROUNDING_PER_ROW = 4e-15;

const MOST_ITERATIONS = 2000;

export class CovarianceSearch {
  private readonly problem: MixedProblem;
  private readonly deviance: ProfiledDeviance;
  private readonly space: FactorSpace;

  constructor(problem: MixedProblem, deviance: ProfiledDeviance) {
    this.problem = problem;
    this.deviance = deviance;
    this.space = new FactorSpace(problem.caller, problem.terms);
  }

  /** The candidate at the optimum or beside it. */
  near(point: Float64Array): Candidate {
    const candidate = this.at(point);
    if (candidate?.factor.data.every((entry) => Math.abs(entry) < OVERWHELMING)) return candidate;
    const problem = "the random effects fit the response exactly, or leave too little to measure";
    const remedy = "if it is constant within groups, fit a linear model to one row for each";
    throw new EigengeneError("degenerate-data", this.problem.caller, `${problem}.`, [remedy]);
  }

  *optimum(): Steps<Candidate> {
    const { space } = this;
    const objective: Objective = (point, gradient) => {
      const candidate = this.at(point);
      if (candidate) gradient.set(candidate.gradient);
      return candidate?.deviance ?? Infinity;
    };
    const { point } = yield* minimize(objective, space.pointOf(1, 0), {
      step: "variance components",
      tolerance: ROUNDING_PER_ROW * this.problem.observations,
      maxIterations: MOST_ITERATIONS,
      lower: space.pointOf(-2 * OVERWHELMING),
      upper: space.pointOf(2 * OVERWHELMING),
    });
    return this.near(space.snapped(point));
  }

  private at(point: Float64Array): Candidate | undefined {
    const factor = this.space.factorAt(point);
    const profile = this.deviance.at(factor);
    return profile && { ...profile, point, factor, gradient: this.space.gradientAt(point, profile.slopes) };
  }
}
