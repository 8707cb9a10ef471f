// The log-likelihood of a fit is that of the saturated model, less half the scaled deviance.
import { binomialDensity, gammaDensity, logBeta, poissonDensity } from "../../distributions/index.js";
import type { Distribution } from "./irls/deviance.js";
import type { Outcomes } from "./response.js";

/** A count may be this far from a whole number, as a share times its trials is. */
const WHOLE_TOLERANCE = 1e-3;

function sumOverRows({ y, weights }: Outcomes, term: (y: number, weight: number, row: number) => number): number {
  let sum = 0;
  for (let row = 0; row < y.length; row++) if (weights[row] > 0) sum += term(y[row], weights[row], row);
  return sum;
}

/** Whether a family of counts has been given anything else, so that it has no likelihood. */
export function hasFractions(outcomes: Outcomes, { family }: Distribution): boolean {
  if (outcomes.isBinary || (family !== "binomial" && family !== "poisson")) return false;
  const isFraction = (count: number): number => Number(Math.abs(count - Math.round(count)) > WHOLE_TOLERANCE);
  const countOf = (y: number, weight: number, row: number): number =>
    family === "poisson" ? y : y * (outcomes.trials?.[row] ?? weight);
  return sumOverRows(outcomes, (y, weight, row) => isFraction(countOf(y, weight, row))) > 0;
}

function saturatedNegativeBinomial(y: number, theta: number): number {
  if (theta === Infinity) return gammaDensity(y, y + 1, true);
  return y > 0 ? -Math.log(y) - logBeta(y, theta) - theta * Math.log1p(y / theta) - y * Math.log1p(theta / y) : 0;
}

/** As in R, a dispersion is taken to be the mean deviance. It is NaN for the quasi families, and for fractional counts. */
export function logLikelihood(outcomes: Outcomes, distribution: Distribution, deviance: number): number {
  const { family, theta = Infinity } = distribution;
  const sum = (term: Parameters<typeof sumOverRows>[1]): number => sumOverRows(outcomes, term);
  if (hasFractions(outcomes, distribution)) return NaN;
  switch (family) {
    case "binomial": {
      const saturated = (y: number, weight: number, row: number): number => {
        const trials = outcomes.trials?.[row] ?? weight;
        return (weight / trials) * binomialDensity(Math.round(trials * y), Math.round(trials), y, true);
      };
      return (outcomes.isBinary ? 0 : sum(saturated)) - deviance / 2;
    }
    case "poisson":
      return sum((y, weight) => weight * poissonDensity(Math.round(y), y, true)) - deviance / 2;
    case "negative.binomial":
      return sum((y, weight) => weight * saturatedNegativeBinomial(y, theta)) - deviance / 2;
    case "gaussian":
      return -sum((_, weight) => Math.log((2 * Math.PI * deviance) / outcomes.count / weight) + 1) / 2;
    case "Gamma": {
      const shape = outcomes.totalWeight / deviance;
      if (shape === Infinity) return Infinity;
      const peak = gammaDensity(shape, shape, true) + Math.log(shape);
      return sum((y, weight) => weight * (peak - Math.log(y) - 0.5));
    }
    case "inverse.gaussian": {
      const logVariance = Math.log((2 * Math.PI * deviance) / outcomes.totalWeight);
      return -sum((y, weight) => weight * (logVariance + 3 * Math.log(y) + 1)) / 2;
    }
    default:
      return NaN;
  }
}
