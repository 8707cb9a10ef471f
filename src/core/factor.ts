import { EigengeneError } from "./errors.js";
import { asList, type ForeignColumn } from "./foreign.js";
import { readOptions, type Rules } from "./options.js";
import { option, say } from "./phrase.js";
import * as is from "./rules.js";
import { findLevels, unifySpellings } from "./spelling.js";
import { isList, isMissing } from "./vector.js";
import { show } from "./wording.js";

/** A categorical variable. */
export interface Factor {
  kind: "factor";
  levels: string[];
  /** Each value's index in `levels`, or -1 where it is missing. */
  codes: Int32Array;
}

/** One categorical value. `null`, `undefined` and `NaN` are missing. */
export type Label = string | number | boolean | null | undefined;

/** A factor, or an array of strings, numbers or booleans that is taken as one. */
export type LabelList = Factor | ArrayLike<Label>;

/** What a parameter takes as labels: a factor, an array, or a column of Arquero, Arrow or Flechette. */
export type Labels = LabelList | ForeignColumn<Label>;

export interface FactorOptions {
  /**
   * The levels in the order wanted, each once; the first is a model's baseline. By default numbers are in rising order,
   * and text in English alphabetical order whatever the locale.
   */
  levels?: ArrayLike<Label>;
}

/** It takes longer to make than a small model takes to fit. */
let collator: Intl.Collator | undefined;

const FACTOR_OPTIONS = { levels: is.data().optional() } satisfies Rules<FactorOptions>;

/**
 * Makes values categorical, or gives their levels another order, like R's `factor`. Missing values stay missing, and
 * booleans become `"FALSE"` and `"TRUE"`. Labels that differ only in their spaces, in how an accent is encoded or in
 * characters of no width are one level. A value that is not among `levels` is an error, where R makes it missing.
 *
 * @example
 * factor(["high", "low", "low"], { levels: ["low", "high"] }).codes
 */
export function factor(values: Labels, options?: FactorOptions): Factor {
  const settings = readOptions("factor", options, FACTOR_OPTIONS);
  const found = readFactor("factor", "values", values);
  if (settings.levels === undefined) {
    return isList(values) ? found : { kind: "factor", levels: [...found.levels], codes: found.codes.slice() };
  }

  const wanted = readFactor("factor", "levels", settings.levels);
  if (wanted.levels.length !== wanted.codes.length || wanted.codes.includes(-1)) {
    throw new EigengeneError(
      "invalid-option",
      "factor",
      say`${option("levels")} must name each level once, and none may be missing.`,
    );
  }
  const levels = Array.from(wanted.codes, (code) => wanted.levels[code]);
  const positions = findLevels(found.levels, levels);
  const codes = found.codes.map((code, i) => {
    if (code < 0) return -1;
    if (positions[code] >= 0) return positions[code];
    const problem = say`${option("values")}[${{ index: i }}] is ${show(found.levels[code])}, which is not in ${option("levels")}.`;
    throw new EigengeneError("invalid-argument", "factor", problem, ["add it or make it null"]);
  });
  return { kind: "factor", levels, codes };
}

export function isFactor(value: unknown): value is Factor {
  const candidate = value as Partial<Factor> | null | undefined;
  return candidate?.kind === "factor" && Array.isArray(candidate.levels) && candidate.codes instanceof Int32Array;
}

/** Labels as a factor: numbers in their order, text in English collation order. It may be the caller's own object. */
export function readFactor(caller: string, name: string, given: unknown): Factor {
  const values = asList(given);
  if (isFactor(values)) {
    const { codes, levels } = values;
    let stray = 0;
    while (stray < codes.length && codes[stray] >= -1 && codes[stray] < levels.length) stray++;
    if (stray === codes.length) return withoutTwins(values);
    throw new EigengeneError(
      "invalid-argument",
      caller,
      say`${option(name)}.codes[${stray}] points to none of its levels.`,
    );
  }
  if (!isList(values)) {
    const message = say`${option(name)} must be an array of labels or a factor, but got ${show(values)}.`;
    throw new EigengeneError("invalid-argument", caller, message);
  }

  const codes = new Int32Array(values.length);
  const found = numberLabels(values, codes);
  const distinct = found.filter((label) => !isMissing(label));
  const stray = distinct.find((label) => !["string", "number", "bigint", "boolean"].includes(typeof label));
  if (stray !== undefined) {
    const problem = say`${option(name)}[${{ index: codes.indexOf(found.indexOf(stray)) }}] is ${show(stray)}, which cannot be a label.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["use strings, numbers or booleans"]);
  }
  const isNumeric = distinct.every((label) => typeof label === "number");
  const names = unifySpellings(distinct.map(levelName));
  const levels = isNumeric
    ? distinct.sort((a, b) => a - b).map(levelName)
    : [...new Set(names)].sort((collator ??= new Intl.Collator("en")).compare);
  const positions = findLevels(names, levels);
  let next = 0;
  const renumbered = found.map((label) => (isMissing(label) ? -1 : positions[next++]));
  for (let i = 0; i < codes.length; i++) codes[i] = renumbered[codes[i]];
  return { kind: "factor", levels, codes };
}

/** Writes each label's number, in the order in which they first appear, and gives the labels in that order. */
function numberLabels(labels: ArrayLike<unknown>, codes: Int32Array): unknown[] {
  const numbers = new Map<unknown, number>();
  for (let i = 0; i < codes.length; i++) {
    const label = labels[i];
    let code = numbers.get(label);
    if (code === undefined) numbers.set(label, (code = numbers.size));
    codes[i] = code;
  }
  return [...numbers.keys()];
}

/** A factor that was made elsewhere, such as in a file, may have levels that print alike. */
function withoutTwins(given: Factor): Factor {
  const names = unifySpellings(given.levels);
  if (names === given.levels) return given;
  const levels = [...new Set(names)];
  const positions = findLevels(names, levels);
  return { ...given, levels, codes: given.codes.map((code) => positions[code] ?? -1) };
}

function levelName(label: unknown): string {
  return typeof label === "boolean" ? String(label).toUpperCase() : String(label);
}
