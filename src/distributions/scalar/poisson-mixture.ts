// The noncentral chi-squared and F distributions: the central ones with 2j more degrees of freedom, where j is a
// Poisson count with mean ncp / 2.
import { findPeak, logIntegral } from "../solve/quadrature.js";
import { positiveQuantile } from "../solve/quantile.js";
import type { RealFunction } from "../solve/root.js";
import { incompleteBeta, logBetaKernel } from "../special/incomplete-beta.js";
import { gammaCdf, logGammaKernel } from "../special/incomplete-gamma.js";
import { fromLog, fromSmallerTail, fromTail } from "../special/tails.js";
import { fCdf, fDensity } from "./f.js";
import { chisqCdf, chisqDensity } from "./gamma.js";
import { type Mixture, sumMixture } from "./mixture-series.js";
import { poissonDensity } from "./poisson.js";

/** Terms that peak past this j are so smooth, and so small at 0, that their sum equals their integral. */
const SMOOTH_PEAK = 150;

/** Past this ncp the count's spread is below the rounding of its mean. */
const SHARP_NCP = 2 ** 108;

/** A smaller share of a beta distribution's range is near the end of the floating-point numbers. */
const LEAST_SHARE = 1e-300;

/** `logGiven` is a function of the added degrees of freedom. */
function logMixture(logGiven: RealFunction, ncp: number): number {
  if (ncp > SHARP_NCP) return logGiven(ncp);
  const mean = ncp / 2;
  const logTerm: RealFunction = (j) => (j < 0 ? -Infinity : poissonDensity(j, mean, true) + logGiven(2 * j));
  const peak = findPeak(logTerm, Math.floor(mean), 2 ** Math.round(Math.log2(mean + 1) / 2), 1);
  if (peak.at > SMOOTH_PEAK || !Number.isFinite(peak.height)) return logIntegral(logTerm, peak);
  let sum = 0;
  for (let j = 0; j < 3 * SMOOTH_PEAK; j++) {
    const term = Math.exp(Math.min(logTerm(j) - peak.height, 10));
    sum += term;
    if (j > peak.at && sum + term === sum) break;
  }
  return peak.height + Math.log(sum);
}

function mixtureDensity(mixture: Mixture, logGiven: RealFunction, x: number, ncp: number, log: boolean): number {
  if (x < 0 || x === Infinity) return fromLog(-Infinity, log);
  if (x === 0) return fromLog(logGiven(0) - ncp / 2, log);
  const kernel = sumMixture(mixture, "kernel");
  if (kernel > 0) return log ? Math.log(kernel) - Math.log(x) : kernel / x;
  return fromLog(logMixture(logGiven, ncp), log);
}

function logMixtureTail(mixture: Mixture, logGiven: RealFunction, ncp: number, lowerTail: boolean): number {
  const tail = sumMixture(mixture, lowerTail ? "lower" : "upper");
  return tail > 0 ? Math.log(tail) : logMixture(logGiven, ncp);
}

function gammaMixture(x: number, shape: number, mean: number): Mixture {
  const kernel = Math.exp(logGammaKernel(x, shape));
  const cdf = (j: number, lowerTail: boolean): number => gammaCdf(x, shape + j, lowerTail);
  return { mean, offset: 0, firstWeight: Math.exp(-mean), shape, kernel, base: x, rise: 0, cdf };
}

/** At the point whose odds are given, with the shapes a + j and b. */
export function betaMixture(
  odds: number,
  a: number,
  b: number,
  mean: number,
  offset = 0,
  firstWeight = Math.exp(-mean),
): Mixture {
  const x = odds / (1 + odds);
  const y = 1 / (1 + odds);
  const kernel = Math.min(x, y) > LEAST_SHARE ? Math.exp(logBetaKernel(x, y, a, b)) : 0;
  const cdf = (j: number, lowerTail: boolean): number => incompleteBeta(x, y, a + j, b, lowerTail, false);
  return { mean, offset, firstWeight, shape: a, kernel, base: x * (a + b), rise: x, cdf };
}

export function noncentralChisqDensity(x: number, df: number, ncp: number, log = false): number {
  const logGiven: RealFunction = (added) => chisqDensity(x, df + added, true);
  return mixtureDensity(gammaMixture(x / 2, df / 2, ncp / 2), logGiven, x, ncp, log);
}

export function noncentralChisqCdf(x: number, df: number, ncp: number, lowerTail = true, log = false): number {
  if (x <= 0 || x === Infinity) return fromTail(0, x <= 0 === lowerTail, log);
  const mixture = gammaMixture(x / 2, df / 2, ncp / 2);
  const logTail = (lower: boolean): number =>
    logMixtureTail(mixture, (added) => chisqCdf(x, df + added, lower, true), ncp, lower);
  return fromSmallerTail(logTail, x < df + ncp, lowerTail, log);
}

export function noncentralChisqQuantile(p: number, df: number, ncp: number, lowerTail = true, log = false): number {
  return positiveQuantile((x, lower) => noncentralChisqCdf(x, df, ncp, lower, true), df + ncp, p, lowerTail, log);
}

export function noncentralFDensity(x: number, df1: number, df2: number, ncp: number, log = false): number {
  const logGiven: RealFunction = (added) =>
    fDensity(x / (1 + added / df1), df1 + added, df2, true) - Math.log1p(added / df1);
  return mixtureDensity(betaMixture((df1 / df2) * x, df1 / 2, df2 / 2, ncp / 2), logGiven, x, ncp, log);
}

export function noncentralFCdf(
  x: number,
  df1: number,
  df2: number,
  ncp: number,
  lowerTail = true,
  log = false,
): number {
  if (x <= 0 || x === Infinity) return fromTail(0, x <= 0 === lowerTail, log);
  const mixture = betaMixture((df1 / df2) * x, df1 / 2, df2 / 2, ncp / 2);
  const logTail = (lower: boolean): number =>
    logMixtureTail(mixture, (added) => fCdf(x / (1 + added / df1), df1 + added, df2, lower, true), ncp, lower);
  return fromSmallerTail(logTail, x < 1 + ncp / df1, lowerTail, log);
}

export function noncentralFQuantile(
  p: number,
  df1: number,
  df2: number,
  ncp: number,
  lowerTail = true,
  log = false,
): number {
  return positiveQuantile(
    (x, lower) => noncentralFCdf(x, df1, df2, ncp, lower, true),
    1 + ncp / df1,
    p,
    lowerTail,
    log,
  );
}
