// R's values, as far as they hold data. A fault in them is a plain `Error`.
import { makeUnique } from "../counts/names.js";

/** How R marks a missing integer or logical value. */
export const MISSING_INTEGER = -(2 ** 31);

export type RArray = Int32Array | Float64Array;

interface Attributed {
  /** The slots of an S4 object are its attributes. */
  attributes?: ReadonlyMap<string, RValue>;
}

export interface RNumbers extends Attributed {
  type: "logical" | "integer" | "double";
  length: number;
  /** How to get the values or, if they were passed over, where they start in the file. */
  content: (() => RArray) | number;
}

export interface RStrings extends Attributed {
  type: "character";
  length: number;
  content(): (string | null)[];
}

/** A list, a pairlist, or the variables of an environment. The last two have `tags` in place of the attribute `names`. */
export interface RList extends Attributed {
  type: "list";
  items: RValue[];
  tags?: string[];
}

export interface RSymbol extends Attributed {
  type: "symbol";
  name: string;
}

/** An S4 object, `NULL`, code, or anything that was not kept. */
export interface ROther extends Attributed {
  type: "other";
}

export type RValue = RNumbers | RStrings | RList | RSymbol | ROther;

export const NOTHING: ROther = { type: "other" };

export function isNumbers(value: RValue): value is RNumbers {
  return value.type === "logical" || value.type === "integer" || value.type === "double";
}

/** The slot of a slot, and so on. */
export function slot(value: RValue, ...path: string[]): RValue {
  return path.reduce((owner, name) => owner.attributes?.get(name) ?? NOTHING, value);
}

export function keptNumbers(value: RValue): RArray | undefined {
  return isNumbers(value) && typeof value.content === "function" ? value.content() : undefined;
}

/** A missing string is "NA", as R prints it. */
export function stringsOf(value: RValue): string[] | undefined {
  return value.type === "character" ? value.content().map((text) => text ?? "NA") : undefined;
}

export function classesOf(value: RValue): string[] {
  return stringsOf(slot(value, "class")) ?? [];
}

/** The items of a list or of Bioconductor's `SimpleList` or `DataFrame`, by name. One without a name has its number. */
export function itemsOf(value: RValue): Map<string, RValue> {
  const list = value.type === "list" ? value : slot(value, "listData");
  if (list.type !== "list") return new Map();
  const names = makeUnique(list.tags ?? stringsOf(slot(list, "names")) ?? []);
  return new Map(list.items.map((item, at) => [names[at] || String(at + 1), item]));
}

export function withNaN(values: RArray): Float64Array {
  if (values instanceof Float64Array) return values;
  return new Float64Array(values).map((value) => (value === MISSING_INTEGER ? NaN : value));
}
