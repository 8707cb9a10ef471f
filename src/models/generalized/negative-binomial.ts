// The coefficients and θ by turns, which is quick because they are orthogonal: Lawless (1987), "Negative binomial and
// mixed Poisson regression".
import {
  diagnosed,
  EigengeneError,
  is,
  type ModelData,
  readOptions,
  type Rules,
  runSteps,
  type Steps,
  warning,
} from "../../core/index.js";
import { digamma, findPositiveRoot, trigamma } from "../../distributions/index.js";
import { readModel } from "../design/model.js";
import { descend } from "./irls/descend.js";
import type { Deviance } from "./irls/deviance.js";
import { type ColumnsFit, fitColumns } from "./irls/fit.js";
import { ITERATIVE_OPTIONS, type IterativeOptions, withDeviance } from "./iterative.js";
import { type GlmFit, summarizeGlm } from "./summarize.js";

export interface GlmNbOptions extends IterativeOptions {
  /** By default `"log"`, under which effects multiply the mean. Under `"identity"` they add to it. */
  link?: "log" | "sqrt" | "identity";
}

export interface GlmNbFit extends GlmFit {
  /** The variance is μ + μ² / θ. It is `Infinity` for counts that vary no more than a Poisson's. */
  theta: number;
  thetaStdError: number;
}

const GLM_NB_OPTIONS = {
  link: is.oneOf("log", "sqrt", "identity").or("log"),
  ...ITERATIVE_OPTIONS,
} satisfies Rules<GlmNbOptions>;

/** The turns end when one changes the variance of a typical count by less than this share. */
const SETTLED = 1e-9;

/** With θ this many times the mean, the variance is a Poisson's, and the score is lost in rounding. */
const LARGEST_RELATIVE_THETA = 1e5;

const NOT_OVERDISPERSED = "The counts vary no more than a Poisson's, so theta is infinite and this is the Poisson fit.";

const NO_CURVATURE = "The likelihood has no clear peak at this theta, so it is in doubt and its standard error is NaN.";

/** The variance holds the square of the mean. */
function requireModerateMean(mean: number): void {
  if (mean === 0 || (mean * mean > 0 && mean * mean < Infinity)) return;
  const problem = `the response has a mean of ${mean}, whose square is beyond floating point`;
  throw new EigengeneError("non-finite", "glmNb", `${problem}. Give the counts as they were counted.`);
}

/** The log-likelihood's derivatives in θ, at the means where `deviance` is. */
class Shape {
  private readonly deviance: Deviance;
  /** The total weight of each distinct count, which spares most of the digammas. */
  private readonly tally = new Map<number, number>();

  constructor(deviance: Deviance) {
    this.deviance = deviance;
    const { y, weights } = deviance.outcomes;
    y.forEach((count, row) => this.tally.set(count, (this.tally.get(count) ?? 0) + weights[row]));
  }

  score(theta: number): number {
    return (
      this.overCounts(digamma, theta) +
      this.overRows((y, mean) => (mean - y) / (mean + theta) - Math.log1p(mean / theta))
    );
  }

  information(theta: number): number {
    return (
      -this.overCounts(trigamma, theta) -
      this.overRows((y, mean) => (mean * mean + theta * y) / theta / (mean + theta) ** 2)
    );
  }

  private overCounts(f: (x: number) => number, theta: number): number {
    const base = f(theta);
    let sum = 0;
    for (const [count, weight] of this.tally) sum += weight * (f(count + theta) - base);
    return sum;
  }

  private overRows(term: (y: number, mean: number) => number): number {
    const { y, weights } = this.deviance.outcomes;
    const means = this.deviance.means.view;
    let sum = 0;
    for (let row = 0; row < y.length; row++) if (weights[row] > 0) sum += weights[row] * term(y[row], means[row]);
    return sum;
  }

  /** The θ of most likelihood that is nearest uphill from a guess. */
  best(guess: number, largest: number): number {
    const theta = findPositiveRoot((x) => (x > largest ? -1 : -this.score(x)), Math.min(guess, largest));
    return theta > 0 && theta < largest ? theta : Infinity;
  }
}

/** Leaves `deviance` at the best coefficients, under the best θ. */
function* alternate(deviance: Deviance, shape: Shape, first: ColumnsFit, mostTurns: number): Steps<ColumnsFit> {
  const { distribution, outcomes } = deviance;
  const { mean } = outcomes;
  let fit = first;
  for (let turn = 1; turn <= mostTurns; turn++) {
    const before = distribution.theta ?? 1;
    const theta = mean > 0 ? shape.best(before, LARGEST_RELATIVE_THETA * (mean + 1)) : Infinity;
    distribution.theta = theta;
    const value = yield* deviance.evaluate(fit.coefficients, fit.free);
    const next = yield* descend(deviance, { ...fit, value }, fit.free, mostTurns);
    // Separation does not depend on θ.
    fit = { ...fit, ...next, iterations: turn, outcome: first.outcome === "separated" ? "separated" : next.outcome };
    if (next.iterations === 0 || mean * Math.abs(1 / theta - 1 / before) <= SETTLED * (1 + mean / theta)) return fit;
  }
  return { ...fit, outcome: "unfinished" };
}

/**
 * Fits a negative binomial regression and its θ by maximum likelihood, like MASS's `glm.nb`: for counts that vary more
 * than a Poisson's. Where they do not, it gives the Poisson fit with a warning. Otherwise it behaves as `glm` does, and
 * the same functions act on the fit.
 *
 * @example
 * glmNb("count ~ group", { count: [2, 19, 7, 0, 41, 12, 77, 30], group: ["a", "a", "a", "a", "b", "b", "b", "b"] }).theta
 */
export function glmNb(formula: string, data: ModelData, options?: GlmNbOptions): GlmNbFit {
  const { link, weights, contrasts, maxIter, onProgress } = readOptions("glmNb", options, GLM_NB_OPTIONS);
  const model = readModel("glmNb", formula, data, { weights, contrasts });
  const start = { family: "negative.binomial", link, theta: 1 } as const;
  const steps = withDeviance("glmNb", model, start, function* (deviance, columns) {
    requireModerateMean(deviance.outcomes.mean);
    const shape = new Shape(deviance);
    const fit = yield* alternate(deviance, shape, yield* fitColumns(deviance, columns, { maxIter }), maxIter);
    const { theta = Infinity } = deviance.distribution;
    const thetaStdError = theta < Infinity ? shape.information(theta) ** -0.5 : Infinity;
    const result = yield* summarizeGlm(model, deviance, fit);
    const { diagnostics } = result;
    if (theta === Infinity) diagnostics.push(warning("not-overdispersed", NOT_OVERDISPERSED));
    if (Number.isNaN(thetaStdError)) diagnostics.push(warning("flat-likelihood", NO_CURVATURE));
    return { ...result, ...diagnosed(diagnostics), theta, thetaStdError };
  });
  return runSteps(steps, onProgress);
}
