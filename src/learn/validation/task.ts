// Reads the arguments of `crossValidate`, in each of its forms.
import {
  type Factor,
  is,
  isMatrix,
  isResult,
  isVector,
  type Matrix,
  pickEntries,
  pickNumbers,
  readFactor,
  readMatrixLike,
  readOptions,
  readVector,
  type Settings,
  type Shape,
} from "../../core/index.js";
import { positiveLevel } from "../../describe/index.js";
import { readRows } from "../../inference/index.js";
import { type GlmFit, type GlmOptions } from "../../models/index.js";
import { hasNumbers, readMixedColumns } from "../bayes/columns.js";
import { type AnyResponse, requireOnePerSample } from "../common/training.js";
import { predictNet } from "../net/predict.js";
import { learnPreparation } from "../preparation/preparation.js";
import { asksForSteps, readRecipe } from "../preparation/recipe.js";
import { type Refit, refitOfFit, refitOfFormula } from "./fits.js";
import { FOLD_OPTIONS, VALIDATION_OPTIONS } from "./folds.js";
import { type Train, type Trial } from "./held-out.js";
import { type Method, readMethod, refuseSelection, responseFor, TRAINERS } from "./trainers.js";

export const CALLER = "crossValidate";

const FORMULA_OPTIONS = {
  ...FOLD_OPTIONS,
  family: is.data().optional(),
  link: is.data().optional(),
  weights: is.data().optional(),
};

/** All that is to be validated. */
export interface ValidationTask {
  trial: Trial;
  response: AnyResponse;
  /** Of two classes, the code of the cases. */
  positive?: number;
  /** The samples as they are searched for replicates. */
  samples: () => Shape | Matrix;
  settings: Settings<typeof FOLD_OPTIONS>;
}

/** The lasso's weights and offset are for all `samples`, and its own folds must keep the same samples together. */
function lassoTrainer(
  options: Method["options"],
  { seed, groups }: ValidationTask["settings"],
  samples: Shape,
): Trial["train"] {
  const [weights, offset] = ["weights", "offset"].map((name) => {
    const values = options[name] === undefined ? undefined : readVector(CALLER, name, options[name]);
    if (values) requireOnePerSample(CALLER, samples, name, values.length);
    return values;
  });
  return (x, y, rows, others) => {
    const fit = TRAINERS.lasso(x, y, {
      seed,
      groups: groups
        ? (pickEntries(readFactor(CALLER, "groups", groups), rows) as Factor)
        : (groups as false | undefined),
      ...options,
      weights: weights && pickNumbers(weights, rows),
      offset: offset && pickNumbers(offset, rows),
    });
    return (newX: Matrix) => predictNet(fit, newX, { offset: offset && pickNumbers(offset, others) });
  };
}

function readTask(given: unknown, x: unknown, y: unknown, options: unknown): ValidationTask {
  const settings = readOptions(CALLER, options, VALIDATION_OPTIONS);
  const method = readMethod(CALLER, given);
  refuseSelection(CALLER, method, settings.select);
  const trainerFor = (shape: Shape): Trial["train"] => {
    if (!method) return (x, y) => (given as Train<never>)(x, y);
    if (method.name === "lasso") return lassoTrainer(method.options, settings, shape);
    return (x, y) => Reflect.apply(TRAINERS[method.name], undefined, [x, y, method.options]);
  };
  const taskOf = (
    data: unknown,
    shape: Shape,
    samples: ValidationTask["samples"],
    recipe?: Trial["recipe"],
  ): ValidationTask => {
    const response = responseFor(CALLER, method, y, shape);
    const trial = { train: trainerFor(shape), take: readRows(CALLER, data).take, rowNames: shape.rowNames, recipe };
    const positive = "levels" in response ? positiveLevel(response.levels, y) : undefined;
    return { trial, response, positive, samples, settings };
  };

  // A function may fill gaps itself, and naive Bayes takes both gaps and labels.
  if (!method && !asksForSteps(settings)) {
    const samples = readMatrixLike(CALLER, "x", x);
    return taskOf(samples, samples, () => samples);
  }
  if (method?.name === "naiveBayes" && !asksForSteps(settings) && !isVector(x)) {
    const { columns, rows, cols, rowNames } = readMixedColumns(CALLER, x);
    const isNumeric = isMatrix(x) || columns.every(hasNumbers);
    const shape = { rows, cols, rowNames };
    return taskOf(x, shape, () => (isNumeric ? readMatrixLike(CALLER, "x", x) : shape));
  }
  const { x: samples, recipe } = readRecipe(CALLER, x, settings);
  const prepared = recipe ? learnPreparation(CALLER, samples, recipe).x : samples;
  return taskOf(samples, samples, () => prepared, recipe);
}

function taskOfRefit({ train, x, y, groups }: Refit, settings: ValidationTask["settings"]): ValidationTask {
  return {
    trial: { train, take: readRows(CALLER, x).take },
    ...(y instanceof Float64Array ? { response: { y } } : { response: y, positive: 1 }),
    samples: () => x,
    settings: { ...settings, groups },
  };
}

/** The first argument decides what the others are. */
export function readValidationTask(first: unknown, rest: unknown[]): ValidationTask {
  if (isResult(first)) {
    const settings = readOptions(CALLER, rest[0], FOLD_OPTIONS);
    return taskOfRefit(refitOfFit(first as unknown as GlmFit, settings.groups), settings);
  }
  if (typeof first !== "string" || !first.includes("~")) return readTask(first, rest[0], rest[1], rest[2]);
  const { family, link, weights, ...settings } = readOptions(CALLER, rest[1], FORMULA_OPTIONS);
  const options = { family, link, weights } as GlmOptions;
  return taskOfRefit(refitOfFormula(first, rest[0], options, settings.groups), settings);
}
