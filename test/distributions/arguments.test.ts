import { expect, test } from "vitest";
import {
  createRng,
  dgamma,
  dmultinom,
  dnorm,
  dpois,
  pnorm,
  pt,
  ptukey,
  qnorm,
  rbinom,
  rmultinom,
  rnorm,
  runif,
  sample,
} from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";

test.each([
  [() => pnorm("1"), "invalid-argument", /pnorm: q must be a number or an array of numbers, but got "1"/],
  [() => pnorm([[1]]), "invalid-argument", /q\[0\]/],
  [() => pnorm(1, 0), "invalid-option", /must be an object/],
  [() => pnorm(1, { mean: NaN }), "invalid-option", /mean/],
  [() => qnorm([0.5, 95]), "invalid-argument", /p\[1\] must be a probability from 0 to 1, but is 95/],
  [() => qnorm(0.5, { log: true }), "invalid-argument", /logarithm/],
  [() => dgamma(1, { shape: 1, rate: 2, scale: 2 }), "invalid-option", /only one/],
  [() => pt(1, { df: 1e-9, ncp: 1 }), "limit-exceeded", /df must be at least/],
  [() => ptukey(3, { nmeans: 1, df: 5 }), "invalid-option", /nmeans/],
  [() => rnorm(2.5), "invalid-argument", /n must be a whole number/],
  [() => rnorm(1e12), "invalid-argument", /at most/],
  [() => rnorm(2, { rng: 42 }), "invalid-option", /createRng/],
  [() => rbinom(1, { size: 900, prob: 0.3, rng: { uniform: () => 0.999999 } }), "no-convergence", /not random/],
  [() => dmultinom([1, 2], { prob: [1] }), "shape-mismatch", /lengths/],
  [() => dmultinom([1, 2.5], { prob: [1, 1] }), "invalid-argument", /x\[1\]/],
  [() => dmultinom([1, 2], { size: 4, prob: [1, 1] }), "invalid-option", /sums to 3/],
  [() => rmultinom(1, { size: 4, prob: [0, 0] }), "invalid-option", /above 0/],
  [() => sample(5), "invalid-argument", /must be an array/],
  [() => sample([], { size: 1, replace: true }), "invalid-option", /0 values/],
  [() => sample([1, 2], { prob: [1, 0] }), "invalid-option", /1 value that/],
  [() => sample([1, 2], { prob: [1, -1] }), "invalid-option", /prob\[1\]/],
])("bad input is refused: %s", (call, code, message) => {
  expectRefusal(call, code, message);
});

test("a missing value gives NaN, and nothing gives nothing", () => {
  expect([pnorm(null), qnorm(NaN), dmultinom([1, null], { prob: [1, 1] })]).toEqual([NaN, NaN, NaN]);
  expect([rnorm(0).length, sample([]).length]).toEqual([0, 0]);
});

test("a count that rounding has blurred is still a count", () => {
  expect(dpois(0.1 * 3 * 10, { lambda: 2 })).toBe(dpois(3, { lambda: 2 }));
});

test("a distribution without spread is a point, and leaves the stream where it was, as in R", () => {
  expect(dnorm([1, 2], { mean: 1, sd: 0 })).toEqual(Float64Array.of(Infinity, 0));
  expect(qnorm([0, 0.3, 1], { mean: 1, sd: 0 })).toEqual(Float64Array.of(-Infinity, 1, Infinity));
  const rng = createRng(1);
  expect([...rnorm(2, { sd: 0, rng }), ...runif(1, { min: 2, max: 2, rng })]).toEqual([0, 0, 2]);
  expect(rng.uniform()).toBe(createRng(1).uniform());
});

test("sample follows its weights, with and without replacement", () => {
  const rng = createRng(2);
  const prob = [0, 1, 3, 0];
  const replaced = sample([0, 1, 2, 3], { size: 3000, replace: true, prob, rng });
  const firsts = replaced.map(() => sample([0, 1, 2, 3], { size: 2, prob, rng })[0]);
  for (const draws of [replaced, firsts]) {
    expect(new Set(draws)).toEqual(new Set([1, 2]));
    expect(Math.abs(draws.filter((value) => value === 2).length - 2250)).toBeLessThan(100);
  }
});

test("sample gives R's numbers from more than ten million values", () => {
  const x = new Uint8Array(1e7 + 1);
  [3294978, 4604587, 7530485].forEach((index, i) => (x[index] = i + 1));
  expect(sample(x, { size: 3, rng: createRng(4) })).toEqual([1, 2, 3]);
});
