import { expect, test } from "vitest";
import { is, readArgument, readOptions } from "../../src/core/index.js";
import { expectRefusal } from "../support/checks.js";

const RULES = {
  confLevel: is.number({ above: 0, below: 1 }).or(0.95),
  method: is.oneOf("ward.D2", "BH").or("BH"),
  rank: is.integer({ min: 1 }).optional(),
};
const read = (options) => readOptions("demo", options, RULES);

test("options that are left out get their defaults", () => {
  expect(read(undefined)).toEqual({ confLevel: 0.95, method: "BH", rank: undefined });
  expect(read({ confLevel: undefined, rank: 2 })).toEqual({ confLevel: 0.95, method: "BH", rank: 2 });
});

test("a word is taken in any letter case", () => {
  expect(read({ method: "WARD.d2" }).method).toBe("ward.D2");
});

test.each([
  ["conf.level", "confLevel"],
  ["rnak", "rank"],
  ["Method", "method"],
])("the unknown option %s suggests %s", (typed, meant) => {
  expectRefusal(() => read({ [typed]: 1 }), "invalid-option", `Did you mean "${meant}"?`);
});

test.each([
  [{ confLevel: 95 }, "demo: confLevel must be a number that is above 0 and below 1, but got 95."],
  [{ confLevel: NaN }, "but got NaN"],
  [{ rank: "2" }, 'rank must be a whole number that is at least 1, but got "2"'],
  [{ rank: 1.5 }, "but got 1.5"],
  [{ method: "taxi" }, 'one of "ward.D2", "BH", but got "taxi"'],
  [3, "the options must be an object, but got 3"],
  [[1, 2], "but got an array of length 2"],
])("%j is refused with what arrived and what is allowed", (options, message) => {
  expectRefusal(() => read(options), "invalid-option", message);
});

test("a positional argument goes by the same rules", () => {
  expectRefusal(() => readArgument("demo", "k", 0, is.integer({ min: 1 })), "invalid-argument", /^demo: k must be/);
});
