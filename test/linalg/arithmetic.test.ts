import { expect, test } from "vitest";
import { add, angle, dot, matrix, multiply, norm, sparse, subtract } from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";

test("a norm is right from the smallest number to the largest", () => {
  expect(norm([3 * Number.MIN_VALUE, 4 * Number.MIN_VALUE])).toBe(5 * Number.MIN_VALUE);
  expect(norm([Number.MAX_VALUE, 1])).toBe(Number.MAX_VALUE);
  expect(norm([1, -Infinity])).toBe(Infinity);
  expect(norm([])).toBe(0);
  expect(norm(sparse({ a: [0, 3], b: [4, 0] }))).toBe(5);
});

test("missing values propagate", () => {
  expect([norm([1, null]), dot([1, NaN], [1, 0]), add([null], 1)[0]]).toEqual([NaN, NaN, NaN]);
});

test("an angle near 0 or π keeps its digits", () => {
  expect(angle([1, 0], [1, 1e-12]) / 1e-12).toBeCloseTo(1, 14);
  expect(angle([1, 0], [-1, 1e-9])).toBeCloseTo(Math.PI - 1e-9, 14);
});

test("vectors too long for float64 still have an angle", () => {
  expect(angle([1.7e308, 1.7e308], [1, 0])).toBeCloseTo(Math.PI / 4, 14);
});

test("a vector without a direction has no angle", () => {
  expectRefusal(() => angle([1, 2], [0, 0]), "degenerate-data", /b is all zeros/);
  expectRefusal(() => angle([1, Infinity], [1, 1]), "non-finite", /a has Infinity/);
});

test("arithmetic keeps the names of its first argument, and recycles nothing but a number", () => {
  const named = matrix({ a: [1, 2] }, { rowNames: ["x", "y"] });
  expect(subtract(multiply(named, 2), named)).toEqual(named);
  expectRefusal(() => add([1, 2, 3, 4], [1, 2]), "shape-mismatch", /a is 4 × 1 and b is 2 × 1/);
});
