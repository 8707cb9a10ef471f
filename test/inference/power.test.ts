import { expect, test } from "vitest";
import { powerAnovaTest, powerPropTest, powerTTest } from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { expectClose } from "./support.js";

test.each([
  ["powerTTest", powerTTest, { n: 14, delta: 3e-5, sd: 2e-5, sigLevel: 0.01 }],
  ["powerPropTest", powerPropTest, { n: 90, p1: 0.2, p2: 0.4, sigLevel: 0.03 }],
  ["powerAnovaTest", powerAnovaTest, { groups: 4, n: 6, betweenVar: 2, withinVar: 3, sigLevel: 1e-4 }],
])("%s recovers each quantity from the power that it gives", (_, calculate, design) => {
  const { power } = calculate(design);
  for (const name in design) expectClose(calculate({ ...design, power, [name]: null })[name], design[name], 1e-8);
});

test("strict adds the rejections on the wrong side", () => {
  expectClose(powerTTest({ n: 5, delta: 0.1, strict: true }).power, 0.052252610403738);
  expectClose(powerPropTest({ n: 50, p1: 0.3, p2: 0.3, strict: true }).power, 0.05);
});

test("the sign of delta matters only to a one-sided test", () => {
  expect(powerTTest({ n: 10, delta: -1 })).toEqual(powerTTest({ n: 10, delta: 1 }));
  expect(powerTTest({ n: 10, delta: -1, alternative: "one.sided" }).power).toBeLessThan(1e-4);
});

test("a power that no design has is refused", () => {
  expectRefusal(() => powerTTest({ delta: 0, power: 0.8 }), "invalid-option", /no value of n.*stays below/);
  expectRefusal(() => powerTTest({ n: 10, power: 0.01 }), "invalid-option", /no value of delta.*always above/);
  expectRefusal(() => powerPropTest({ n: 3, p1: 0.9, power: 0.99 }), "invalid-option", /no value of p2/);
  expectRefusal(() => powerTTest({ n: 10, delta: 1, power: 0.8 }), "invalid-option", /all are given/);
});
