// Single random values, each in a time that does not grow with the parameters.
// Marsaglia and Tsang (2000), "A simple method for generating gamma variables";
// Devroye (1987), "A simple generator for discrete log-concave distributions".
import { MOST_ATTEMPTS, notRandom, type Rng } from "../core/index.js";
import { logBinomialTerm } from "./scalar/binomial.js";
import { hypergeometricDensity } from "./scalar/hypergeometric.js";
import { poissonDensity } from "./scalar/poisson.js";
import type { RealFunction } from "./solve/root.js";
import { normalQuantile } from "./special/normal.js";
import { deviance } from "./special/saddle-point.js";

const LEADING_STEPS = 2 ** 27;

/** Up to this mean, counting arrivals is quicker than rejection. */
const FEW_ARRIVALS = 20;

/** Past this, the standard deviation of a count is less than the gap between floating-point numbers. */
const SPREAD_BELOW_ROUNDING = 1e32;

/** A uniform value with all 53 bits random, since inverting 32 bits would cut the tails short. */
export function drawFineUniform(rng: Rng): number {
  const leading = Math.floor(LEADING_STEPS * rng.uniform());
  return Math.min((leading + rng.uniform()) / LEADING_STEPS, 1 - Number.EPSILON / 2);
}

/** The value that R's `rnorm(1)` gives from the same stream. */
export function drawNormal(rng: Rng): number {
  return normalQuantile(drawFineUniform(rng));
}

/** With rate 1. */
export function drawGamma(rng: Rng, shape: number): number {
  if (shape < 1) return Math.exp(drawLogGamma(rng, shape));
  const centre = shape - 1 / 3;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const z = drawNormal(rng);
    const step = z / (3 * Math.sqrt(centre));
    if (step <= -1) continue;
    const cube = (1 + step) ** 3;
    const u = rng.uniform();
    if (u < 1 - 0.0331 * z * z * z * z) return centre * cube;
    if (Math.log(u) < (z * z) / 2 - centre * deviance(1, cube, -step * (3 + step * (3 + step)))) return centre * cube;
  }
  throw notRandom();
}

/** The logarithm of a gamma value. With a small shape the value itself underflows, and a ratio of two would be 0 / 0. */
export function drawLogGamma(rng: Rng, shape: number): number {
  if (shape >= 1) return Math.log(drawGamma(rng, shape));
  return Math.log(drawGamma(rng, shape + 1)) + Math.log(drawFineUniform(rng)) / shape;
}

/** log(χ² / df), for a df that may be infinite. */
export function drawLogMeanSquare(rng: Rng, df: number, ncp = 0): number {
  return df === Infinity ? 0 : drawLogGamma(rng, df / 2 + drawPoisson(rng, ncp / 2)) - Math.log(df / 2);
}

/** Rejection under a hat that is flat about the mode and falls exponentially beyond. It takes about five attempts. */
function drawLogConcave(rng: Rng, logMass: RealFunction, mode: number): number {
  if (mode > SPREAD_BELOW_ROUNDING) return mode;
  const logPeak = logMass(mode);
  const peak = Math.exp(logPeak);
  const flat = 1 + peak / 2;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const signed = (2 * drawFineUniform(rng) - 1) * (flat + 1);
    const area = Math.abs(signed);
    const fall = area > flat ? -Math.log(area - flat) : 0;
    const count = mode + Math.sign(signed) * Math.round((Math.min(area, flat) + fall) / peak);
    if (Math.log(rng.uniform()) - fall <= logMass(count) - logPeak) return count;
  }
  throw notRandom();
}

export function drawPoisson(rng: Rng, lambda: number): number {
  if (lambda === 0 || lambda === Infinity) return lambda;
  if (lambda > FEW_ARRIVALS) return drawLogConcave(rng, (k) => poissonDensity(k, lambda, true), Math.floor(lambda));
  let count = 0;
  let mass = Math.exp(-lambda);
  for (let rest = drawFineUniform(rng); rest > mass && mass > Number.EPSILON; mass *= lambda / ++count) rest -= mass;
  return count;
}

export function drawBinomial(rng: Rng, size: number, prob: number): number {
  if (size === 0 || prob === 0 || prob === 1) return size * prob;
  if (prob > 0.5) return size - drawBinomial(rng, size, 1 - prob);
  return drawLogConcave(rng, (k) => logBinomialTerm(k, size - k, prob, 1 - prob), Math.floor((size + 1) * prob));
}

export function drawHypergeometric(rng: Rng, m: number, n: number, k: number): number {
  const mode = Math.floor(((k + 1) * (m + 1)) / (m + n + 2));
  const possible = Math.min(Math.max(mode, k - n), k, m);
  return drawLogConcave(rng, (count) => hypergeometricDensity(count, m, n, k, true), possible);
}
