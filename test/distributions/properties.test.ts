import { describe, expect, test } from "vitest";
import { createRng, rmultinom, runif } from "../../src/index.js";
import { CONTINUOUS, DISCRETE, functionsOf, relativeError } from "./members.js";

const PROBABILITIES = runif(12, { rng: createRng(1) }).sort();

describe.each([...CONTINUOUS, ...DISCRETE])("%s %o", (name, parameters) => {
  const { p, q, r } = functionsOf(name, parameters);

  test("the tails sum to 1, agree with their logarithms and rise from 0 to 1", () => {
    const at = [-Infinity, -1e300, ...q([1e-30, ...PROBABILITIES, 1 - 1e-9]), 1e300, Infinity];
    const [lower, upper, logLower] = [p(at), p(at, { lowerTail: false }), p(at, { log: true })];
    expect([lower[0], lower.at(-1)]).toEqual([0, 1]);
    expect(lower).toEqual(lower.toSorted());
    for (const i of at.keys()) {
      expect(lower[i] + upper[i]).toBeCloseTo(1, 14);
      expect(Math.exp(logLower[i])).toBeCloseTo(lower[i], 14);
    }
  });

  test("the sampler fits the distribution", () => {
    const count = 4000;
    const draws = r(count, { rng: createRng(2) });
    for (const cut of q([0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99])) {
      const expected = p(cut);
      const share = draws.filter((value) => value <= cut).length / count;
      expect(Math.abs(share - expected)).toBeLessThanOrEqual(4 * Math.sqrt((expected * (1 - expected)) / count));
    }
  });
});

describe.each(CONTINUOUS)("%s %o", (name, parameters) => {
  const { d, p, q } = functionsOf(name, parameters);

  test("p of q is the identity in either tail, down to 1e-300", () => {
    // Next to an upper end of 1 or 5 there are too few numbers to tell tiny tails apart.
    for (const lowerTail of name === "beta" || name === "unif" ? [true] : [true, false]) {
      for (const wanted of [1e-300, 1e-40, 1e-5, ...PROBABILITIES]) {
        expect(relativeError(p(q(wanted, { lowerTail }), { lowerTail }), wanted)).toBeLessThan(1e-9);
        const options = { lowerTail, log: true };
        expect(relativeError(p(q(Math.log(wanted), options), options), Math.log(wanted))).toBeLessThan(1e-9);
      }
    }
  });

  test("the density is the slope of the distribution function", () => {
    for (const centre of PROBABILITIES) {
      const [left, middle, right] = q([centre - 1e-5, centre, centre + 1e-5]);
      expect(relativeError(d(middle) * (right - left), 2e-5)).toBeLessThan(1e-5);
    }
  });
});

describe.each(DISCRETE)("%s %o", (name, parameters) => {
  const { d, p, q } = functionsOf(name, parameters);
  const counts = q(PROBABILITIES);

  test("q of p is the identity in every form", () => {
    for (const lowerTail of [true, false]) {
      for (const log of [true, false]) expect(q(p(counts, { lowerTail, log }), { lowerTail, log })).toEqual(counts);
    }
  });

  test("the density is the height of each step", () => {
    for (const count of counts) expect(p(count) - p(count - 1)).toBeCloseTo(d(count), 9);
  });
});

test.each([
  ["binom", { size: 1e30, prob: 0.25 }, 2.5e29],
  ["binom", { size: 1e300, prob: 0.3 }, 3e299],
  ["pois", { lambda: 1e25 }, 1e25],
  ["nbinom", { size: 1e20, mu: 1e20 }, 1e20],
  ["hyper", { m: 1e12, n: 1e12, k: 1e12 }, 5e11],
  ["gamma", { shape: 1e300 }, 1e300],
  ["chisq", { df: 1, ncp: 1e12 }, 1e12],
])("r%s %o needs few uniform values however large the parameters", (name, parameters, mean) => {
  const stream = createRng(3);
  let used = 0;
  const uniform = () => {
    used++;
    return stream.uniform();
  };
  const draws = functionsOf(name, parameters).r(100, { rng: { uniform } });
  expect(used).toBeLessThan(100 * 30);
  for (const value of draws) expect(relativeError(value, mean)).toBeLessThan(1e-4);
});

test("tiny shapes, whose gamma values underflow, draw no NaN", () => {
  const rng = createRng(4);
  const ends = functionsOf("beta", { shape1: 1e-9, shape2: 3e-9 }).r(2000, { rng });
  expect(ends.reduce((a, b) => a + b) / 2000).toBeCloseTo(0.25, 1);
  expect(functionsOf("f", { df1: 1e-5, df2: 1e-5 }).r(200, { rng }).some(Number.isNaN)).toBe(false);
});

test("each multinomial draw sums to size and leaves out what has no chance", () => {
  const { data } = rmultinom(50, { size: 1e9, prob: [1e308, 0, 1e308, 0], rng: createRng(5) });
  for (let at = 0; at < data.length; at += 4) {
    expect([data[at] + data[at + 2], data[at + 1], data[at + 3]]).toEqual([1e9, 0, 0]);
  }
});
