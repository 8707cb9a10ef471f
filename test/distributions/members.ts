import * as library from "../../src/index.js";

export const CONTINUOUS = [
  ["norm", { mean: 3, sd: 2 }],
  ["lnorm", { meanlog: 1, sdlog: 2 }],
  ["t", { df: 3.5 }],
  ["t", { df: 1e12 }],
  ["t", { df: 8, ncp: 2 }],
  ["t", { df: 4, ncp: -90 }],
  ["chisq", { df: 3 }],
  ["chisq", { df: 4, ncp: 9 }],
  ["chisq", { df: 4, ncp: 1e6 }],
  ["f", { df1: 3, df2: 17 }],
  ["f", { df1: Infinity, df2: 6 }],
  ["f", { df1: 3, df2: 17, ncp: 5 }],
  ["beta", { shape1: 2.5, shape2: 40 }],
  ["beta", { shape1: 3e6, shape2: 8e6 }],
  ["gamma", { shape: 2.2, rate: 7 }],
  ["gamma", { shape: 1e9, scale: 3 }],
  ["exp", { rate: 3 }],
  ["unif", { min: 0, max: 5 }],
  ["logis", { location: 1, scale: 2 }],
  ["weibull", { shape: 1.7, scale: 4 }],
  ["cauchy", { location: 1, scale: 2 }],
  ["gumbel", { loc: 1, scale: 2 }],
] as const;

export const DISCRETE = [
  ["binom", { size: 1, prob: 0.5 }],
  ["binom", { size: 60, prob: 0.2 }],
  ["binom", { size: 1e12, prob: 0.9 }],
  ["pois", { lambda: 0.3 }],
  ["pois", { lambda: 25 }],
  ["pois", { lambda: 1e13 }],
  ["nbinom", { size: 0.4, mu: 30 }],
  ["nbinom", { size: 7, prob: 0.6 }],
  ["geom", { prob: 0.01 }],
  ["hyper", { m: 12, n: 5, k: 9 }],
  ["hyper", { m: 3e5, n: 9e5, k: 4e5 }],
] as const;

/** A member's d, p, q and r, with its parameters filled in. */
export function functionsOf(name, parameters) {
  const bind = (prefix) => (x, options?) => library[prefix + name](x, { ...parameters, ...options });
  return { d: bind("d"), p: bind("p"), q: bind("q"), r: bind("r") };
}

export function relativeError(actual, expected) {
  return actual === expected ? 0 : Math.abs(actual / expected - 1);
}
