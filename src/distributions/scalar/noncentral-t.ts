// T = (Z + ncp) / S. On the side of ncp it is two Poisson mixtures of beta distributions: Lenth (1989), "Algorithm AS 243".
// Elsewhere, and where those underflow, Z or S is integrated over. All terms are positive, so far tails keep their digits.
import { findPeak, logIntegral } from "../solve/quadrature.js";
import { positiveQuantile } from "../solve/quantile.js";
import type { RealFunction } from "../solve/root.js";
import { gammaCdf } from "../special/incomplete-gamma.js";
import { normalCdf, normalDensity } from "../special/normal.js";
import { fromLog, fromSmallerTail, fromTail, isBelowHalf, toLogTail } from "../special/tails.js";
import { sumMixture } from "./mixture-series.js";
import { betaMixture } from "./poisson-mixture.js";
import { logMeanOverScale } from "./studentize.js";

/** Past this, Z + ncp is as good as certain to be positive. */
const LARGE_NCP = 40;

/** A part of the distribution from 0 up, for a positive t; NaN where the series cannot give it. */
function bySeries(t: number, df: number, ncp: number, part: "lower" | "upper" | "kernel"): number {
  if (!(ncp > 0)) return NaN;
  const odds = (t / df) * t;
  const mean = (ncp * ncp) / 2;
  const weight = Math.exp(-mean) / 2;
  const even = betaMixture(odds, 0.5, df / 2, mean, 0, weight);
  const odd = betaMixture(odds, 1, df / 2, mean, 0.5, weight * ncp * Math.sqrt(2 / Math.PI));
  return sumMixture(even, part) + sumMixture(odd, part);
}

export function noncentralTDensity(t: number, df: number, ncp: number, log = false): number {
  if (Math.abs(t) === Infinity) return fromLog(-Infinity, log);
  const kernel = bySeries(Math.abs(t), df, Math.sign(t) * ncp, "kernel");
  if (kernel > 0) return fromTail((2 * kernel) / Math.abs(t), true, log);
  const logGiven: RealFunction = (logScale) => logScale + normalDensity(t * Math.exp(logScale) - ncp, true);
  return fromLog(logMeanOverScale(logGiven, df, Math.abs(t)), log);
}

export function noncentralTCdf(t: number, df: number, ncp: number, lowerTail = true, log = false): number {
  if (t < 0) return noncentralTCdf(-t, df, -ncp, !lowerTail, log);
  if (t === Infinity) return fromTail(1, lowerTail, log);
  if (t === 0 || df === Infinity) return normalCdf(t - ncp, lowerTail, log);
  return fromSmallerTail((lower) => logTail(t, df, ncp, lower), t < ncp, lowerTail, log);
}

function logTail(t: number, df: number, ncp: number, lowerTail: boolean): number {
  const tail = lowerTail ? normalCdf(-ncp) + bySeries(t, df, ncp, "lower") : bySeries(t, df, ncp, "upper");
  if (tail > 0) return Math.log(tail);
  if (ncp > LARGE_NCP && t * t > 2 * df && t < 1e100) {
    // t S varies more than Z does, so the integrand over S would have a cliff in it.
    const logF: RealFunction = (z) =>
      normalDensity(z, true) + gammaCdf((df / 2) * (Math.max(z + ncp, 0) / t) ** 2, df / 2, !lowerTail, true);
    return logIntegral(logF, findPeak(logF, 0, 1));
  }
  const logGiven: RealFunction = (logScale) => normalCdf(t * Math.exp(logScale) - ncp, lowerTail, true);
  return logMeanOverScale(logGiven, df, lowerTail ? 0 : t);
}

export function noncentralTQuantile(p: number, df: number, ncp: number, lowerTail = true, log = false): number {
  const isSmaller = isBelowHalf(p, log);
  const inLowerTail = isSmaller === lowerTail;
  const pastZero = toLogTail(p, isSmaller, log) - normalCdf(-ncp, inLowerTail, true);
  if (pastZero === 0) return 0;
  const isPositive = pastZero > 0 === inLowerTail;
  const sign = isPositive ? 1 : -1;
  const cdf = (t: number, lower: boolean): number => noncentralTCdf(t, df, sign * ncp, lower, true);
  return sign * positiveQuantile(cdf, Math.max(1, sign * ncp), p, isPositive === lowerTail, log);
}
