import { diagnosed, type Diagnostic, inCode, option, say, set, type Steps, warning } from "../../core/index.js";
import { dotOf, euclideanLength } from "../../linalg/index.js";
import type { Model } from "../design/model.js";
import { aliasWarnings, type Coefficient, coefficientTable } from "../fit/coefficients.js";
import type { Fit } from "../fit/contract.js";
import { exactnessWarnings } from "../fit/gaussian.js";
import type { Triangle } from "../fit/least-squares.js";
import { standardErrors } from "../fit/triangle.js";
import type { Deviance, Distribution } from "./irls/deviance.js";
import { FAMILIES, hasAsymptote, LINKS } from "./irls/families.js";
import { type ColumnsFit, describeSeparation, estimatesAt, fitColumns, fullTriangle } from "./irls/fit.js";
import { convergenceWarnings } from "./iterative.js";
import { hasFractions, logLikelihood } from "./likelihood.js";
import { dispersionWarnings } from "./overdispersion.js";
import { type Modelled, modelledLevels } from "./response.js";

export interface GlmFit extends Distribution, Modelled, Omit<Fit, "link" | "family"> {
  kind: "glm";
  /** Tested by z where the dispersion is fixed, and by t where it is estimated. */
  coefficients: Coefficient[];
  deviance: number;
  /** The deviance of the intercept, if there is one, and the offset. */
  nullDeviance: number;
  /** The rows, less the coefficients that were estimated. */
  dfResidual: number;
  dfNull: number;
  /** 1 for the binomial, Poisson and negative binomial; otherwise Pearson's estimate. */
  dispersion: number;
  /** It is `NaN` for a quasi family and for counts that are not whole, and then so are `aic` and `bic`. */
  logLik: number;
  aic: number;
  bic: number;
  /** The mean of each complete row. */
  fitted: Float64Array;
  /** Whether the estimates are a finite optimum. */
  converged: boolean;
  /**
   * Whether the likelihood has no maximum, because some estimates grow without limit. A warning names them, and their
   * errors and p-values mean nothing. The deviance, the fitted values, `anova` and `confint` still hold.
   */
  separated: boolean;
  iterations: number;

  /** @internal */
  model: Model;
  /** @internal */
  triangle: Triangle;
}

/** A mean this close to an end of its range, under a link that can reach it, is held there by the range alone. */
const AT_THE_EDGE = 1e-8;

/** The mean response is the null model's fit, unless there is an offset. */
function* findNullDeviance(deviance: Deviance, intercept: boolean): Steps<number> {
  if (intercept && deviance.outcomes.offset) return (yield* fitColumns(deviance, [0])).value;
  const { y, weights, mean } = deviance.outcomes;
  const coefficients = new Float64Array(deviance.design.columns.length);
  if (intercept) {
    const first = y[weights.findIndex((weight) => weight > 0)];
    if (y.every((value, row) => value === first || weights[row] === 0)) return 0;
    coefficients[0] = LINKS[deviance.distribution.link](mean);
  }
  return yield* deviance.evaluate(coefficients, []);
}

export function separationWarning({ design, distribution }: Deviance, fit: ColumnsFit, names: string[]): Diagnostic {
  const isBinomial = FAMILIES[distribution.family].variance === "binomial";
  const cause = `some fitted ${isBinomial ? "probabilities tend to 0 or 1" : "means tend to 0"}`;
  const problem = describeSeparation(cause, design.columns, fit, names);
  const remedies = isBinomial
    ? [inCode("use firth"), inCode("test with anova"), "drop the terms that separate the classes"]
    : [inCode("test with anova"), "merge the groups that are all zeros"];
  return warning("separation", problem, ...remedies);
}

export function isAtTheEdge(
  { distribution: { family, link }, outcomes: { y, weights } }: Deviance,
  fitted: Float64Array,
): boolean {
  const { variance } = FAMILIES[family];
  const hasFloor = variance !== "gaussian" && !hasAsymptote(link);
  const hasCeiling = variance === "binomial" && (link === "log" || link === "identity");
  if (!hasFloor && !hasCeiling) return false;
  const isHeld = (mean: number, row: number): boolean =>
    (hasFloor && y[row] === 0 && mean < AT_THE_EDGE) || (hasCeiling && mean > 1 - AT_THE_EDGE);
  return fitted.some((mean, row) => weights[row] > 0 && isHeld(mean, row));
}

/** The result of a fit of every column, at whose optimum `deviance` still is. It is left at the null model. */
export function* summarizeGlm(model: Model, deviance: Deviance, fit: ColumnsFit): Steps<GlmFit> {
  const { design, outcomes, distribution } = deviance;
  const { columnNames, intercept } = model.design;
  const { fixedDispersion } = FAMILIES[distribution.family];
  const fitted = deviance.means.part(0, design.rows).download();
  const triangle = fullTriangle(fit);
  const { kept } = triangle;
  const n = outcomes.count;
  const dfResidual = n - kept.length;
  const pearson = design.residuals.view;
  const dispersion = fixedDispersion ? 1 : dotOf(pearson, pearson) / (dfResidual || NaN);
  const estimates = estimatesAt(fit, kept);
  const errors = standardErrors(triangle, Math.sqrt(dispersion));
  const coefficients = coefficientTable(columnNames, estimates, errors, fixedDispersion ? Infinity : dfResidual);
  const logLik = logLikelihood(outcomes, distribution, fit.value);
  const parameters = kept.length + Number(!fixedDispersion || distribution.theta !== undefined);

  const doubts = [
    fit.outcome === "separated" && separationWarning(deviance, fit, columnNames),
    isAtTheEdge(deviance, fitted) &&
      warning(
        "mean-at-edge",
        "Some fitted means are at the edge of their range, where standard errors do not hold.",
        say`try another ${option("link")}`,
      ),
    hasFractions(outcomes, distribution) &&
      warning(
        "fractional-counts",
        "The counts are not whole numbers, so there is no aic.",
        set("family", `quasi${distribution.family}`),
      ),
  ].filter((doubt) => doubt !== false);
  // Pearson's statistic means little short of a sound optimum.
  const isSound = fit.outcome === "converged" && doubts.length === 0;
  if (isSound && (distribution.family === "poisson" || distribution.family === "binomial")) {
    doubts.push(...dispersionWarnings(deviance, dfResidual, set("family", `quasi${distribution.family}`)));
  }
  if (!fixedDispersion) {
    const predictor = deviance.predictor.view;
    const size = euclideanLength(design.roots.view.map((root, row) => root && root * predictor[row]));
    doubts.push(...exactnessWarnings({ sigma: Math.sqrt(dispersion), dfResidual, n }, size));
  }
  return {
    kind: "glm",
    ...distribution,
    ...modelledLevels(model),
    coefficients,
    deviance: fit.value,
    nullDeviance: yield* findNullDeviance(deviance, intercept),
    dfResidual,
    dfNull: n - Number(intercept),
    dispersion,
    logLik,
    aic: 2 * parameters - 2 * logLik,
    bic: Math.log(n) * parameters - 2 * logLik,
    fitted,
    converged: fit.outcome === "converged",
    separated: fit.outcome === "separated",
    iterations: fit.iterations,
    n,
    omitted: model.frame.omitted,
    ...diagnosed([...model.diagnostics, ...aliasWarnings(coefficients), ...convergenceWarnings(fit), ...doubts]),
    model,
    triangle,
  };
}
