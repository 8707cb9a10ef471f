import { expect, test } from "vitest";
import { runSteps } from "../../src/core/index.js";
import { minimize } from "../../src/linalg/index.js";
import { largestDifference } from "../support/checks.js";

function rosenbrock(x, gradient) {
  let value = 0;
  gradient.fill(0);
  for (let i = 1; i < x.length; i++) {
    const gap = x[i] - x[i - 1] ** 2;
    value += 100 * gap ** 2 + (1 - x[i - 1]) ** 2;
    gradient[i] += 200 * gap;
    gradient[i - 1] -= 400 * gap * x[i - 1] + 2 * (1 - x[i - 1]);
  }
  return value;
}

function run(objective, start, settings = {}) {
  const defaults = { step: "test", tolerance: 1e-16, maxIterations: 1000 };
  return runSteps(minimize(objective, Float64Array.from(start), { ...defaults, ...settings }));
}

test.each([2, 30])("it follows a curved valley in %d variables to its end", (size) => {
  const { point, converged } = run(rosenbrock, Array(size).fill(-1.2));
  expect(converged).toBe(true);
  expect(largestDifference(point, Array(size).fill(1))).toBeLessThan(1e-6);
});

test("at a minimum within bounds, each slope is zero or points out of them", () => {
  for (let size = 2; size < 12; size++) {
    const lower = Array.from({ length: size }, (_, i) => (i % 3 === 1 ? 0.6 : -2));
    const upper = Array.from({ length: size }, (_, i) => (i % 4 === 0 ? 0.5 : 3));
    const { point, gradient, converged } = run(rosenbrock, Array(size).fill(size - 6), {
      lower,
      upper,
      tolerance: 1e-13,
    });
    expect(converged).toBe(true);
    const stepped = point.map((x, i) => Math.min(Math.max(x - gradient[i], lower[i]), upper[i]));
    expect(largestDifference(stepped, point)).toBeLessThan(1e-4);
  }
});

test("it backs away from where the function is undefined", () => {
  const barrier = ([x], gradient) => {
    gradient[0] = 1000 - 1 / x;
    return x > 0 ? 1000 * x - Math.log(x) : Infinity;
  };
  expect(run(barrier, [0.5]).point[0]).toBeCloseTo(0.001, 9);
  expect(run(barrier, [-1])).toMatchObject({ converged: false, iterations: 0 });
});

test("it stops at its cap, and at once where it starts at the minimum", () => {
  expect(run(rosenbrock, [-1.2, 1], { maxIterations: 3 })).toMatchObject({ converged: false, iterations: 3 });
  expect(run(rosenbrock, [1, 1])).toMatchObject({ converged: true, iterations: 0 });
});
