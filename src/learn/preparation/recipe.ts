// The steps between measurements and a model that learn from the data, and so must be taken afresh in each fold.
import {
  type Diagnostic,
  EigengeneError,
  is,
  leaveOut,
  type Matrix,
  option,
  readFiniteMatrix,
  readMatrixLike,
  requireEntries,
  requireNoInfinity,
  type Rules,
  say,
  type Settings,
} from "../../core/index.js";
import {
  AMOUNT_OPTIONS,
  type AmountKind,
  amountsFor,
  type DilutionMethod,
  type ImputeMethod,
  usualImputing,
  type ValueKind,
} from "../../describe/index.js";

/**
 * Steps that are learnt from the samples, and taken in this order. By default there are none. A column that has no
 * value is left out.
 */
export interface PreparationOptions {
  /**
   * What `x` holds. By default the data decide, and under 20 columns with no negative value pass for amounts.
   * Logarithms are refused by `normalize`, `log` and `"halfMinimum"`.
   */
  values?: ValueKind;
  /**
   * Divides each sample by its size against the median sample, so the values keep their unit. `"pqn"`, by probabilistic
   * quotients, and `"median"` resist a few large changes, which move `"sum"`.
   */
  normalize?: DilutionMethod;
  /**
   * Takes log2 of intensities, whose zeros are then missing, or log2(value + 1) of counts. Ratios then count, and not
   * the largest values.
   */
  log?: boolean;
  /**
   * Keeps this many of the most variable columns, or below 1 that share of them. Fewer are quicker, and may lose a
   * quiet marker.
   */
  mostVariable?: number;
  /**
   * Fills gaps as `impute` does. `true` is `"halfMinimum"` after `log` of intensities, which implies it, and else
   * `"mean"`. With `"knn"` a model holds all the samples.
   */
  impute?: ImputeMethod | true;
  /**
   * Keeps this many columns: those that correlate most with the response, or with the indicators of the classes. Of two
   * classes, that is by t. Fewer leave out more noise, and any variable that tells only together with others. The lasso
   * refuses it.
   */
  select?: number;
}

export const PREPARATION_OPTIONS = {
  ...AMOUNT_OPTIONS,
  mostVariable: is.either(is.integer({ min: 1 }), is.number({ above: 0, below: 1 })).optional(),
  select: is.integer({ min: 1 }).optional(),
} satisfies Rules<PreparationOptions>;

export type PreparationSettings = Settings<typeof PREPARATION_OPTIONS>;

/** The options, with all that hangs on the kind of the values settled. */
export interface Recipe extends Pick<PreparationOptions, "normalize" | "mostVariable" | "select"> {
  log?: AmountKind;
  impute?: ImputeMethod;
  notes: Diagnostic[];
}

export function asksForSteps({ normalize, log, mostVariable, impute, select }: PreparationSettings): boolean {
  return [normalize, log, mostVariable, impute, select].some(Boolean);
}

/** The samples as they were given, and the steps to take, if any. Only a recipe that fills gaps allows them. */
export function readRecipe(caller: string, x: unknown, settings: PreparationSettings): { x: Matrix; recipe?: Recipe } {
  if (!asksForSteps(settings)) return { x: readFiniteMatrix(caller, "x", x) };
  const { normalize, mostVariable, select } = settings;
  const given = readMatrixLike(caller, "x", x);
  requireEntries(caller, "x", given);
  if (select !== undefined && select > given.cols) {
    const problem = say`${option("select")} is ${{ select }}, but there are only ${{ cols: given.cols }} variables.`;
    throw new EigengeneError("invalid-option", caller, problem, [leaveOut("select")]);
  }

  const notes: Diagnostic[] = [];
  const kind = amountsFor(caller, given, settings, notes);
  const log = settings.log ? kind : undefined;
  const usual = settings.impute || log === "intensities" ? usualImputing(log) : undefined;
  const impute = typeof settings.impute === "string" ? settings.impute : usual;
  if (impute) requireNoInfinity(caller, given);
  else readFiniteMatrix(caller, "x", given);
  return { x: given, recipe: { normalize, log, mostVariable, impute, select, notes } };
}
