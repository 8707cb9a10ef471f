// Predictions for every sample from a model that has not seen it.
import {
  callByKind,
  EigengeneError,
  errorFrom,
  type Factor,
  findNonFinite,
  inCode,
  isList,
  isRecord,
  type Matrix,
  pickNumbers,
  readFactor,
  readVector,
  say,
  type Steps,
  withNames,
  type Words,
  zeros,
} from "../../core/index.js";
import { type FollowUp, predictMultinom } from "../../models/index.js";
import { pickFollowUp } from "../common/follow-up.js";
import type { ClassPrediction } from "../common/prediction.js";
import { responseColumns } from "../common/training.js";
import { LEARNT_PREDICTORS } from "../methods.js";
import { applyPreparation, learnPreparation, rowsFor, selectFor } from "../preparation/preparation.js";
import type { Recipe } from "../preparation/recipe.js";
import { predictByFit } from "./fits.js";
import type { Split } from "./folds.js";

/** Fits a model to some samples. It returns a model for `predict`, or a function from new rows to their prediction. */
export type Train<Y> = (x: Matrix, y: Y) => object;

/** A method, and the data that it is tried on. */
export interface Trial {
  /** `rows` says which samples `x` holds, and `others` which the model will predict. */
  train: (x: Matrix, y: never, rows: Int32Array, others: Int32Array) => object;
  /** Some of the samples, in the form that `train` takes. */
  take: (rows: Int32Array) => unknown;
  rowNames?: string[];
  /** The steps that come before `train`. */
  recipe?: Recipe;
}

/** The responses of the samples that are learnt from. */
type Known = Float64Array | string[] | FollowUp;

const CALLER = "crossValidate";

const PREDICTORS = { ...LEARNT_PREDICTORS, multinom: predictMultinom };

/** The samples to learn from and those to predict, after the steps that the former have taught. */
function preparedBy(recipe: Recipe, known: Matrix, y: Known, others: Matrix): Matrix[] {
  const response = Array.isArray(y) ? readFactor(CALLER, "y", y) : y instanceof Float64Array ? { y } : { followUp: y };
  const columns = responseColumns(response);
  const { x, preparation } = selectFor(CALLER, learnPreparation(CALLER, known, recipe), columns, recipe.select);
  return [x, applyPreparation(CALLER, others, preparation)];
}

/** What the samples `outside` a fold, with their responses `y`, predict for those inside it. */
function predictWith(
  { train, take, recipe }: Trial,
  outside: Int32Array,
  y: Known,
  inside: Int32Array,
): Record<string, unknown> {
  try {
    const given = [take(outside), take(inside)] as Matrix[];
    const [x, newX] = recipe ? preparedBy(recipe, given[0], y, given[1]) : given;
    const model: unknown = Reflect.apply(train, undefined, [x, y, outside, inside]);
    const prediction =
      typeof model === "function"
        ? model(newX)
        : callByKind("predict", PREDICTORS, model, [rowsFor(model, newX)], predictByFit);
    return isRecord(prediction) ? prediction : {};
  } catch (cause) {
    if (!(cause instanceof EigengeneError)) throw cause;
    const { caller, problem } = cause.diagnostic;
    const place = say`on the ${{ trainedOn: outside.length }} samples outside a fold, ${inCode(`${caller}: `)}`;
    throw errorFrom({ ...cause.diagnostic, caller: CALLER, problem: say`${place}${problem}` }, { cause });
  }
}

function unfit(wanted: string, remedy: Words): EigengeneError {
  return new EigengeneError("invalid-argument", CALLER, `the model must predict ${wanted} for each row.`, [remedy]);
}

/** Numbers, or for survival risk scores. */
export function* heldOutValues(trial: Trial, y: Float64Array | FollowUp, splits: Iterable<Split>): Steps<Float64Array> {
  const total = (y instanceof Float64Array ? y : y.time).length;
  const values = new Float64Array(total);
  let done = 0;
  for (const [inside, outside] of splits) {
    const known = y instanceof Float64Array ? pickNumbers(y, outside) : pickFollowUp(y, outside);
    const { fit = [] } = predictWith(trial, outside, known, inside);
    const found = readVector(CALLER, "fit", fit);
    if (found.length !== inside.length || findNonFinite(found) >= 0) {
      throw unfit("a finite number in fit", inCode("if the numbers in y are classes, pass factor(y)"));
    }
    inside.forEach((row, at) => (values[row] = found[at]));
    yield { step: "cross-validation", done: (done += inside.length), total };
  }
  return values;
}

export interface HeldOutClasses {
  codes: Int32Array;
  probabilities: Matrix;
}

/** A class that a model has not seen has no probability. Where a model gives none at all, its class has them all. */
export function* heldOutClasses(
  trial: Trial,
  { levels, codes: truth }: Factor,
  splits: Iterable<Split>,
): Steps<HeldOutClasses> {
  const total = truth.length;
  const codeOf = new Map(levels.map((level, code) => [level, code]));
  const codes = new Int32Array(total);
  const probabilities = withNames(zeros(CALLER, total, levels.length), {
    rowNames: trial.rowNames,
    colNames: levels,
  });
  let done = 0;
  for (const [inside, outside] of splits) {
    const known = Array.from(outside, (row) => levels[truth[row]]);
    // With one class to learn from, there is nothing to fit.
    const { classes, probabilities: given }: Partial<ClassPrediction> = known.every((level) => level === known[0])
      ? { classes: Array.from(inside, () => known[0]) }
      : predictWith(trial, outside, known, inside);
    const columns = given?.colNames?.map((level) => codeOf.get(level) ?? -1);
    inside.forEach((row, at) => {
      const code = isList(classes) ? codeOf.get(classes[at]) : undefined;
      if (code === undefined) {
        throw unfit("one of the known labels in classes", inCode("for a regression, pass numbers as y"));
      }
      codes[row] = code;
      const line = probabilities.data.subarray(row * levels.length, (row + 1) * levels.length);
      if (given && columns) columns.forEach((level, col) => (line[level] = given.data[at * given.cols + col]));
      else line[code] = 1;
    });
    yield { step: "cross-validation", done: (done += inside.length), total };
  }
  return { codes, probabilities };
}
