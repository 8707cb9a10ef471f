import { EigengeneError, option, runSteps, say, set } from "../../../core/index.js";
import { largestMagnitude } from "../../../linalg/index.js";
import { type CoefficientInterval, criticalValue, estimatesOf } from "../../fit/coefficients.js";
import { profileLimits } from "../irls/profile.js";
import { withDeviance } from "../iterative.js";
import { type GlmFit, isAtTheEdge } from "../summarize.js";

function edgeError(subject: string, { link }: GlmFit): EigengeneError {
  const problem = `under the ${link} link, ${subject} puts a mean at the edge of its range`;
  return new EigengeneError("degenerate-data", "confint", `${problem}.`, [
    say`use another ${option("link")}`,
    set("method", "wald"),
  ]);
}

export function profileGlm(fit: GlmFit, level: number): CoefficientInterval[] | undefined {
  if (!(fit.dispersion > 0)) return undefined;
  if (!fit.converged && !fit.separated) {
    const message = "the fit has not converged, so there is no optimum to profile from.";
    throw new EigengeneError("no-convergence", "confint", message, ["see its warnings", set("method", "wald")]);
  }
  const reach = criticalValue(level, Infinity);
  const rise = reach ** 2 * fit.dispersion;
  const steps = withDeviance("confint", fit.model, fit, function* (objective) {
    if (isAtTheEdge(objective, fit.fitted)) throw edgeError("the fit", fit);
    const { kept: free, inverse } = fit.triangle;
    const optimum = { objective, coefficients: estimatesOf(fit), value: fit.deviance, free, inverse };
    const intervals: CoefficientInterval[] = [];
    for (const [column, { term, stdError }] of fit.coefficients.entries()) {
      // Under separation a standard error is vast, and the predictor's own scale is the better guide.
      const most = fit.separated ? 1 / largestMagnitude(objective.design.columns[column]) : Infinity;
      const stride = Math.min(reach * stdError, most);
      let limits = { lower: NaN, upper: NaN };
      if (free.includes(column)) {
        const { isJump, ...found } = profileLimits("confint", optimum, column, stride, Math.sqrt(rise));
        // A profile jumps where no start with every mean in range was found.
        if (isJump && !fit.separated) throw edgeError(`the profile of ${term}`, fit);
        limits = found;
      }
      intervals.push({ term, ...limits });
      yield { step: "profiles", done: column + 1, total: fit.coefficients.length };
    }
    return intervals;
  });
  return runSteps(steps);
}
