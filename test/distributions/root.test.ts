import { expect, test } from "vitest";
import { findPositiveRoot, findRoot, findRootFrom } from "../../src/distributions/index.js";

test("a smooth root is found to rounding in a few steps, from either end", () => {
  let calls = 0;
  const f = (x) => {
    calls++;
    return x * x - 2;
  };
  expect(findRoot(f, 0, 2)).toBeCloseTo(Math.SQRT2, 15);
  expect(calls).toBeLessThan(13);
  expect(findRoot(f, 2, 0)).toBeCloseTo(Math.SQRT2, 15);
});

test("jumps and infinite values do not stop the search", () => {
  expect(findRoot((x) => (x < 0.3 ? -Infinity : 1), 0, 1)).toBeCloseTo(0.3, 14);
  expect(findRoot(Math.cbrt, -1, 2)).toBeCloseTo(0, 300);
});

test("no change of sign, or a NaN, gives NaN", () => {
  expect([
    findRoot(Math.exp, 0, 1),
    findRoot(Math.log, -1, 2),
    findRootFrom(() => NaN, 0),
    findPositiveRoot(() => NaN, 1),
  ]).toEqual([NaN, NaN, NaN, NaN]);
});

test.each([1e-300, 0.7, 1, 1e300])("a search from 1 reaches a root at %d", (root) => {
  expect(findPositiveRoot((x) => Math.log(x / root), 1) / root).toBeCloseTo(1, 14);
  expect(findRootFrom((x) => x + root, 1) / root).toBeCloseTo(-1, 14);
});

test("a search that never meets a root ends where it was heading", () => {
  expect([findPositiveRoot(() => 1, 1), findPositiveRoot(() => -1, 1), findRootFrom(() => 1, 0)]).toEqual([
    0,
    Infinity,
    -Infinity,
  ]);
});
