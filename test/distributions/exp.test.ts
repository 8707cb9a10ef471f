import { expect, test } from "vitest";
import { quickExp } from "../../src/distributions/special/exp.js";

test("the exponential from tables is Math.exp to rounding, within their reach and past it", () => {
  let worst = 0;
  for (let x = -46; x < 46; x += 0.000731) worst = Math.max(worst, Math.abs(quickExp(x) / Math.exp(x) - 1));
  expect(worst).toBeLessThanOrEqual(2 * Number.EPSILON);
  expect([0, 1e-300, -800, 800, -Infinity, NaN].map(quickExp)).toEqual([1, 1, 0, Infinity, 0, NaN]);
});
