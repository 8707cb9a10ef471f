import {
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  type ModelData,
  option,
  readOptions,
  type Rules,
  runSteps,
  say,
  type Steps,
} from "../../core/index.js";
import { type Scope, withScopeSteps } from "../../engine/index.js";
import { designColumns } from "../design/design.js";
import type { ModelFrame } from "../design/frame.js";
import { type Model, numericResponse, readModel } from "../design/model.js";
import { aliasWarnings } from "../fit/coefficients.js";
import type { Freedom } from "../fit/contract.js";
import { requireIntact } from "../fit/intact.js";
import { spreadOverColumns, type Triangle } from "../fit/least-squares.js";
import { times } from "../fit/matrices.js";
import { FIT_OPTIONS, type FitOptions } from "../fit/options.js";
import { linearPredictor } from "../fit/triangle.js";
import {
  covarianceWarnings,
  describeFixed,
  describeRandom,
  type MixedCoefficient,
  type RandomBlock,
  type VarianceComponent,
} from "./components.js";
import { ProfiledDeviance } from "./deviance.js";
import { narrowed } from "./narrow.js";
import { PenalizedLeastSquares } from "./penalized.js";
import { type MixedProblem, standardProblem } from "./problem.js";
import { fixedTriangle, measureCurvature } from "./satterthwaite.js";
import { type Candidate, CovarianceSearch } from "./search.js";
import { addRandomPart, randomTermsOf, requireResidual } from "./terms.js";

export interface LmerOptions extends FitOptions {
  /**
   * By default `true`: restricted maximum likelihood. With `false` it is maximum likelihood, whose variances are too
   * small where groups are few, but whose `aic` can be compared between different fixed effects.
   */
  reml?: boolean;
}

export interface LmerFit extends Diagnosed {
  kind: "lmer";
  reml: boolean;
  /** The fixed effects, tested by t on Satterthwaite's degrees of freedom. */
  coefficients: MixedCoefficient[];
  /**
   * The standard deviation of each random effect, as in R's `VarCorr`, from the grouping with most levels to that with
   * fewest.
   */
  randomEffects: VarianceComponent[];
  /** The correlations and conditional modes of each random term, in the order of `randomEffects`. */
  random: RandomBlock[];
  /** The residual standard deviation. */
  sigma: number;
  /** The log likelihood, which under `reml` is the restricted one. */
  logLik: number;
  aic: number;
  bic: number;
  /** The rows, less the fixed effects, variances and correlations that were estimated. */
  dfResidual: number;
  /** One for each complete row, with the random effects. */
  fitted: Float64Array;
  residuals: Float64Array;
  /**
   * Whether any random term is singular, like R's `isSingular`. The estimates stand, but a simpler term fits as well.
   */
  singular: boolean;
  converged: boolean;
  n: number;
  omitted: number;
  /** @internal */
  model: Model;
  /** @internal */
  triangle: Triangle;
  /**
   * A fit that was saved without it is fitted again where it is needed.
   *
   * @internal
   */
  freedom?: Freedom;
}

const LMER_OPTIONS = { ...FIT_OPTIONS, reml: is.boolean().or(true) } satisfies Rules<LmerOptions>;

function requirePositiveWeights({ weights, keptRows }: ModelFrame): void {
  const row = weights?.indexOf(0) ?? -1;
  if (row < 0) return;
  const message = say`${option("weights")}[${{ row: keptRows?.[row] ?? row }}] is 0, which leaves no likelihood. To omit a row, give it NaN.`;
  throw new EigengeneError("invalid-option", "lmer", message);
}

/** The least-squares estimates, corrected by the fit to what they left. */
function fixedEstimates({ ordinary, unit }: MixedProblem, { generalized }: Candidate): Float64Array {
  const { kept, inverse, coefficients } = ordinary;
  const corrections = times(inverse, generalized.coefficients[0]).map((change) => unit * change);
  return spreadOverColumns(kept, coefficients[0].length, corrections).map(
    (change, col) => coefficients[0][col] + change,
  );
}

function prepareSearch(
  scope: Scope,
  problem: MixedProblem,
): { solver: PenalizedLeastSquares; search: CovarianceSearch } {
  const solver = new PenalizedLeastSquares(scope, problem);
  solver.reweight(problem.response);
  return { solver, search: new CovarianceSearch(problem, new ProfiledDeviance(problem, solver)) };
}

export function* fitMixedModel(caller: string, model: Model, reml: boolean): Steps<LmerFit> {
  const { design, frame } = model;
  const terms = randomTermsOf(caller, model);
  requireResidual(caller, terms, frame.rows);
  const problem = yield* standardProblem(caller, model, terms, reml);
  const narrow = narrowed(problem);
  const found = narrow && (yield* withScopeSteps(caller, (scope) => prepareSearch(scope, narrow).search.optimum()));
  const { optimum, spherical, curvature } = yield* withScopeSteps(caller, function* (scope) {
    const { solver, search } = prepareSearch(scope, problem);
    const optimum = found ? search.near(found.point) : yield* search.optimum();
    const spherical = solver.sphericalModes(optimum.generalized);
    return { optimum, spherical, curvature: yield* measureCurvature(problem, search, optimum) };
  });

  const sigma = problem.unit * optimum.sigma;
  const triangle = fixedTriangle(problem, optimum);
  const estimates = fixedEstimates(problem, optimum);
  const { freedom } = curvature;
  const coefficients = describeFixed(design.columnNames, estimates, { triangle, sigma, freedom });
  const { randomEffects, random } = describeRandom(problem, optimum, spherical);
  const fitted = linearPredictor(designColumns(caller, design, frame), estimates, frame);
  terms.forEach((term, k) =>
    addRandomPart(fitted, designColumns(caller, term.design, frame), term.codes, random[k].modes),
  );
  const deviance = optimum.deviance + problem.devianceShift;
  const parameters = triangle.kept.length + optimum.point.length + 1;
  return {
    kind: "lmer",
    reml,
    coefficients,
    randomEffects,
    random,
    sigma,
    logLik: -deviance / 2,
    aic: deviance + 2 * parameters,
    bic: deviance + Math.log(frame.rows) * parameters,
    dfResidual: frame.rows - parameters,
    fitted,
    residuals: numericResponse(caller, model).map((y, row) => y - fitted[row]),
    singular: random.some((block) => block.singular),
    converged: curvature.converged,
    n: frame.rows,
    omitted: frame.omitted,
    ...diagnosed([...model.diagnostics, ...aliasWarnings(coefficients), ...covarianceWarnings(random, curvature)]),
    model,
    triangle,
    freedom,
  };
}

/** The same fit, with what Satterthwaite's degrees of freedom need. */
export function withFreedom(caller: string, fit: LmerFit): LmerFit {
  requireIntact(caller, fit);
  return fit.freedom ? fit : runSteps(fitMixedModel(caller, fit.model, fit.reml));
}

/**
 * Fits a linear mixed model, like `lmer` of R's lmerTest. Random terms are written `(1 | g)`, `(x | g)`, `(0 + x | g)`
 * or `(x || g)`, and their groupings may be nested, as in `(1 | a/b)`, or crossed. Incomplete rows are left out, and an
 * aliased fixed effect is `NaN`.
 *
 * It warns of a singular fit, of variances that the data cannot tell apart, and of a search that did not converge. It
 * throws if a grouping has one level, if a term has as many effects (levels × columns) as there are rows, or if the
 * response is fitted exactly.
 *
 * @example
 * lmer("y ~ x + (1 | g)", { y: [1, 3, 4, 5, 7, 10], x: [0, 1, 0, 1, 0, 1], g: ["a", "a", "b", "b", "c", "c"] }).randomEffects
 */
export function lmer(formula: string, data: ModelData, options?: LmerOptions): LmerFit {
  const { reml, weights, contrasts, onProgress } = readOptions("lmer", options, LMER_OPTIONS);
  const model = readModel("lmer", formula, data, { weights, contrasts, special: "random" });
  requirePositiveWeights(model.frame);
  return runSteps(fitMixedModel("lmer", model, reml), onProgress);
}
