import {
  EigengeneError,
  inCode,
  is,
  isVector,
  type Labels,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readFiniteMatrix,
  readMatrixLike,
  readNewRows,
  readOptions,
  requireWhole,
  type Rules,
  runSteps,
  say,
  type Steps,
} from "../../core/index.js";
import { positiveLevel } from "../../describe/index.js";
import { matmul } from "../../linalg/index.js";
import {
  type ClassPrediction,
  classPrediction,
  type RegressionPrediction,
  regressionPrediction,
} from "../common/prediction.js";
import { measuredFrom, scaleRule } from "../common/scaling.js";
import {
  type Classification,
  MOST_CLASSES,
  readClassification,
  requireOnePerSample,
  responseColumns,
} from "../common/training.js";
import { learnPreparation } from "../preparation/preparation.js";
import { type PreparationSettings, readRecipe } from "../preparation/recipe.js";
import { VALIDATION_OPTIONS, type ValidationOptions } from "../validation/folds.js";
import { fitLatent, type LatentModel, type LatentProblem, type LatentSamples } from "./fit.js";

export interface PlsOptions extends ValidationOptions {
  /**
   * How many components: at most the number of columns, and fewer than the rows. By default 2, where there is room for
   * them. More always raise `r2Y`, but are worth having only while `q2` rises.
   */
  ncomp?: number;
  /**
   * What each column of `x` is divided by. By default, `true`, its standard deviation, so that all count alike.
   * `"pareto"` takes the root of that, which leaves noisy small values less weight. With `false` the columns that vary
   * most lead.
   */
  scale?: boolean | "pareto";
}

export interface OplsdaOptions extends Omit<PlsOptions, "ncomp"> {
  /**
   * How many components are orthogonal to the classes. By default 1, where there is room for it. More are worth having
   * only while `q2` rises.
   */
  orthogonal?: number;
}

/** A model of `pls`. Its `coefficients` are a vector where `y` was one. */
export interface PlsModel extends LatentModel<Float64Array | Matrix> {
  kind: "pls";
}

/**
 * A model of `plsda` or `oplsda`. Of the latter, the first component is the predictive one, `vip` is that of its
 * weights, and `r2Y` and `q2` are for 0, 1, … orthogonal components.
 */
export interface PlsdaModel<Kind = "plsda" | "oplsda"> extends LatentModel {
  kind: Kind;
  levels: string[];
  /** The class of each sample. */
  classes: string[];
  /** Of two classes, that of the cases. */
  positive?: string;
}

const SHARED_OPTIONS = { scale: scaleRule(), ...VALIDATION_OPTIONS };
const PLS_OPTIONS = { ncomp: is.integer({ min: 1 }).optional(), ...SHARED_OPTIONS } satisfies Rules<PlsOptions>;
const OPLSDA_OPTIONS = {
  orthogonal: is.integer({ min: 0 }).optional(),
  ...SHARED_OPTIONS,
} satisfies Rules<OplsdaOptions>;

function readLatentSamples(caller: string, data: unknown, settings: PreparationSettings): LatentSamples {
  const { x: given, recipe } = readRecipe(caller, data, settings);
  if (!recipe) return { x: given };
  const { x, preparation } = learnPreparation(caller, given, recipe);
  return { x, steps: { given, recipe, preparation } };
}

/** The number of components, where the option called `name` asks for `wanted` of them `besides` some others. */
function countComponents(
  caller: string,
  { x, steps }: LatentSamples,
  name: string,
  wanted?: number,
  besides = 0,
): number {
  const [rows, cols] = [x.rows, Math.min(x.cols, steps?.recipe.select ?? Infinity)];
  if (rows < 2) {
    throw new EigengeneError("degenerate-data", caller, say`${option("x")} has 1 row.`, [
      "give it at least two samples",
    ]);
  }
  const most = Math.min(rows - 1, cols);
  if (wanted === undefined) return Math.min(2, most);
  if (wanted + besides <= most) return wanted + besides;
  const limit = most - besides;
  const problem = say`${option(name)} must be at most ${{ limit }}, since ${option("x")} is ${{ rows }} × ${{ cols }}, but got ${wanted}.`;
  throw new EigengeneError("invalid-option", caller, problem);
}

function* discriminate<Kind extends string>(
  kind: Kind,
  { levels, codes }: Classification,
  classes: Labels,
  settings: Omit<LatentProblem, "y">,
): Steps<PlsdaModel<Kind>> {
  const model = yield* fitLatent(kind, { ...settings, y: responseColumns({ levels, codes }), codes });
  const positive = positiveLevel(levels, classes);
  return {
    kind,
    levels,
    classes: Array.from(codes, (code) => levels[code]),
    ...(positive !== undefined && { positive: levels[positive] }),
    ...model,
  };
}

export function* plsSteps(
  x: MatrixLike,
  y: Numbers | MatrixLike,
  options?: PlsOptions,
  isValidated = true,
): Steps<PlsModel> {
  const settings = readOptions("pls", options, PLS_OPTIONS);
  const responses = readFiniteMatrix("pls", "y", y);
  const samples = readLatentSamples("pls", x, settings);
  requireOnePerSample("pls", samples.x, "y", responses.rows);
  const ncomp = countComponents("pls", samples, "ncomp", settings.ncomp);
  const model = yield* fitLatent("pls", { ...settings, ...samples, y: responses, ncomp, isValidated });
  return { kind: "pls", ...model, ...(isVector(y) && { coefficients: model.coefficients.data }) };
}

export function plsdaSteps(
  x: MatrixLike,
  classes: Labels,
  options?: PlsOptions,
  isValidated = true,
): Steps<PlsdaModel<"plsda">> {
  const settings = readOptions("plsda", options, PLS_OPTIONS);
  const samples = readLatentSamples("plsda", x, settings);
  const training = readClassification("plsda", samples.x, classes, MOST_CLASSES);
  const ncomp = countComponents("plsda", samples, "ncomp", settings.ncomp);
  return discriminate("plsda", training, classes, { ...settings, ...samples, ncomp, isValidated });
}

export function oplsdaSteps(
  x: MatrixLike,
  classes: Labels,
  options?: OplsdaOptions,
  isValidated = true,
): Steps<PlsdaModel<"oplsda">> {
  const settings = readOptions("oplsda", options, OPLSDA_OPTIONS);
  const samples = readLatentSamples("oplsda", x, settings);
  const training = readClassification("oplsda", samples.x, classes);
  if (training.levels.length > 2) {
    const problem = say`there are ${{ classes: training.levels.length }} classes.`;
    throw new EigengeneError("invalid-argument", "oplsda", problem, ["compare two at a time", inCode("use plsda")]);
  }
  const ncomp = countComponents("oplsda", samples, "orthogonal", settings.orthogonal, 1);
  return discriminate("oplsda", training, classes, {
    ...settings,
    ...samples,
    ncomp,
    isValidated,
    orthogonalize: true,
  });
}

/**
 * Partial least squares regression, like `plsr` in R's pls package, with its cross-validated Q². `x` is samples ×
 * variables. `y` is one response or a column for each of several, and is centred but never scaled.
 *
 * Every value must be finite, unless `impute` fills the gaps of `x`. A constant column gets no weight. It warns if the
 * model predicts no better than chance, and if fewer components than `ncomp` explain all that can be.
 *
 * @example
 * pls([[1, 2], [2, 1], [3, 5], [4, 3], [5, 6]], [1.1, 1.4, 3.6, 3.5, 5.4], { ncomp: 1 }).q2
 */
export function pls(x: MatrixLike, y: Numbers | MatrixLike, options?: PlsOptions): PlsModel {
  return runSteps(plsSteps(x, y, options), options?.onProgress);
}

/**
 * Partial least squares discriminant analysis: `pls` on an indicator for each class, with the same conditions and
 * warnings. With many variables it separates any classes, so judge it by `q2` and by the permutation test, never by its
 * scores.
 *
 * The `probabilities` that it predicts are the fitted indicators, raised to 0 and brought to a sum of 1. They rank
 * samples, but are not calibrated.
 *
 * @example
 * plsda([[1, 2], [2, 1], [2, 3], [6, 5], [7, 7], [8, 6]], ["a", "a", "a", "b", "b", "b"], { permutations: 99 })
 */
export function plsda(x: MatrixLike, classes: Labels, options?: PlsOptions): PlsdaModel<"plsda"> {
  return runSteps(plsdaSteps(x, classes, options), options?.onProgress);
}

/**
 * Orthogonal PLS-DA, like ropls's `opls`. It predicts as `plsda` with `1 + orthogonal` components does, and gathers all
 * that tells the classes apart in the first. It refuses more than two classes.
 *
 * @example
 * oplsda([[1, 2], [2, 1], [2, 3], [6, 5], [7, 7], [8, 6]], ["a", "a", "a", "b", "b", "b"], { orthogonal: 1 }).vip
 */
export function oplsda(x: MatrixLike, classes: Labels, options?: OplsdaOptions): PlsdaModel<"oplsda"> {
  return runSteps(oplsdaSteps(x, classes, options), options?.onProgress);
}

function fitOf(model: PlsModel | PlsdaModel, x: unknown): Matrix {
  requireWhole("predict", model.center instanceof Float64Array);
  const { variables, center, coefficients, yCenter } = model;
  const centered = measuredFrom(center, readNewRows(x, variables));
  const fit = matmul(centered, readMatrixLike("predict", "coefficients", coefficients));
  return { ...fit, data: fit.data.map((value, at) => value + yCenter[at % fit.cols]) };
}

export function predictPls(model: PlsModel, x: MatrixLike | Numbers): RegressionPrediction<Float64Array | Matrix> {
  const fit = fitOf(model, x);
  return regressionPrediction(isVector(model.coefficients) ? fit.data : fit);
}

/** The fitted indicators sum to 1, and serve as probabilities once the negative ones are raised to 0. */
export function predictPlsda(model: PlsdaModel, x: MatrixLike | Numbers): ClassPrediction {
  const fit = fitOf(model, x);
  const weights = fit.data.map((value) => Math.max(value, 0));
  return classPrediction(fit, model.levels, weights);
}
