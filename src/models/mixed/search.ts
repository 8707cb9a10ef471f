// The search for the covariance of the random effects.
//
// Its variables are the inverse hyperbolic sines of the entries of Λ, so that a large standard deviation is sought by
// its logarithm. They may take either sign. A variance of zero is then a minimum like any other, and not an edge, on
// which the gradient vanishes and a search sticks.
import { EigengeneError, type Matrix, type Steps, zeros } from "../../core/index.js";
import { minimize, type Objective } from "../../linalg/index.js";
import type { Profile, ProfiledDeviance } from "./deviance.js";
import type { Problem } from "./problem.js";

/** A free entry of the factor. */
interface Parameter {
  at: number;
  diagonal: boolean;
  /** The deviance curves in proportion to a term's groups, so the variable is stretched by the root of their number. */
  stretch: number;
}

/** A profile, with the factor that it is for and its gradient by the search's variables. */
export interface Candidate extends Profile {
  point: Float64Array;
  factor: Matrix;
  gradient: Float64Array;
}

/** A standard deviation below this share of the residual one is zero, as in R. */
const NEGLIGIBLE = 1e-4;

/** Past this multiple of the residual standard deviation, the gradient is lost in rounding. */
const OVERWHELMING = 1e6;

/** About the rounding error that each row brings to the deviance. */
const ROUNDING_PER_ROW = 4e-15;

const MOST_ITERATIONS = 2000;

function parametersOf({ terms, effects }: Problem): Parameter[] {
  const parameters: Parameter[] = [];
  for (const { firstColumn, basis, levels } of terms) {
    for (let row = firstColumn; row < firstColumn + basis.cols; row++) {
      for (let col = firstColumn; col <= row; col++) {
        parameters.push({ at: row * effects.cols + col, diagonal: row === col, stretch: Math.sqrt(levels.length) });
      }
    }
  }
  return parameters;
}

export class CovarianceSearch {
  private readonly problem: Problem;
  private readonly deviance: ProfiledDeviance;
  private readonly parameters: Parameter[];

  constructor(problem: Problem, deviance: ProfiledDeviance) {
    this.problem = problem;
    this.deviance = deviance;
    this.parameters = parametersOf(problem);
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
    const { parameters } = this;
    const objective: Objective = (point, gradient) => {
      const candidate = this.at(point);
      if (candidate) gradient.set(candidate.gradient);
      return candidate?.deviance ?? Infinity;
    };
    const pointOf = (entry: (parameter: Parameter) => number): Float64Array =>
      Float64Array.from(parameters, (parameter) => parameter.stretch * Math.asinh(entry(parameter)));
    const { point } = yield* minimize(
      objective,
      pointOf(({ diagonal }) => Number(diagonal)),
      {
        step: "variance components",
        tolerance: ROUNDING_PER_ROW * this.problem.observations,
        maxIterations: MOST_ITERATIONS,
        lower: pointOf(() => -2 * OVERWHELMING),
        upper: pointOf(() => 2 * OVERWHELMING),
      },
    );
    return this.near(point.map((x, k) => (Math.abs(x) < NEGLIGIBLE * parameters[k].stretch ? 0 : x)));
  }

  private at(point: Float64Array): Candidate | undefined {
    const { parameters } = this;
    const width = this.problem.effects.cols;
    const factor = zeros(this.problem.caller, width, width);
    parameters.forEach(({ at, stretch }, k) => (factor.data[at] = Math.sinh(point[k] / stretch)));
    const profile = this.deviance.at(factor);
    if (!profile) return undefined;
    const gradient = Float64Array.from(parameters, ({ at, stretch }, k) => {
      return (profile.slopes.data[at] * Math.cosh(point[k] / stretch)) / stretch;
    });
    return { ...profile, point, factor, gradient };
  }
}
