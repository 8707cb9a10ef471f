import { EigengeneError } from "./errors.js";
import { asList, type ForeignColumn } from "./foreign.js";
import { option, say, type Words } from "./phrase.js";
import { show } from "./wording.js";

type Numeric = number | boolean | null | undefined;

/**
 * A column that `readTable` found to be text. Which columns those are is known only once the file is read, so their type
 * is let through, and the values are refused then. They have room for `null`, which tells them from a `string[]`.
 */
interface TextOfFile extends ArrayLike<string | null> {
  push: (missing: null) => number;
}

/** An array or typed array of numbers. `NaN`, `null` and `undefined` are missing values, and booleans are 1 and 0. */
export type NumberList = ArrayLike<Numeric>;

/** What a parameter takes as numbers: an array, a typed array, or a column of a table. */
export type Numbers = NumberList | TextOfFile | ForeignColumn<Numeric>;

/** Whether `value` is an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

/** A vector as float64, with `NaN` for missing values. It may be the caller's own array: do not write to it. */
export function readVector(caller: string, name: string, given: unknown): Float64Array {
  const values = asList(given);
  if (values instanceof Float64Array) return values;
  if (!isList(values)) {
    const message = say`${option(name)} must be an array of numbers, but got ${show(values)}.`;
    throw new EigengeneError("invalid-argument", caller, message);
  }
  const vector = new Float64Array(values.length);
  const stray = copyNumbers(values, vector, 0, 1);
  if (stray >= 0) throw notNumeric(caller, say`${option(name)}[${{ index: stray }}]`, values[stray]);
  return vector;
}

/** Copies numbers, booleans and missing values to every `stride`-th place. Returns the index of anything else, or -1. */
export function copyNumbers(source: ArrayLike<unknown>, target: Float64Array, start: number, stride: number): number {
  for (let i = 0; i < source.length; i++) {
    const value = source[i];
    if (typeof value === "number") target[start + i * stride] = value;
    else if (typeof value === "boolean" || isMissing(value)) target[start + i * stride] = Number(value ?? NaN);
    else return i;
  }
  return -1;
}

export function notNumeric(caller: string, place: Words, value: unknown): EigengeneError {
  const problem = say`${place} is ${show(value)}, which is not numeric.`;
  return new EigengeneError("invalid-argument", caller, problem, ["convert it or leave it out"]);
}

/** The index of the first missing or infinite value, or -1. */
export function findNonFinite(values: ArrayLike<number>): number {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) return i;
  }
  return -1;
}

/** Refuses two arguments that should pair up but differ in length. */
export function requireSameLength(caller: string, lists: Record<string, { length: number }>): void {
  const entries = Object.entries(lists);
  if (entries.every(([, list]) => list.length === entries[0][1].length)) return;
  const lengths = entries.flatMap(
    ([name, { length }], at) => say`${at > 0 ? " and " : ""}${option(name)} has ${length}`,
  );
  throw new EigengeneError("shape-mismatch", caller, say`the lengths must be the same, but ${lengths}.`);
}
