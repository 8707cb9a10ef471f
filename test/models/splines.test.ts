import { expect, test } from "vitest";
import { emmeans, lm, modelMatrix, predict, toRows } from "../../src/index.js";
import { expectRefusal, largestDifference } from "../support/checks.js";

const x = [0, 1, 2, 4, 5, 7, 8, 10, 13, 16];
const y = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3];

test("natural splines span what the truncated cubics of their knots do, also beyond the outer ones", () => {
  const knots = [0, 3, 9, 16];
  const cubic = (knot) => `(I((x > ${knot}) * (x - ${knot})^3) - I((x > 16) * (x - 16)^3)) / ${16 - knot}`;
  const terms = knots.slice(0, 2).map((knot) => `I(${cubic(knot)} - ${cubic(9)})`);
  const later = { x: [-5, 0.5, 11, 30] };
  const [own, plain] = ["ns(x, knots = c(9, 3))", `x + ${terms.join(" + ")}`].map(
    (right) => predict(lm(`y ~ ${right}`, { x, y }), later).fit,
  );
  expect(largestDifference(own, plain)).toBeLessThan(1e-10);
});

test("their columns are R's", () => {
  const design = modelMatrix("~ ns(x, 3)", { x });
  expect(design.colNames).toEqual(["(Intercept)", "ns(x, 3)1", "ns(x, 3)2", "ns(x, 3)3"]);
  expect(
    largestDifference(toRows(design)[4], [1, 7.5065792715656e-5, 0.59453889801821, -0.35568167214426]),
  ).toBeLessThan(1e-12);
});

test("knots that ties would merge are placed among the distinct values", () => {
  const fit = lm("y ~ ns(x, 3)", { x: [0, 0, 0, 0, 0, 0, 1, 2, 4, 8], y });
  expect([fit.dfResidual, fit.warnings]).toEqual([6, []]);
});

test("marginal means take a spline at the mean of its variable", () => {
  const fit = lm("y ~ ns(x, 2) + g", { x, y, g: [..."ababababab"] });
  expect(emmeans(fit, "g").means[0].estimate).toBeCloseTo(predict(fit, { x: [6.6], g: ["a"] }).fit[0], 12);
});

test.each([
  ["ns(x, 10)", "degenerate-data", /below the 10 distinct/],
  ["ns(x, 2.5)", "invalid-argument", /whole number/],
  ["ns(x, knots = 20)", "invalid-argument", /between two outer ones: 0, 16/],
  ["ns(x, knots = y)", "invalid-argument", /numbers, as in c\(10, 20\)/],
])("%s is refused", (term, code, message) => {
  expectRefusal(() => lm(`y ~ ${term}`, { x, y }), code, message);
});
