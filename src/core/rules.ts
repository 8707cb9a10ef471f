// The usual rules, used as `is.integer({ min: 1 }).or(10)`.
import { asList } from "./foreign.js";
import { Rule } from "./options.js";
import type { ProgressListener } from "./progress.js";
import { isList } from "./vector.js";
import { show } from "./wording.js";

/** `min` and `max` are allowed themselves; `above` and `below` are not. */
interface Bounds {
  min?: number;
  max?: number;
  above?: number;
  below?: number;
}

/** A rule from a type guard. */
export function satisfying<T>(expected: string, test: (value: unknown) => value is T): Rule<T> {
  return new Rule(expected, (value) => (test(value) ? { value } : undefined));
}

function bounded(noun: string, isKind: (value: number) => boolean, { min, max, above, below }: Bounds): Rule<number> {
  const limits = Object.entries({ "at least": min, above, "at most": max, below })
    .filter(([, limit]) => limit !== undefined)
    .map(([words, limit]) => `${words} ${limit}`);
  const expected = limits.length > 0 ? `${noun} that is ${limits.join(" and ")}` : noun;
  return satisfying(expected, (value): value is number => {
    if (typeof value !== "number" || !isKind(value)) return false;
    const highEnough = (min === undefined || value >= min) && (above === undefined || value > above);
    const lowEnough = (max === undefined || value <= max) && (below === undefined || value < below);
    return highEnough && lowEnough;
  });
}

/** A finite number. */
export function number(bounds: Bounds = {}): Rule<number> {
  return bounded("a number", Number.isFinite, bounds);
}

export function numberOrInfinity(bounds: Bounds = {}): Rule<number> {
  return bounded("a number (or Infinity)", (value) => !Number.isNaN(value), bounds);
}

export function integer(bounds: Bounds = {}): Rule<number> {
  return bounded("a whole number", Number.isInteger, bounds);
}

export function boolean(): Rule<boolean> {
  return satisfying("true or false", (value) => typeof value === "boolean");
}

export function string(): Rule<string> {
  return satisfying("a string", (value) => typeof value === "string");
}

/** One of the given words, in any letter case. It comes out as it is spelt here. */
export function oneOf<const Word extends string>(...words: Word[]): Rule<Word> {
  return new Rule(`one of ${words.map(show).join(", ")}`, (value) => {
    const word = words.find((known) => typeof value === "string" && known.toLowerCase() === value.toLowerCase());
    return word === undefined ? undefined : { value: word };
  });
}

export function callback<F extends (...parameters: never[]) => unknown>(): Rule<F> {
  return satisfying("a function", (value): value is F => typeof value === "function");
}

export function arrayOf<T>(element: Rule<T>): Rule<T[]> {
  return new Rule(`an array in which each entry is ${element.expected}`, (given) => {
    const value = asList(given);
    if (!isList(value)) return undefined;
    const accepted: T[] = [];
    for (const entry of value as unknown[]) {
      const checked = element.accept(entry);
      if (!checked) return undefined;
      accepted.push(checked.value);
    }
    return { value: accepted };
  });
}

export function either<A, B>(first: Rule<A>, second: Rule<B>): Rule<A | B> {
  const expected = `${first.expected}, or ${second.expected}`;
  return new Rule<A | B>(expected, (value) => first.accept(value) ?? second.accept(value));
}

/** Data given as an option, such as weights. A reader like `readVector` checks it, and can name the entry at fault. */
export function data(): Rule<unknown> {
  return new Rule("given", (value) => (value === undefined ? undefined : { value }));
}

/** The `seed` of every random method: any 32-bit integer, and a fixed one by default so that results repeat. */
export function seed(): Rule<number> {
  return integer({ min: -(2 ** 31), max: 2 ** 32 - 1 }).or(1);
}

export function signal(): Rule<AbortSignal> {
  return satisfying("an AbortSignal", (value) => value instanceof AbortSignal);
}

/** The `onProgress` of all long work. */
export function progress(): Rule<ProgressListener | undefined> {
  return callback<ProgressListener>().optional();
}
