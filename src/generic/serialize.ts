// Results as JSON. What JSON lacks is written as an object with one tagged field: { "$number": "NaN" },
// { "$undefined": null } or { "$Int32Array": [1, 2] }. A name of the user's that starts with "$" gets another.
import {
  countOf,
  EigengeneError,
  is,
  isRecord,
  readArgument,
  refuseOptions,
  say,
  show,
  TYPED_ARRAYS,
} from "../core/index.js";
import type { AnyResult } from "./kinds.js";

/** It rises when a saved result would no longer do as it stands. Every earlier version must still be read. */
const VERSION = 1;

/** A number takes up to 25 characters, and V8's longest string has 2²⁹. */
const MOST_VALUES = 20_000_000;

/** The most nested formula stays within this, and a cycle ends here. */
const DEEPEST = 1000;

const SPECIAL_NUMBERS: unknown[] = ["NaN", "Infinity", "-Infinity", "-0"];

/**
 * A result as JSON text, from which `revive` makes it again to the last bit, with its typed arrays, `NaN` and
 * infinities. Any other plain data will do too, such as a matrix or several results by name. A function, a `Map` or the
 * like is an error, as are over 20 million values.
 *
 * **The text of a fit holds the rows that it was fitted to.** Share it only where you would share those.
 *
 * @example
 * serialize(lm("y ~ x", { x: [1, 2, 3, 4], y: [2.1, 3.9, 6.2, 7.8] })).length
 */
export function serialize(result: object, ...extra: []): string {
  refuseOptions("serialize", extra);
  let values = 0;
  const count = (more: number, depth: number): void => {
    values += more;
    if (values <= MOST_VALUES && depth <= DEEPEST) return;
    const limits = `${countOf(MOST_VALUES, "value")} or ${countOf(DEEPEST, "level")} of nesting`;
    throw new EigengeneError("limit-exceeded", "serialize", `the result has over ${limits}.`, ["save it in parts"]);
  };

  function encode(value: unknown, field: string, depth: number): unknown {
    count(1, depth);
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (value === undefined) return { $undefined: null };
    if (typeof value === "number") return isOrdinary(value) ? value : { $number: spellSpecial(value) };
    if (Array.isArray(value)) return Array.from(value, (entry) => encode(entry, field, depth + 1));
    // Unlike instanceof, the tag also knows what comes from another frame or context.
    const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (Object.hasOwn(TYPED_ARRAYS, type)) {
      const numbers = value as Float64Array;
      count(numbers.length, depth);
      return { [`$${type}`]: Array.from(numbers, (number) => (isOrdinary(number) ? number : spellSpecial(number))) };
    }
    if (type !== "Object") {
      const problem = say`${{ field }} is a ${type}, which is not plain data and cannot be saved.`;
      throw new EigengeneError("invalid-argument", "serialize", problem, ["pass a result as it was returned"]);
    }
    return Object.fromEntries(
      Object.entries(value).map(([name, part]) => [name.replace(/^\$/, "$$$$"), encode(part, name, depth + 1)]),
    );
  }

  readArgument("serialize", "result", result, is.satisfying("a result, or other plain data", isObject));
  return JSON.stringify({ eigengene: VERSION, result: encode(result, "result", 0) });
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !(value instanceof Promise);
}

function isOrdinary(value: number): boolean {
  return Number.isFinite(value) && !Object.is(value, -0);
}

function spellSpecial(value: number): string {
  return value === 0 ? "-0" : String(value);
}

/**
 * The result that `serialize` made this text of, in this release or an earlier one. Nothing in the text is run as code,
 * and any other text is an error. In TypeScript, say what to expect, as in `revive<LmFit>(text)`, or test the `kind`.
 *
 * @example
 * predict(revive(serialize(lm("y ~ x", { x: [1, 2, 3, 4], y: [2.1, 3.9, 6.2, 7.8] }))), { x: [5] })
 */
export function revive<Result = AnyResult>(text: string, ...extra: []): Result {
  refuseOptions("revive", extra);
  const saved = parse(readArgument("revive", "text", text, is.string()));
  if (!isRecord(saved) || typeof saved.eigengene !== "number" || !isObject(saved.result)) {
    throw notSaved("it has no version or no result");
  }
  if (saved.eigengene !== VERSION) {
    const problem = say`the text is of version ${{ version: saved.eigengene }}, and this release reads version ${VERSION}.`;
    throw new EigengeneError("invalid-argument", "revive", problem, ["upgrade eigengene"]);
  }
  return decode(saved.result, 0) as Result;
}

function parse(text: string): unknown {
  try {
    // An editor may have put a byte order mark first, which counts as a space here.
    return JSON.parse(text.trimStart());
  } catch (cause) {
    throw cause instanceof SyntaxError ? notSaved("it is not JSON, or is cut short", { cause }) : cause;
  }
}

function decode(value: unknown, depth: number): unknown {
  if (depth > DEEPEST) throw notSaved(`it has over ${countOf(DEEPEST, "level")} of nesting`);
  if (Array.isArray(value)) return value.map((entry) => decode(entry, depth + 1));
  if (!isRecord(value)) return value;
  const fields = Object.entries(value);
  const tagged = fields.find(([name]) => /^\$(?!\$)/.test(name));
  if (tagged) return decodeTagged(tagged[0].slice(1), tagged[1]);
  return Object.fromEntries(fields.map(([name, part]) => [name.replace(/^\$/, ""), decode(part, depth + 1)]));
}

function decodeTagged(type: string, content: unknown): unknown {
  if (type === "undefined") return undefined;
  if (type === "number") return decodeNumber(content);
  if (!Object.hasOwn(TYPED_ARRAYS, type) || !Array.isArray(content)) throw notSaved(`it has a bad ${show(`$${type}`)}`);
  const numbers = content.map(decodeNumber);
  const array = new TYPED_ARRAYS[type as keyof typeof TYPED_ARRAYS](numbers);
  const stray = numbers.find((number, at) => !Object.is(number, array[at]));
  if (stray === undefined) return array;
  throw notSaved(`it has ${stray} in a list of type ${type}`);
}

function decodeNumber(value: unknown): number {
  if (typeof value === "number" || SPECIAL_NUMBERS.includes(value)) return Number(value);
  throw notSaved(`it has ${show(value)} in place of a number`);
}

function notSaved(reason: string, options?: ErrorOptions): EigengeneError {
  const problem = `the text is not a saved result: ${reason}.`;
  return new EigengeneError(
    "invalid-argument",
    "revive",
    problem,
    ["pass all that serialize gave, unchanged"],
    options,
  );
}
