// An optimum on the edge of the means' range, where Fisher scoring jams or crawls, by Newton's method with a logarithmic
// barrier: Fiacco and McCormick (1968), "Nonlinear Programming". The barrier is a trace of each outcome, added to every row.
import type { Steps } from "../../../core/index.js";
import { linearPredictor } from "../../fit/triangle.js";
import { descend, type Descent, type ScoringObjective } from "./descend.js";
import type { Deviance } from "./deviance.js";
import { FAMILIES } from "./families.js";

/** A row's log-likelihood, its slope in the predictor and minus its curvature. It is `NaN` out of range. */
type Likelihood = (predictor: number, successes: number, failures: number) => [number, number, number];

/** By variance and link. Each is concave, so Newton's step is a weighted regression. */
const LIKELIHOODS: Record<string, Likelihood | undefined> = {
  "poisson identity": (mean, y) => [y * Math.log(mean) - mean, y / mean - 1, y / mean ** 2],
  "poisson sqrt": (root, y) => [2 * y * Math.log(root) - root ** 2, 2 * (y / root - root), 2 * (y / root ** 2 + 1)],
  "binomial identity": (p, yes, no) => {
    const q = 1 - p;
    return [yes * Math.log(p) + no * Math.log(q), yes / p - no / q, yes / p ** 2 + no / q ** 2];
  },
  "binomial log": (log, yes, no) => {
    const odds = 1 / Math.expm1(-log);
    return [yes * log + no * Math.log(-Math.expm1(log)), yes - no * odds, no * odds * (1 + odds)];
  },
};

/** The last leaves the means about this far from the edge, which is still well clear of rounding error. */
const TRACES = [1e-2, 1e-4, 1e-6, 1e-8, 1e-10];

function withBarrier({ design, outcomes }: Deviance, likelihood: Likelihood, trace: number): ScoringObjective {
  const { y, weights, offset } = outcomes;
  return {
    *evaluate(coefficients, free) {
      const predictor = linearPredictor(design.columns, coefficients, { rows: design.rows, offset });
      const [roots, residuals] = [design.roots.view, design.residuals.view];
      let total = 0;
      for (const [row, weight] of weights.entries()) {
        if (weight === 0) continue;
        const [value, slope, curvature] = likelihood(predictor[row], y[row] + trace, 1 - y[row] + trace);
        total -= 2 * weight * value;
        roots[row] = Math.sqrt(weight * curvature);
        residuals[row] = (weight * slope) / roots[row] || 0;
      }
      design.multiply(free);
      yield { step: "rows", done: design.rows, total: design.rows };
      return total;
    },
    step: () => design.solve(),
    unit: () => outcomes.totalWeight / outcomes.count,
  };
}

/** Minimises the deviance from `start`. It gives nothing if the link has no edge, or if `start` is on it. */
export function* descendToEdge(
  deviance: Deviance,
  start: Float64Array,
  free: number[],
  mostIterations: number,
): Steps<Descent | undefined> {
  const { family, link } = deviance.distribution;
  const likelihood = LIKELIHOODS[`${FAMILIES[family].variance} ${link}`];
  if (!likelihood) return undefined;
  let coefficients = start;
  let iterations = 0;
  let outcome: Descent["outcome"] = "converged";
  for (const trace of TRACES) {
    const objective = withBarrier(deviance, likelihood, trace);
    const value = yield* objective.evaluate(coefficients, free);
    if (!(value < Infinity)) return undefined;
    const reached = yield* descend(objective, { coefficients, value }, free, mostIterations - iterations);
    ({ coefficients, outcome } = reached);
    iterations += reached.iterations;
  }
  const value = yield* deviance.evaluate(coefficients, free);
  const last = yield* deviance.step();
  if (outcome === "converged" && deviance.drift(free, last.estimates) === "unbounded") outcome = "separated";
  return { coefficients, value, last, iterations, outcome };
}
