// Generalized linear mixed models by Laplace's approximation: Breslow and Clayton (1993), "Approximate inference in
// generalized linear mixed models", section 2.
import {
  diagnosed,
  type Diagnostic,
  EigengeneError,
  indicesBelow,
  is,
  type Matrix,
  type ModelData,
  pickNumbers,
  readOptions,
  type Rules,
  runSteps,
  type Steps,
  warning,
} from "../../core/index.js";
import { isConstant, membersOf } from "../../describe/index.js";
import { largestMagnitude, matmul, requireNoOverflow } from "../../linalg/index.js";
import { type Model, readModel } from "../design/model.js";
import { aliasWarnings } from "../fit/coefficients.js";
import type { Fit } from "../fit/contract.js";
import { spreadOverColumns, submatrix, type Triangle } from "../fit/least-squares.js";
import { bindColumns } from "../fit/matrices.js";
import { FIT_OPTIONS, type FitOptions } from "../fit/options.js";
import { inBasis } from "../fit/triangle.js";
import { dispersionWarnings } from "../generalized/overdispersion.js";
import type { Deviance } from "../generalized/irls/deviance.js";
import { type ColumnsFit, fitColumns, fullTriangle } from "../generalized/irls/fit.js";
import { withDeviance } from "../generalized/iterative.js";
import { hasFractions, logLikelihood } from "../generalized/likelihood.js";
import { type Modelled, modelledLevels, type Outcomes } from "../generalized/response.js";
import { separationWarning } from "../generalized/summarize.js";
import { freedomBetween } from "./between.js";
import {
  covarianceWarnings,
  describeFixed,
  describeRandom,
  type MixedCoefficient,
  type RandomBlock,
  type VarianceComponent,
} from "./components.js";
import { FactorSpace } from "./factors.js";
import { type FixedStart, JointSearch, USUAL_SD } from "./joint-search.js";
import { LaplaceDeviance } from "./laplace.js";
import { PenalizedLeastSquares, type RandomDesign } from "./penalized.js";
import { placeEffects, standardizeTerms } from "./problem.js";
import { type RandomTerm, randomTermsOf, requireResidual } from "./terms.js";

export interface GlmerOptions extends FitOptions {
  /** `"binomial"` has the logit link, and `"poisson"` the log. There is no default. */
  family: "binomial" | "poisson";
}

export interface GlmerFit extends Modelled, Fit {
  kind: "glmer";
  /** As it was given. */
  family: GlmerOptions["family"];
  /** The family's canonical link. */
  link: "logit" | "log";
  /**
   * The fixed effects. Each is the effect within a group, which is larger than that on a population's odds. One that
   * differs only between groups, or whose slope is random, is tested by t on the degrees of freedom that the groups
   * leave. Any other is tested by z.
   */
  coefficients: MixedCoefficient[];
  /**
   * The standard deviation of each random effect on the scale of the link, from the grouping with most levels to that
   * with fewest.
   */
  randomEffects: VarianceComponent[];
  /** The correlations and conditional modes of each random term, in the order of `randomEffects`. */
  random: RandomBlock[];
  logLik: number;
  aic: number;
  bic: number;
  /** The rows, less the fixed effects, variances and correlations that were estimated. */
  dfResidual: number;
  /** The mean of each complete row, with the random effects. */
  fitted: Float64Array;
  /** Whether any random term is singular, like R's `isSingular`. */
  singular: boolean;
  converged: boolean;
  /** Whether the likelihood has no maximum, because some fixed effects grow without limit. */
  separated: boolean;
  /** @internal */
  model: Model;
  /** @internal */
  triangle: Triangle;
}

const CALLER = "glmer";

const OPTIONS = { family: is.oneOf("binomial", "poisson"), ...FIT_OPTIONS } satisfies Rules<GlmerOptions>;

const LINKS = { binomial: "logit", poisson: "log" } as const;

/** Beyond this standard deviation, on the scale of the link, a typical group's odds are over 400 to 1. */
const LARGEST_SOUND_SD = 6;

/** The fit without random terms gives the first guess, and its errors under the first covariance give the units. */
function fixedStart(deviance: Deviance, plain: ColumnsFit, random: RandomDesign, space: FactorSpace): FixedStart {
  const { scope, columns: all, rows, roots } = deviance.design;
  const { kept, reduced, inverse } = plain.last.triangle;
  const free = kept.map((position) => plain.free[position]);
  const columns = free.map((col) => all[col]);
  const start = { columns, offset: deviance.outcomes.offset, coefficients: pickNumbers(plain.coefficients, free) };
  const own = { reduced: submatrix(reduced, kept.length, kept), inverse };
  const generalized = scope.nested((temporary) => {
    const fixed = bindColumns(CALLER, inBasis(columns, inverse, rows), rows);
    const solver = new PenalizedLeastSquares(temporary, { ...random, fixed });
    solver.reweight(
      new Float64Array(rows),
      roots.view.map((root) => root ** 2),
    );
    return solver.solve(space.factorAt(space.pointOf(USUAL_SD, 0)))?.generalized;
  });
  if (!generalized || free.length === 0 || generalized.kept.length < free.length) return { ...start, root: own };
  return {
    ...start,
    root: { reduced: matmul(generalized.reduced, own.reduced), inverse: matmul(inverse, generalized.inverse) },
  };
}

/** A yes or no that is a property of the group has an infinite variance, under which any effect seems certain. */
function requireVariationWithin({ y, weights, isBinary }: Outcomes, terms: RandomTerm[]): void {
  const fixed = terms.find(
    ({ codes }) =>
      isBinary &&
      membersOf(codes).every((rows) =>
        isConstant(
          rows.filter((row) => weights[row] > 0),
          y,
        ),
      ),
  );
  if (!fixed || isConstant(indicesBelow(y.length), y)) return;
  const problem = `the response is the same throughout each level of ${fixed.name}, so its rows are no replicates.`;
  throw new EigengeneError("degenerate-data", CALLER, problem, ["keep one row of each, and leave out the random term"]);
}

function spreadWarnings(factor: Matrix): Diagnostic[] {
  if (largestMagnitude(factor.data) < LARGEST_SOUND_SD) return [];
  const problem =
    "The groups differ so much that most have only one outcome. Laplace's approximation fails there, and the p-values are too small.";
  return [warning("huge-variance", problem, "analyse one summary of each group")];
}

function* fitGlmer(model: Model, family: GlmerOptions["family"], deviance: Deviance): Steps<GlmerFit> {
  const { design, frame } = model;
  const { outcomes, distribution } = deviance;
  const { scope } = deviance.design;
  if (hasFractions(outcomes, distribution)) {
    const remedy =
      family === "binomial" ? "give cbind(successes, failures)" : "give the counts, and their exposure as an offset()";
    throw new EigengeneError("invalid-argument", CALLER, `the ${family} family needs whole counts.`, [remedy]);
  }
  const given = randomTermsOf(CALLER, model);
  // One yes or no cannot vary more than its family allows. A count can, so it may have an effect of its own.
  if (outcomes.isBinary && outcomes.totalWeight === outcomes.count) requireResidual(CALLER, given, frame.rows);
  requireVariationWithin(outcomes, given);
  const [terms, columns] = standardizeTerms(CALLER, given, { ...frame, weights: undefined });
  const random = yield* placeEffects(CALLER, terms, columns, indicesBelow(frame.rows));
  const space = new FactorSpace(CALLER, terms);

  // A fixed effect that separates the outcomes does so with any random effects too.
  const plain = yield* fitColumns(deviance, [...design.columnNames.keys()]);
  const separated = plain.outcome === "separated";
  const start = fixedStart(deviance, plain, random, space);
  const laplace = new LaplaceDeviance(scope, random, outcomes, distribution);
  const search = new JointSearch(laplace, space, start);
  const optimum = yield* search.optimum(scope, separated);
  if (!optimum) {
    const remedies = ["rescale the variables", "use fewer random effects"];
    throw new EigengeneError("no-convergence", CALLER, "the random effects cannot be estimated.", remedies);
  }

  const last = { ...plain.last, triangle: { ...optimum.root, kept: [...start.columns.keys()] } };
  const triangle = fullTriangle({ first: plain.first, last });
  requireNoOverflow(CALLER, triangle.reduced.data);
  const estimates = spreadOverColumns(triangle.kept, design.columnNames.length, optimum.coefficients);
  const freedom = freedomBetween(CALLER, given, frame, { columns: start.columns, inverse: triangle.inverse });
  const coefficients = describeFixed(design.columnNames, estimates, { triangle, sigma: 1, freedom });
  const components = describeRandom({ terms, unit: 1, ...random }, { factor: optimum.factor, sigma: 1 }, laplace.modes);
  const logLik = logLikelihood(outcomes, distribution, optimum.deviance);
  const parameters = triangle.kept.length + search.count;
  const dfResidual = outcomes.count - parameters;
  return {
    kind: "glmer",
    family,
    link: LINKS[family],
    ...modelledLevels(model),
    coefficients,
    ...components,
    logLik,
    aic: 2 * parameters - 2 * logLik,
    bic: Math.log(outcomes.count) * parameters - 2 * logLik,
    dfResidual,
    fitted: laplace.rows.means.part(0, frame.rows).download(),
    singular: components.random.some((block) => block.singular),
    converged: optimum.converged && !separated,
    separated,
    n: outcomes.count,
    omitted: frame.omitted,
    ...diagnosed([
      ...model.diagnostics,
      ...aliasWarnings(coefficients),
      ...(separated ? [separationWarning(deviance, plain, design.columnNames)] : []),
      ...covarianceWarnings(components.random, optimum),
      ...spreadWarnings(optimum.factor),
      ...dispersionWarnings(laplace.rows, dfResidual, "add (1 | row), for a column that numbers the rows"),
    ]),
    model,
    triangle,
    freedom,
  };
}

/**
 * Fits a logistic or Poisson model with random terms by Laplace's approximation, like `glmer` of R's lme4. The terms
 * are written as for `lmer`, and the response as for `glm`. With five groups or fewer on each side of a comparison, its
 * p-value is still somewhat too small.
 *
 * It warns of separation, of a variance too large for the approximation, and of counts that vary more than the model
 * allows, which a random intercept for each row mends. It throws for counts that are not whole, and for a binary
 * outcome that never varies within a group: analyse one row of each.
 *
 * @example
 * const mice = { foci: [2, 5, 9, 14, 0, 3, 4, 11], dose: [0, 1, 0, 1, 0, 1, 0, 1], mouse: [..."aabbccdd"] };
 * glmer("foci ~ dose + (1 | mouse)", mice, { family: "poisson" }).coefficients;
 */
export function glmer(formula: string, data: ModelData, options: GlmerOptions): GlmerFit {
  const { family, weights, contrasts, onProgress } = readOptions(CALLER, options, OPTIONS);
  const model = readModel(CALLER, formula, data, { weights, contrasts, special: "random" });
  const steps = withDeviance(CALLER, model, { family, link: LINKS[family] }, (own) => fitGlmer(model, family, own));
  return runSteps(steps, onProgress);
}
