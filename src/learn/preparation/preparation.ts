// Learns a recipe's steps from some samples, and takes them on any others.
import {
  indicesBelow,
  isRecord,
  type Matrix,
  pickColumns,
  readNewRows,
  readNewRowsWithGaps,
  requireNoInfinity,
  requireWhole,
  type Variables,
} from "../../core/index.js";
import {
  type AmountKind,
  type DilutionMethod,
  fillGaps,
  type Filling,
  learnFilling,
  logarithmsOf,
  marginOf,
  mostVariableColumns,
  referenceSample,
  requireNoNegative,
  undiluted,
} from "../../describe/index.js";
import { withColumnNames } from "../common/rows.js";
import { variablesOf } from "../common/training.js";
import type { Recipe } from "./recipe.js";
import { mostCorrelated } from "./select.js";

/** What the steps of `PreparationOptions` have learnt. `predict` takes them on new rows first. */
export interface Preparation {
  /** The columns as they were given. */
  variables: Variables;
  /** The method, and the sample that others are measured against. */
  normalize?: { method: DilutionMethod; reference: Float64Array };
  /** What the values were taken for, if their logarithms are used. */
  log?: AmountKind;
  /** What fills the gaps. */
  filling?: Filling;
  /** The indices of the columns that the model gets. */
  kept: number[];
}

export interface Prepared {
  /** It has no gap, and its columns have names. */
  x: Matrix;
  preparation: Preparation;
}

function transformed(caller: string, x: Matrix, { normalize, log }: Omit<Preparation, "kept">): Matrix {
  const amounts = normalize ? { ...x, data: undiluted(caller, x, normalize.method, normalize.reference) } : x;
  return log ? { ...x, data: logarithmsOf(amounts, log) } : amounts;
}

function completed(caller: string, x: Matrix, { variables, filling, kept }: Preparation): Matrix {
  const data = filling ? fillGaps(caller, x, filling) : x.data;
  return pickColumns(withColumnNames({ ...x, colNames: variables.names, data }), kept);
}

/** Takes the steps that do not look at the response. A column that has no value in these samples is left out. */
export function learnPreparation(caller: string, given: Matrix, recipe: Omit<Recipe, "notes">): Prepared {
  const { normalize: method, log, mostVariable, impute } = recipe;
  const first = {
    variables: variablesOf(given),
    ...(method && { normalize: { method, reference: referenceSample(given) } }),
    ...(log && { log }),
  };
  const x = transformed(caller, given, first);
  const means = marginOf(caller, x, "column", "mean", true);
  const candidates = mostVariable ? mostVariableColumns(caller, "mostVariable", x, mostVariable) : indicesBelow(x.cols);
  const filling = impute && learnFilling(caller, x, impute, { isLog2: log !== undefined });
  const preparation = {
    ...first,
    // Only a column that is left out has no value to fill in.
    ...(filling && { filling: { ...filling, values: filling.values.map((value) => value || 0) } }),
    kept: [...candidates].filter((col) => !Number.isNaN(means[col])),
  };
  return { x: completed(caller, x, preparation), preparation };
}

/** Takes the last step, which chooses `count` columns by `y`: the responses, or the indicators of the classes. */
export function selectFor(caller: string, { x, preparation }: Prepared, y: Matrix, count?: number): Prepared {
  if (count === undefined || count >= x.cols) return { x, preparation };
  const chosen = mostCorrelated(caller, x, y, count);
  return { x: pickColumns(x, chosen), preparation: { ...preparation, kept: chosen.map((at) => preparation.kept[at]) } };
}

/** `x` has the columns that the steps were learnt from, in their order. */
export function applyPreparation(caller: string, x: Matrix, preparation: Preparation): Matrix {
  return completed(caller, transformed(caller, x, preparation), preparation);
}

/** New rows as a model takes them: after the steps of its preparation, if it has one. */
export function rowsFor(model: unknown, x: unknown): unknown {
  if (!isRecord(model) || !model.preparation || x === undefined) return x;
  const preparation = model.preparation as Preparation;
  requireWhole("predict", isWhole(preparation));
  const { variables, filling, log } = preparation;
  const given = (filling ? readNewRowsWithGaps : readNewRows)(x, variables);
  requireNoInfinity("predict", given);
  if (log) requireNoNegative("predict", given, "give them as the model got its own");
  return applyPreparation("predict", given, preparation);
}

/** A kernel trusts these sizes, and the model may have been stored or edited. */
function isWhole({ variables, normalize, filling, kept }: Preparation): boolean {
  const { neighbors } = filling ?? {};
  const isOfColumns = (values: unknown): boolean => values instanceof Float64Array && values.length === variables.count;
  return (
    isRecord(variables) &&
    Array.isArray(kept) &&
    kept.every((col) => col < variables.count) &&
    (!normalize || isOfColumns(normalize.reference)) &&
    (!filling || isOfColumns(filling.values)) &&
    (!neighbors || (neighbors.k >= 1 && isOfColumns(neighbors.weights) && neighbors.donors?.cols === variables.count))
  );
}
