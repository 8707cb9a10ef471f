import {
  diagnosed,
  EigengeneError,
  inCode,
  isFactor,
  type Labels,
  type MatrixLike,
  readOptions,
  warning,
} from "../../core/index.js";
import type { RandomForestModel } from "../forest/forest.js";
import type { Survival } from "../common/follow-up.js";
import { type AnyResponse, responseColumns } from "../common/training.js";
import { type Preparation, learnPreparation, selectFor } from "../preparation/preparation.js";
import { asksForSteps, PREPARATION_OPTIONS, type PreparationOptions, readRecipe } from "../preparation/recipe.js";
import {
  type Method,
  type MethodName,
  MODELS,
  type NamedMethod,
  readMethod,
  refuseSelection,
  responseFor,
} from "./trainers.js";

/** The method's own model, with what the steps before it have learnt. */
export type TrainedModel<Name extends MethodName = MethodName> = ReturnType<(typeof MODELS)[Name]> & {
  preparation?: Preparation;
};

/** These take the steps themselves, within each fold of their own validation too. */
const SELF_VALIDATING: string[] = ["pls", "plsda", "oplsda"];

/**
 * Fits to all the samples the model that `crossValidate` tries with the same method and options. It keeps what its
 * steps have learnt as `preparation`, so `predict` takes new rows as `x` was given: with all their columns, and any
 * gaps.
 *
 * The method must be named, and no function. After `select`, a forest's `oobError` and `pValue` are `NaN`, with a
 * warning, since they would pass noise.
 *
 * @example
 * const x = { glucose: [4.8, 5.1, null, 7.9, 8.4, 8.8], lactate: [1.1, 2.3, 1.6, 1.2, 2.1, 1.4] };
 * const model = trainModel("lda", x, ["well", "well", "well", "ill", "ill", "ill"], { impute: "knn", select: 1 });
 * predict(model, { glucose: [8], lactate: [null] }).classes;
 */
export function trainModel<Name extends MethodName>(
  method: NamedMethod<Name>,
  x: MatrixLike,
  y: Labels | Survival,
  options?: PreparationOptions,
): TrainedModel<Name>;
export function trainModel(
  given: NamedMethod,
  x: MatrixLike,
  y: Labels | Survival,
  options?: PreparationOptions,
): TrainedModel {
  const caller = "trainModel";
  const settings = readOptions(caller, options, PREPARATION_OPTIONS);
  const method = readMethod(caller, given);
  if (!method) {
    const remedy = inCode('name it, as in "svm" or { method: "svm", cost: 10 }');
    throw new EigengeneError("invalid-argument", caller, "the method is a function.", [remedy]);
  }
  const fit = (...parameters: unknown[]): TrainedModel => Reflect.apply(MODELS[method.name], undefined, parameters);
  if (SELF_VALIDATING.includes(method.name)) return fit(x, y, { ...method.options, ...options });

  // Naive Bayes takes labels and gaps as they are.
  if (method.name === "naiveBayes" && !asksForSteps(settings)) return fit(x, y, method.options);
  refuseSelection(caller, method, settings.select);
  const { x: samples, recipe = { notes: [] } } = readRecipe(caller, x, settings);
  const response = responseFor(caller, method, y, samples);
  const all = learnPreparation(caller, samples, recipe);
  const { x: ready, preparation } = selectFor(caller, all, responseColumns(response), recipe.select);
  const model = fit(ready, asTaken(method, y, response), method.options);
  const isFlattered = model.kind === "randomForest" && ready.cols < all.x.cols;
  return { ...(isFlattered ? withoutVerdict(model) : model), preparation };
}

/** A factor's order would say which class is the cases, so the models that have cases get labels as labels. */
function asTaken({ name }: Method, y: unknown, response: AnyResponse): unknown {
  if (!("codes" in response)) return "y" in response ? response.y : y;
  const hasCases = name === "glm" || name === "lasso";
  return hasCases && !isFactor(y) ? Array.from(response.codes, (code) => response.levels[code]) : response;
}

/** A forest's own test knows nothing of how its variables were chosen, and so would pass noise. */
function withoutVerdict(forest: RandomForestModel): RandomForestModel {
  const problem = "The variables were chosen on all the samples, so there is no out-of-bag error.";
  const doubt = warning("no-out-of-bag", problem, inCode("judge the forest by crossValidate"));
  const unknown = { oobError: NaN, pValue: NaN, confusion: undefined };
  return { ...forest, ...unknown, verdict: "untested", ...diagnosed([...forest.diagnostics, doubt]) };
}
