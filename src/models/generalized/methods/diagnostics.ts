// Residuals and influence: Williams (1987), "Generalized linear model diagnostics using the deviance and single case
// deletions".
import { diagnosed, is, pickNumbers, readOptions, type Rules, runSteps } from "../../../core/index.js";
import { estimatesOf } from "../../fit/coefficients.js";
import type { Fit } from "../../fit/contract.js";
import { cooksDivisor, type Influence, leverages, unjudgedWarnings } from "../../fit/influence.js";
import { requireIntact } from "../../fit/intact.js";
import { invertLink } from "../irls/families.js";
import { withDeviance } from "../iterative.js";
import type { GlmFit } from "../summarize.js";

/** For `residuals` of `glm`, `glmNb` and `glmer`. */
export interface GlmResidualsOptions {
  /**
   * `"deviance"`, the default, is the nearest to normal. `"response"` is the observed less the fitted mean, `"pearson"`
   * is that over the root of the family's variance, and `"working"` is that on the scale of the link.
   */
  type?: "deviance" | "pearson" | "working" | "response";
}

const RESIDUALS_OPTIONS = {
  type: is.oneOf("deviance", "pearson", "working", "response").or("deviance"),
} satisfies Rules<GlmResidualsOptions>;

type FitOfMeans = Fit & Pick<GlmFit, "model" | "family" | "link" | "fitted">;

type Rows = Record<"deviance" | "pearson" | "response" | "predictor" | "priorWeights" | "workingWeights", Float64Array>;

/** What one more pass at the estimates finds for each row. */
function examineRows(caller: string, fit: FitOfMeans): Rows {
  requireIntact(caller, fit);
  const steps = withDeviance(caller, fit.model, fit, function* (objective) {
    const { design, outcomes, deviances, predictor } = objective;
    yield* objective.evaluate(estimatesOf(fit), []);
    const spans = [design.residuals, design.roots, deviances, predictor];
    const [pearson, roots, shares, linear] = spans.map((span) => span.part(0, design.rows).download());
    const [deviance, response, workingWeights] = [shares, outcomes.y.slice(), roots];
    for (let row = 0; row < design.rows; row++) {
      deviance[row] = Math.sign(pearson[row]) * Math.sqrt(shares[row]);
      response[row] -= fit.fitted[row];
      workingWeights[row] = roots[row] ** 2;
    }
    return { deviance, pearson, response, predictor: linear, priorWeights: outcomes.weights, workingWeights };
  });
  return runSteps(steps);
}

export function residualsGlm(fit: FitOfMeans, options?: GlmResidualsOptions): Float64Array {
  const { type } = readOptions("residuals", options, RESIDUALS_OPTIONS);
  const rows = examineRows("residuals", fit);
  if (type !== "working") return rows[type];
  const { slopes } = invertLink("residuals", fit.link, rows.predictor);
  return rows.response.map((residual, row) => residual / slopes[row]);
}

export function influenceGlm(fit: GlmFit): Influence {
  const rows = examineRows("influence", fit);
  const { model, triangle, dispersion, dfResidual } = fit;
  const observed = Int32Array.from(rows.priorWeights.keys()).filter((row) => rows.priorWeights[row] > 0);
  const hat = pickNumbers(leverages(model, triangle, rows.workingWeights), observed);
  const [deviance, pearson] = [pickNumbers(rows.deviance, observed), pickNumbers(rows.pearson, observed)];
  const rest = hat.map((leverage) => (leverage < 1 ? 1 - leverage : NaN));
  const dispersionWithout = (i: number): number => {
    if (fit.family === "binomial" || fit.family === "poisson") return 1;
    return dfResidual > 1 ? Math.max(fit.deviance - deviance[i] ** 2 / rest[i], 0) / (dfResidual - 1) : NaN;
  };
  const studentized = deviance.map((residual, i) => {
    const fall = residual ** 2 + (hat[i] * pearson[i] ** 2) / rest[i];
    return Math.sign(residual) * Math.sqrt(fall / dispersionWithout(i));
  });

  return {
    kind: "influence",
    hat,
    cooksDistance: pearson.map(
      (residual, i) => ((residual / rest[i]) ** 2 * hat[i]) / dispersion / cooksDivisor(triangle),
    ),
    standardized: deviance.map((residual, i) => residual / Math.sqrt(dispersion * rest[i])),
    studentized,
    ...diagnosed(unjudgedWarnings(studentized)),
  };
}
