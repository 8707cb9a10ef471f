import { expect, test } from "vitest";
import { confint, lm, nls, predict, vcov } from "../../src/index.js";
import { applyOperator, FUNCTIONS, leftSlopes, OPERATORS, rightSlopes } from "../../src/models/formula/arithmetic.js";
import { expectRefusal, largestDifference } from "../support/checks.js";
import { column, toy } from "./data.js";

const slopeOf = (f, x) => (f(x + 1e-6) - f(x - 1e-6)) / 2e-6;
const response = { dose: [0, 0.3, 1, 3, 10, 30, 100], effect: [1, 8, 24, 52, 75, 92, 96] };

test("every function and operator has its own derivative", () => {
  for (const { value, slope } of Object.values(FUNCTIONS)) expect(slope(0.4)).toBeCloseTo(slopeOf(value, 0.4), 7);
  for (const operator of OPERATORS) {
    const value = (a, b) => applyOperator(operator, [a], [b])[0];
    const slopes = [leftSlopes, rightSlopes].map((slopesOf) => slopesOf(operator, [0.4], [1.7], [value(0.4, 1.7)])[0]);
    const expected = [slopeOf((a) => value(a, 1.7), 0.4), slopeOf((b) => value(0.4, b), 1.7)];
    expect(largestDifference(slopes, expected)).toBeLessThan(1e-7);
  }
});

test("the remedy for an unknown name starts a line under the caret", () => {
  expectRefusal(() => nls("y ~ p + q * x", toy, { start: { p: 0 } }), "invalid-argument", /\^\nGive it a value/);
});

test("a weighted straight line is lm's in every respect", () => {
  const curve = nls("y ~ p + q * x", toy, { start: { p: 0, q: 0 }, weights: toy.z });
  const line = lm("y ~ x", toy, { weights: toy.z });
  const numbersOf = (fit) => [
    ...column(fit.coefficients, "estimate"),
    ...column(confint(fit), "lower"),
    ...vcov(fit).data,
    ...predict(fit, { x: [0, 20] }, { interval: "prediction" }).upper,
    fit.aic,
  ];
  expect(largestDifference(numbersOf(curve), numbersOf(line))).toBeLessThan(1e-7);
});

test("a dose of 0 is fitted, in either form of the curve", () => {
  const start = { top: 100, ec50: 1, hill: 1 };
  const ratio = nls("effect ~ top / (1 + (ec50 / dose)^hill)", response, { start });
  const logistic = nls("effect ~ top / (1 + exp(hill * (log(ec50) - log(dose))))", response, { start });
  expect([ratio.converged, ratio.n, logistic.n]).toEqual([true, 7, 7]);
  expect(largestDifference(ratio.fitted, logistic.fitted)).toBeLessThan(1e-6);
});

test("exact data converge, from a start that is far off", () => {
  const data = { x: toy.x, y: toy.x.map((x) => 200 * (1 - Math.exp(-0.5 * x))) };
  const fit = nls("y ~ top * (1 - exp(-k * x))", data, { start: { top: 1, k: 1 } });
  expect(fit.converged).toBe(true);
  expect(largestDifference(column(fit.coefficients, "estimate"), [200, 0.5])).toBeLessThan(1e-9);
});

test("a profile interval keeps its meaning under a change of parameter", () => {
  const [, plain] = confint(nls("effect ~ top * dose / (k + dose)", response, { start: { top: 90, k: 1 } }));
  const [, logged] = confint(nls("effect ~ top * dose / (exp(k) + dose)", response, { start: { top: 90, k: 1 } }));
  expect(largestDifference([logged.lower, logged.upper].map(Math.exp), [plain.lower, plain.upper])).toBeLessThan(1e-7);
});

test("a search that is cut short says so", () => {
  const fit = nls("y ~ p * x^q", toy, { start: { p: 50, q: 3 }, maxIter: 2 });
  expect(fit).toMatchObject({ converged: false, iterations: 2, warnings: [expect.stringMatching(/2 steps/)] });
  expectRefusal(() => confint(fit), "no-convergence", /not converged/);
});

test("a curve that cannot be fitted is refused with the cause", () => {
  const fit = (formula, start) => () => nls(formula, toy, { start });
  expectRefusal(fit("y ~ p * q * x", { p: 1, q: 1 }), "degenerate-data", /singular.*"q"/);
  expectRefusal(fit("y ~ log(p * x)", { p: -1 }), "non-finite", /row 0/);
  expectRefusal(fit("y ~ p * x^q", { p: 1 }), "invalid-argument", /"q" is neither/);
  expectRefusal(fit("y ~ p * x", { p: 1, q: 1 }), "invalid-option", /"q", which the formula does not use/);
  expectRefusal(fit("y ~ p * a", { p: 1 }), "invalid-argument", /a is a factor/);
  expectRefusal(fit("y ~ p * x", { p: NaN }), "invalid-option", /start must be/);
});
