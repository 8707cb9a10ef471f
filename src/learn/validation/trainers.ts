// The library's models by their names, for `crossValidate` and `trainModel`.
import {
  EigengeneError,
  type Factor,
  inCode,
  is,
  isFactor,
  isRecord,
  type Labels,
  leaveOut,
  type Matrix,
  readArgument,
  readFactor,
  readFiniteMatrix,
  runSteps,
  say,
  type Steps,
} from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { glm, type GlmFit, type GlmOptions, lm } from "../../models/index.js";
import { isSurvival, readSurvival } from "../common/follow-up.js";
import { withColumnNames } from "../common/rows.js";
import { type AnyResponse, readClasses, readResponse, type SampleShape } from "../common/training.js";
import { oplsdaSteps, plsdaSteps, plsSteps } from "../latent/pls.js";
import { CLASSIFIERS, REGRESSIONS } from "../methods.js";

/** A latent model validates itself, which within a fold would be most of the work and tell nothing. */
function unvalidated(steps: (x: never, y: never, options: never, isValidated: boolean) => Steps<object>) {
  return (x: never, y: never, options: never): object => runSteps(steps(x, y, options, false));
}

/** A regression on all the columns of `x`, which is logistic for classes. */
function glmOnColumns(given: Matrix, y: Factor | string[] | Float64Array, options: GlmOptions): GlmFit {
  const x = withColumnNames(readFiniteMatrix("glm", "x", given));
  const classes = isFactor(y) || typeof y[0] === "string" ? readFactor("glm", "y", y).levels.length : 0;
  if (classes > 2) {
    const problem = say`a logistic regression tells two classes apart, but there are ${{ classes }}.`;
    throw new EigengeneError("invalid-argument", "glm", problem, ["use another method"]);
  }
  let response = "y";
  while (x.colNames.includes(response)) response += "_";
  const data = Object.fromEntries([[response, y], ...x.colNames.map((name, col) => [name, columnOf(x, col)])]);
  return glm(`${response} ~ .`, data, { ...options, family: options.family ?? (classes ? "binomial" : "gaussian") });
}

export const MODELS = { ...CLASSIFIERS, ...REGRESSIONS, glm: glmOnColumns };

/** The same, for a model that serves only to predict one fold. */
export const TRAINERS = {
  ...MODELS,
  pls: unvalidated(plsSteps),
  plsda: unvalidated(plsdaSteps),
  oplsda: unvalidated(oplsdaSteps),
  randomForest: (x: Matrix, y: Labels, options: object) => MODELS.randomForest(x, y, { ...options, groups: false }),
};

export type MethodName = keyof typeof MODELS;

/**
 * One of the library's models by its name, alone or with its options, as in `{ method: "svm", cost: 10 }`. Unlike a
 * function, it can be sent to a worker.
 *
 * The names are `"pls"`, `"plsda"`, `"oplsda"`, `"lda"`, `"simca"`, `"naiveBayes"`, `"svm"`, `"randomForest"`,
 * `"neuralNet"`, `"lasso"` and `"glm"`. `"lasso"` is `cvGlmnet` with `balance`, and `"glm"` a regression on all the
 * columns. Both are logistic for two classes, or for 0 and 1.
 */
export type NamedMethod<Name = MethodName> = Name | { method: Name; [option: string]: unknown };

export interface Method {
  name: MethodName;
  options: Record<string, unknown>;
}

/** Nothing for a function that learns from `(x, y)`. `glm` and `lm` take a formula, so they stand for their name. */
export function readMethod(caller: string, given: unknown): Method | undefined {
  if (given === glm) return { name: "glm", options: {} };
  if (given === lm) return { name: "glm", options: { family: "gaussian" } };
  if (typeof given === "function") return undefined;
  const { method, ...options } = isRecord(given) ? given : { method: given };
  const rule = is.oneOf(...(Object.keys(MODELS) as MethodName[]));
  return { name: readArgument(caller, "a method that is not a function", method, rule), options };
}

/** A method that only classifies takes numbers as labels, as it does on its own. So do `glm` and the lasso, if they are 0 and 1. */
export function responseFor(caller: string, method: Method | undefined, y: unknown, x: SampleShape): AnyResponse {
  if (isSurvival(y)) {
    if (!method || method.name === "lasso") return readSurvival(caller, y, x);
    throw new EigengeneError("invalid-argument", caller, `${method.name} does not predict survival.`, [
      inCode('use "lasso"'),
    ]);
  }
  const isEither = !method || method.name === "glm" || method.name in REGRESSIONS;
  const response = isEither ? readResponse(caller, y, x) : readClasses(caller, y, "y", x);
  if ((method?.name !== "glm" && method?.name !== "lasso") || !("y" in response)) return response;
  const isLogistic = /binomial/i.test(String(method.options.family ?? "binomial"));
  const isBinary =
    response.y.every((value) => value === 0 || value === 1) || (method.name === "lasso" && method.options.family);
  return isLogistic && isBinary ? readClasses(caller, y, "y", x) : response;
}

/** The lasso's own folds would be flattered by variables that had been chosen on all their samples. */
export function refuseSelection(caller: string, method: Method | undefined, select?: number): void {
  if (method?.name !== "lasso" || select === undefined) return;
  throw new EigengeneError("invalid-option", caller, "the lasso chooses its own variables.", [leaveOut("select")]);
}
