import {
  type MethodsFor,
  type Variables,
  type ArgumentsOfKind,
  callByKind,
  methodFor,
  type ModelData,
  readOptions,
  type ResultOfKind,
} from "../core/index.js";
import { predictPrcomp } from "../explore/index.js";
import { LEARNT_PREDICTORS, predictBayesNet, rowsFor } from "../learn/index.js";
import {
  type FitKind,
  type Fits,
  type IntervalPrediction,
  type MlmPrediction,
  predictDoses,
  predictFit,
  predictGlmer,
  type PredictGlmOptions,
  type PredictLmOptions,
  predictLmer,
  predictMlm,
  predictMultinom,
  type PredictorOf,
} from "../models/index.js";
import type { AnyResult, Results } from "./kinds.js";

/** The results that were learnt from `(x, y)` keep the variables of `x`, in order to read new rows. */
type LearntKind = Extract<AnyResult, { variables: Variables }>["kind"];

/** These take the result and new rows, and no options unless they are `PENALTY_PATHS`. */
const OF_NEW_ROWS = { prcomp: predictPrcomp, ...LEARNT_PREDICTORS };

const PENALTY_PATHS = { glmnet: OF_NEW_ROWS.glmnet, cvGlmnet: OF_NEW_ROWS.cvGlmnet };

/** The function for each `kind` of result. A fit that is not here has `predictFit`. */
const PREDICTORS = {
  lmer: predictLmer,
  glmer: predictGlmer,
  mlm: predictMlm,
  doseResponse: predictDoses,
  multinom: predictMultinom,
  bayesNet: predictBayesNet,
  ...OF_NEW_ROWS,
} satisfies MethodsFor<Results, LearntKind | "prcomp" | "bayesNet" | "mlm" | "doseResponse", FitKind>;

type UsualKind = Exclude<FitKind, keyof typeof PREDICTORS>;

type Predictors = typeof PREDICTORS & { [Kind in UsualKind]: PredictorOf<Fits[Kind]> };

export type PredictedKind = keyof Predictors;

type Confidence = [
  fit: Fits[UsualKind],
  data: ModelData | undefined,
  options: PredictGlmOptions & { interval: "confidence" },
];

/** Only where the errors are normal is there an interval for a new observation. */
type AnyInterval = [
  fit: Extract<Fits[UsualKind], { sigma: number }>,
  data: ModelData | undefined,
  options: PredictLmOptions & { interval: "confidence" | "prediction" },
];

type ForResponses = [fit: Parameters<typeof predictMlm>[0], data: AnyInterval[1], options: AnyInterval[2]];

type ResponseIntervals = MlmPrediction & Required<Pick<MlmPrediction, "lower" | "upper">>;

/** The forms of `predict` that are sure to give limits. */
export interface IntervalPredictor {
  (...call: Confidence): IntervalPrediction;
  (...call: AnyInterval): IntervalPrediction;
  (...call: ForResponses): ResponseIntervals;
}

/**
 * Applies a fitted result to new data, like R's `predict`. What it takes and gives depends on the result's kind.
 *
 * - A model with a formula takes a data frame with its variables, and gives `{ fit, se }`, with `lower` and `upper` for
 *   an `interval`.
 * - A classifier takes rows with the columns that it was trained on, and gives their classes and probabilities.
 * - `prcomp` takes observations, and gives their scores.
 *
 * Where the model and the new rows both name their columns, they are matched by name. A variable that the new data
 * lack, or a result that cannot predict, is an error.
 *
 * @example
 * predict(prcomp([[2, 1], [3, 4], [5, 4]]), [[4, 3]])
 */
export function predict(...call: Confidence): IntervalPrediction;
export function predict(...call: AnyInterval): IntervalPrediction;
export function predict(...call: ForResponses): ResponseIntervals;
export function predict<Kind extends PredictedKind>(
  fit: ResultOfKind<Predictors, Kind>,
  ...rest: ArgumentsOfKind<Predictors, Kind>
): ReturnType<Predictors[Kind]>;
export function predict(fit: unknown, ...rest: unknown[]): unknown {
  if (methodFor(OF_NEW_ROWS, fit) && !methodFor(PENALTY_PATHS, fit)) readOptions("predict", rest[1], {});
  return callByKind("predict", PREDICTORS, fit, [rowsFor(fit, rest[0]), ...rest.slice(1)], predictFit);
}
