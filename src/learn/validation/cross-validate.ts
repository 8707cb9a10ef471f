import {
  countsOf,
  createRng,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  type Factor,
  indicesBelow,
  type Labels,
  mapProgress,
  type Matrix,
  type MatrixLike,
  type ModelData,
  type Numbers,
  option,
  pickNumbers,
  type Rng,
  runSteps,
  say,
  shuffle,
  type Steps,
  withNames,
  zeros,
} from "../../core/index.js";
import { meanOf, medianOf, membersOf, sdOf, sumOf } from "../../describe/index.js";
import { euclideanLength } from "../../linalg/index.js";
import {
  type AovFit,
  concordanceOf,
  type FollowUp,
  type GlmFit,
  type GlmOptions,
  type LmFit,
  riskSetsOf,
} from "../../models/index.js";
import { pickFollowUp, type Survival } from "../common/follow-up.js";
import type { AnyResponse } from "../common/training.js";
import type { REGRESSIONS } from "../methods.js";
import { CONVINCING_Q2, type Evidence, judgeAgainstChance, permutationPValue, type Verdict } from "./chance.js";
import { assignFolds, type FoldOptions, type Sampling, type Split, splitsOf, type ValidationOptions } from "./folds.js";
import { readReplicates } from "./groups.js";
import { heldOutClasses, heldOutValues, type Train, type Trial } from "./held-out.js";
import { permuterOf } from "./permute.js";
import { CALLER, readValidationTask, type ValidationTask } from "./task.js";
import { type NamedMethod } from "./trainers.js";

/** The `family` is by default binomial for two classes, and else gaussian. */
export interface FormulaValidationOptions
  extends Omit<FoldOptions, "groups">, Pick<GlmOptions, "family" | "link" | "weights"> {
  /**
   * A label for each row, such as its subject, or the name of a column that holds them. The rows of a group are held
   * out together.
   */
  groups?: FoldOptions["groups"] | string;
}

/** What every result of `crossValidate` has. */
export interface Validated extends Diagnosed {
  kind: "crossValidation";
  /** Each sample's fold. */
  folds: Int32Array;
  /** Each sample's group, from 0, where some were kept together. */
  groups?: Int32Array;
  /** With `permutations`: the balanced accuracy, Q² or concordance under each. */
  permuted?: Float64Array;
  /** With `permutations`: the share of all orders, the true one included, that do as well as it. */
  pValue?: number;
  verdict: Verdict;
}

/** The validation of a classifier. */
export interface ClassValidation extends Validated {
  /** The share of the samples that are classified rightly. The only sample of a class never is. */
  accuracy: number;
  /** The mean of the accuracies within the classes. Guessing gives one over their number, whatever their sizes. */
  balancedAccuracy: number;
  /** The accuracy of always naming the largest class. */
  noInformationRate: number;
  /** Counts, with a row for each true class and a column for each predicted one. */
  confusion: Matrix;
  /** Each sample's true class. */
  observed: string[];
  /** Each sample's class by a model that has not seen it. */
  predictions: string[];
  /** Samples × classes, by the same models. `roc(result)` gives their curve. */
  probabilities: Matrix;
  /** Of two classes, that of the cases, chosen as `roc` does. */
  positive?: string;
  /** Of two classes, the share of the cases that is found. */
  sensitivity?: number;
  /** Of two classes, the share of the controls that is found. */
  specificity?: number;
}

/** The validation of a regression. */
export interface RegressionValidation extends Validated {
  /** The root of the mean squared error. */
  rmse: number;
  /** The share of the variance of `y` that is predicted. */
  q2: number;
  observed: Float64Array;
  /** Each sample's fit by a model that has not seen it. */
  predictions: Float64Array;
}

/** The validation of risks. */
export interface SurvivalValidation extends Validated {
  /** Harrell's C of the predictions. Guessing gives one half. */
  concordance: number;
  observed: FollowUp;
  /** Each sample's risk score, from a model that has not seen it. For the lasso, 0 is the mean of those that it has. */
  predictions: Float64Array;
  /** `"high risk"` for a score above their median, and else `"low risk"`. A log-rank test of these is too hopeful: use `pValue`. */
  riskGroups: string[];
}

export type CrossValidation = ClassValidation | RegressionValidation;

type AnyValidation = CrossValidation | SurvivalValidation;

/** One round of all the folds. */
interface Round<Result> {
  figures: Omit<Result, keyof Validated>;
  evidence: Evidence;
}

function* classify(
  { trial, positive }: ValidationTask,
  classes: Factor,
  splits: Iterable<Split>,
  groups?: Int32Array,
): Steps<Round<ClassValidation>> {
  const { levels, codes: truth } = classes;
  const { codes, probabilities } = yield* heldOutClasses(trial, classes, splits);
  const count = levels.length;
  const confusion = withNames(zeros(CALLER, count, count), { rowNames: levels, colNames: levels });
  codes.forEach((code, row) => confusion.data[truth[row] * count + code]++);
  const sizes = Float64Array.from(countsOf(truth, count));
  const hits = sizes.map((_, code) => confusion.data[code * (count + 1)]);
  const recalls = hits.map((hit, code) => hit / sizes[code]);
  const score = meanOf(recalls);
  const figures = {
    accuracy: sumOf(hits) / truth.length,
    balancedAccuracy: score,
    noInformationRate: sizes.reduce((a, b) => Math.max(a, b)) / truth.length,
    confusion,
    observed: Array.from(truth, (code) => levels[code]),
    predictions: Array.from(codes, (code) => levels[code]),
    probabilities,
    ...(positive !== undefined && {
      positive: levels[positive],
      sensitivity: recalls[positive],
      specificity: recalls[1 - positive],
    }),
  };
  const independent = groups ? membersOf(truth).map((rows) => new Set(rows.map((row) => groups[row])).size) : sizes;
  // Guesses have this standard error. Cross-validated ones stray further, since the folds' models share samples.
  const stdError = Math.sqrt((count - 1) * sumOf(Float64Array.from(independent, (size) => 1 / size))) / count ** 2;
  return {
    figures,
    evidence: { name: "balanced accuracy", score, guessing: 1 / count, convincing: 1 / count + 3 * stdError },
  };
}

function* regress(trial: Trial, y: Float64Array, splits: Iterable<Split>): Steps<Round<RegressionValidation>> {
  const spread = sdOf(y) * Math.sqrt(y.length - 1);
  if (!(spread > 0)) {
    throw new EigengeneError("degenerate-data", CALLER, say`${option("y")} is constant.`, [
      "use a response that varies",
    ]);
  }
  const predictions = yield* heldOutValues(trial, y, splits);
  const error = euclideanLength(y.map((value, row) => value - predictions[row]));
  const q2 = 1 - (error / spread) ** 2;
  const figures = { rmse: error / Math.sqrt(y.length), q2, observed: y.slice(), predictions };
  return { figures, evidence: { name: "Q²", score: q2, guessing: 0, convincing: CONVINCING_Q2 } };
}

function* rankRisks(
  trial: Trial,
  followUp: FollowUp,
  splits: Iterable<Split>,
  groups?: Int32Array,
): Steps<Round<SurvivalValidation>> {
  const predictions = yield* heldOutValues(trial, followUp, splits);
  const sets = riskSetsOf(followUp);
  const concordance = concordanceOf(sets, pickNumbers(predictions, sets.order));
  if (Number.isNaN(concordance)) {
    throw new EigengeneError("degenerate-data", CALLER, "no sample is known to have outlived another.");
  }
  const events = new Set((groups ?? indicesBelow(predictions.length)).filter((_, row) => followUp.status[row] === 1))
    .size;
  // That of guesses is about half the standard error of Kendall's tau among the events.
  const stdError = 1 / (3 * Math.sqrt(events));
  const middle = medianOf(predictions);
  const riskGroups = Array.from(predictions, (score) => (score > middle ? "high risk" : "low risk"));
  const figures = {
    concordance,
    observed: pickFollowUp(followUp, indicesBelow(predictions.length)),
    predictions,
    riskGroups,
  };
  return {
    figures,
    evidence: { name: "concordance", score: concordance, guessing: 0.5, convincing: 0.5 + 3 * stdError },
  };
}

/** Events are shared out among the folds as classes are. */
function samplingOf(response: AnyResponse): Sampling {
  if ("y" in response) return { responses: response.y };
  if ("codes" in response) return { responses: response.codes, codes: response.codes };
  const { time, status } = response.followUp;
  return { responses: Array.from(time, (own, row) => `${own} ${status[row]}`), codes: Int32Array.from(status) };
}

/** The responses in a random order. */
function shuffledResponse(rng: Rng, response: AnyResponse, groups?: Int32Array): AnyResponse {
  const { responses } = samplingOf(response);
  const order = indicesBelow(responses.length);
  if (groups) permuterOf(rng, { responses, groups }, new Int32Array(groups.length))(order);
  else shuffle(rng, order);
  if ("followUp" in response) return { followUp: pickFollowUp(response.followUp, order) };
  if ("y" in response) return { y: pickNumbers(response.y, order) };
  return { ...response, codes: order.map((row) => response.codes[row]) };
}

function* crossValidateSteps(task: ValidationTask): Steps<AnyValidation> {
  const { trial, response, settings } = task;
  const x = task.samples();
  const { groups, diagnostics } = readReplicates(
    CALLER,
    settings.groups,
    x,
    "codes" in response ? response.codes : undefined,
  );
  const rng = createRng(settings.seed);
  const total = (settings.permutations + 1) * x.rows;

  /** Shuffled classes get folds of their own, as well stratified as those of the true ones. */
  function* runRound(round: number): Steps<Round<AnyValidation> & { folds: Int32Array }> {
    const data = round === 0 ? response : shuffledResponse(rng, response, groups);
    const layout = { ...samplingOf(data), groups };
    const folds = assignFolds(rng, layout, settings.folds);
    const splits = splitsOf(rng, folds, "codes" in data && settings.folds !== "loo" ? layout : undefined);
    const steps: Steps<Round<AnyValidation>> =
      "followUp" in data
        ? rankRisks(trial, data.followUp, splits, groups)
        : "y" in data
          ? regress(trial, data.y, splits)
          : classify(task, data, splits, groups);
    const outcome = yield* mapProgress(steps, (part) => ({ ...part, done: round * x.rows + part.done, total }));
    return { ...outcome, folds };
  }

  const { figures, evidence, folds } = yield* runRound(0);
  const permuted = new Float64Array(settings.permutations);
  for (let round = 1; round <= permuted.length; round++) permuted[round - 1] = (yield* runRound(round)).evidence.score;
  const test = permuted.length > 0 ? { permuted, pValue: permutationPValue(evidence.score, permuted) } : undefined;
  const { verdict, doubts } = judgeAgainstChance(evidence, permuted);
  return {
    kind: "crossValidation",
    ...figures,
    folds,
    ...(groups && { groups }),
    ...test,
    verdict,
    ...diagnosed([
      ...(trial.recipe?.notes ?? []),
      ...(("doubts" in response && response.doubts) || []),
      ...diagnostics,
      ...doubts,
    ]),
  } as AnyValidation;
}

/**
 * Tells how well a method predicts samples that it has not seen: classes, values for a numeric `y`, or risks for
 * `{ time, status }`. All that `train` does is done afresh for each fold, and so are the steps that the options ask
 * for.
 *
 * `x` is samples × variables, and numeric. It may have gaps for `impute` or a function to fill, and `"naiveBayes"`
 * takes gaps and labels too. Where a method can do either, a numeric `y` asks for a regression, so pass `factor(y)` for
 * numbered classes.
 *
 * A fit of `glm`, `glmNb` or `lm`, or a formula with its data, may stand for the method, `x` and `y`. Any verdict but
 * `"better"` comes with a warning.
 *
 * @param train A `NamedMethod`, or a function `(x, y) => model` that gets the samples to learn from. For a method of
 * your own, return instead a function from new rows to `{ classes }` or `{ fit }`. For survival it is `"lasso"`, or a
 * function whose `fit` is a risk.
 *
 * @example
 * crossValidate((x, y) => lda(x, y), [[1, 2], [2, 1], [2, 3], [6, 5], [7, 7], [8, 6]], ["a", "a", "a", "b", "b", "b"])
 */
export function crossValidate(
  train: NamedMethod<"lasso"> | Train<FollowUp>,
  x: MatrixLike,
  y: Survival,
  options?: ValidationOptions,
): SurvivalValidation;
export function crossValidate(
  train: NamedMethod<keyof typeof REGRESSIONS> | Train<Float64Array>,
  x: MatrixLike,
  y: Numbers,
  options?: ValidationOptions,
): RegressionValidation;
export function crossValidate(
  train: NamedMethod<"glm">,
  x: MatrixLike,
  y: Numbers,
  options?: ValidationOptions,
): CrossValidation;
export function crossValidate(
  train: NamedMethod | Train<string[]>,
  x: MatrixLike,
  y: Labels,
  options?: ValidationOptions,
): ClassValidation;
export function crossValidate(fit: GlmFit | LmFit | AovFit, options?: FoldOptions): CrossValidation;
export function crossValidate(formula: string, data: ModelData, options?: FormulaValidationOptions): CrossValidation;
export function crossValidate(first: unknown, ...rest: unknown[]): AnyValidation {
  const task = readValidationTask(first, rest);
  return runSteps(crossValidateSteps(task), task.settings.onProgress);
}
