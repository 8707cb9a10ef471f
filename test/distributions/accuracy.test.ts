import jStat from "jstat";
import { expect, test } from "vitest";
import { logChoose, logGamma } from "../../src/distributions/index.js";
import * as library from "../../src/index.js";
import { functionsOf, relativeError } from "./members.js";

const { createRng, dbeta, dchisq, df, dt, pbinom, pchisq, pgamma, pt, ptukey, qbinom, qtukey, runif } = library;

function expectNear(actual, expected, tolerance = 1e-12) {
  expect(relativeError(actual, expected), `${actual} against ${expected}`).toBeLessThan(tolerance);
}

test.each([
  ["pt", -1.7320508075688772, { df: 1000000000000000.0 }, -3.178879971546021],
  ["pt", 1e300, { df: 0.001 }, -0.28709111812869137],
  ["pchisq", 1e-5, { df: 1e-200, lowerTail: false }, -458.75667566967945],
  ["pchisq", 8100, { df: 10000.0 }, -107.12641090006738],
  ["pchisq", 7900, { df: 10000.0 }, -132.23211957864],
  ["pchisq", 100020000, { df: 100000000.0, lowerTail: false }, -2.542664744902254],
  ["pf", 1e-300, { df1: 3, df2: 1e20 }, -1035.8397770556312],
  ["pf", 3e102, { df1: 2e-88, df2: 7e245, lowerTail: false }, -300000000000235.94],
  ["pbeta", 1e-190, { shape1: 1e-184, shape2: 1e168, lowerTail: false }, -419.7620422455385],
  ["pbeta", 0.99991, { shape1: 8522908, shape2: 7.25 }, -732.624207375357],
  ["pbeta", 0.25, { shape1: 2000, shape2: 5000 }, -25.940156952290113],
  ["pnbinom", 0, { size: 1e300, mu: 2, lowerTail: false }, -0.14541345786885906],
  ["pnbinom", 2776138, { size: 31.75, mu: 117444, lowerTail: false }, -624.0135427938316],
  ["phyper", 29, { m: 90, n: 11234, k: 826, lowerTail: false }, -28.409759320907963],
  ["pt", -5, { df: 10, ncp: 8 }, -54.64288679085392],
  ["pt", 40, { df: 3, ncp: 100 }, -8.070678306702261],
  ["pchisq", 900, { df: 3, ncp: 5, lowerTail: false }, -387.06425487707753],
])("%s(%d, %o) has the logarithm that mpmath gives", (name, x, options, expected) => {
  expectNear(library[name](x, { ...options, log: true }), expected, 1e-11);
});

test("a small upper tail is not rounded to 0, and its logarithm outlasts underflow", () => {
  expectNear(pchisq(200, { df: 4, lowerTail: false }), 101 * Math.exp(-100));
  expectNear(pchisq(5000, { df: 4, lowerTail: false, log: true }), Math.log(2501) - 2500);
});

test("the t density tends to the normal as df grows", () => {
  for (const df of [400, 1e6, 1e300, Infinity]) expectNear(dt(0, { df }), 0.3989422804014327, 0.26 / df + 1e-13);
});

test("the F density tends to the chi-squared as df2 grows", () => {
  for (const df2 of [5000, 1e300, Infinity]) expectNear(df(3, { df1: 1, df2 }), dchisq(3, { df: 1 }), 1 / df2 + 1e-12);
});

test("a density has its limit at the edge of its range", () => {
  expect(dbeta(0, { shape1: 1, shape2: 7 })).toBe(7);
  expect(dbeta([0, 1], { shape1: 0.5, shape2: 2 })).toEqual(Float64Array.of(Infinity, 0));
  expectNear(dchisq(0, { df: 2, ncp: 4 }), Math.exp(-2) / 2);
});

test("a distribution function is 0 below its range", () => {
  expect(pgamma(-3, { shape: 2 })).toBe(0);
});

test("the binomial distribution function rises to 1 and no further", () => {
  const values = pbinom([...Array(62).keys()], { size: 60, prob: 0.2 });
  expect(values).toEqual(values.toSorted());
  expect(values.at(-1)).toBe(1);
});

test("the gamma distribution function is near a half about the mean of a large shape", () => {
  for (const value of pgamma([49.9, 50, 50.03, 50.2], { shape: 500.3, rate: 10 })) expect(value).toBeCloseTo(0.5, 1);
});

test("a probability that is exactly a step's height gives that step", () => {
  expect(qbinom([1 / 16, 5 / 16, 11 / 16, 15 / 16], { size: 4, prob: 0.5 })).toEqual(Float64Array.of(0, 1, 2, 3));
});

test("Tukey's p-values are not clipped: for two means they are the t test's, however small", () => {
  expect(ptukey(0, { nmeans: 3, df: 15, lowerTail: false })).toBe(1);
  for (const df of [1, 20, 1000, Infinity]) {
    for (const q of [1e-3, 0.5, 3, 23, 40]) {
      expectNear(ptukey(q, { nmeans: 2, df, lowerTail: false }), 2 * pt(-q / Math.SQRT2, { df }), 1e-11);
    }
  }
});

test("ptukey of qtukey is the identity in either tail", () => {
  for (const lowerTail of [true, false]) {
    const options = { nmeans: 12, df: 40, lowerTail };
    for (const p of [1e-300, 0.05]) expectNear(ptukey(qtukey(p, options), options), p, 1e-10);
  }
});

test("a vanishing ncp gives the central distribution, far into the tail", () => {
  for (const [name, parameters] of [
    ["t", { df: 0.01 }],
    ["t", { df: 1e14 }],
    ["chisq", { df: 3 }],
    ["f", { df1: 3, df2: 9 }],
  ]) {
    const { p } = functionsOf(name, { ...parameters, lowerTail: false });
    for (const x of [0.1, 2, 30]) expectNear(p(x, { ncp: 1e-30 }), p(x), 1e-11);
  }
});

test("logGamma and logChoose give the factorials", () => {
  for (let n = 2, factorial = 2; n < 150; factorial *= ++n) expectNear(logGamma(n + 1), Math.log(factorial), 1e-14);
  expect([logGamma(1), logGamma(2), logChoose(5, 0), logChoose(5, 6)].map(Math.exp)).toEqual([1, 1, 1, 0]);
  expectNear(logChoose(1e15, 2), Math.log(5e29), 1e-14);
});

test.each([
  ["norm", "normal", { mean: 1, sd: 2 }],
  ["t", "studentt", { df: 7 }],
  ["chisq", "chisquare", { df: 5 }],
  ["f", "centralF", { df1: 4, df2: 12 }],
  ["beta", "beta", { shape1: 2, shape2: 3.5 }],
  ["gamma", "gamma", { shape: 3, scale: 2 }],
  ["lnorm", "lognormal", { meanlog: 0.5, sdlog: 0.8 }],
  ["weibull", "weibull", { scale: 2, shape: 1.5 }],
  ["cauchy", "cauchy", { location: 1, scale: 2 }],
  ["binom", "binomial", { size: 30, prob: 0.4 }],
  ["pois", "poisson", { lambda: 9 }],
  ["nbinom", "negbin", { size: 4, prob: 0.3 }],
])("%s agrees with jStat away from the tails, where jStat is right", (name, theirName, parameters) => {
  const { d, p, q } = functionsOf(name, parameters);
  for (const x of q(runif(50, { min: 0.001, max: 0.999, rng: createRng(6) }))) {
    expectNear(d(x), jStat[theirName].pdf(x, ...Object.values(parameters)), 1e-6);
    expectNear(p(x), jStat[theirName].cdf(x, ...Object.values(parameters)), 1e-6);
  }
});
