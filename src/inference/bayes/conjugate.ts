// Gelman et al. (2013), "Bayesian Data Analysis", third edition, chapter 2.
import {
  EigengeneError,
  is,
  type Numbers,
  option,
  readArgument,
  readOptions,
  readVector,
  type Rules,
  say,
} from "../../core/index.js";
import { meanOf, sumOf } from "../../describe/index.js";
import { betaQuantile, gammaQuantile, normalQuantile } from "../../distributions/index.js";
import { confLevelRule } from "../common/options.js";
import type { Interval } from "../common/result.js";
import { readTestSample } from "../common/samples.js";

export interface CredibleLevelOption {
  /**
   * The probability inside the credible interval, whose tails are equal. By default 0.95. A higher one gives a wider
   * interval.
   */
  level?: number;
}

export interface PosteriorNormalOptions extends CredibleLevelOption {
  /** The known standard deviation of one observation. */
  sd: number;
  /** The prior's mean. By default 0. It has no effect without `priorSd`. */
  priorMean?: number;
  /**
   * The prior's standard deviation. By default `Infinity`, which is flat. A smaller one pulls harder towards
   * `priorMean`.
   */
  priorSd?: number;
}

export interface PosteriorBetaOptions extends CredibleLevelOption {
  /**
   * The prior's first shape, which weighs like so many successes. By default 1; with a `shape2` of 1 that is uniform.
   */
  shape1?: number;
  /** The prior's second shape, which weighs like so many failures. By default 1. */
  shape2?: number;
}

export interface PosteriorGammaOptions extends CredibleLevelOption {
  /** The prior's shape, which weighs like a total of so many events. By default 1. */
  shape?: number;
  /** The prior's rate, which weighs like so many observations. By default 0; with a `shape` of 1 that is flat. */
  rate?: number;
}

interface Summary {
  kind: "posterior";
  mean: number;
  sd: number;
  credibleInterval: Interval;
  level: number;
  /** How many observations or trials there were, without the missing ones. */
  n: number;
  omitted: number;
}

export interface NormalPosterior extends Summary {
  family: "normal";
  prior: { mean: number; sd: number };
}

export interface BetaPosterior extends Summary {
  family: "beta";
  prior: { shape1: number; shape2: number };
  shape1: number;
  shape2: number;
}

export interface GammaPosterior extends Summary {
  family: "gamma";
  prior: { shape: number; rate: number };
  shape: number;
  rate: number;
}

export type Posterior = NormalPosterior | BetaPosterior | GammaPosterior;

const NORMAL_OPTIONS = {
  sd: is.number({ above: 0 }),
  priorMean: is.number().or(0),
  priorSd: is.numberOrInfinity({ above: 0 }).or(Infinity),
  level: confLevelRule(),
} satisfies Rules<PosteriorNormalOptions>;

const BETA_OPTIONS = {
  shape1: is.number({ above: 0 }).or(1),
  shape2: is.number({ above: 0 }).or(1),
  level: confLevelRule(),
} satisfies Rules<PosteriorBetaOptions>;

const GAMMA_OPTIONS = {
  shape: is.number({ above: 0 }).or(1),
  rate: is.number({ min: 0 }).or(0),
  level: confLevelRule(),
} satisfies Rules<PosteriorGammaOptions>;

function centralInterval(
  level: number,
  quantile: (tail: number, lowerTail: boolean) => number,
): Pick<Summary, "credibleInterval" | "level"> {
  const tail = (1 - level) / 2;
  return { credibleInterval: [quantile(tail, true), quantile(tail, false)], level };
}

/**
 * The posterior of the mean of normal observations whose standard deviation is known, from a normal prior. Missing
 * values are left out, and one value must remain.
 *
 * @example
 * posteriorNormal([5.1, 4.7, 5.6], { sd: 0.5, priorMean: 4, priorSd: 1 }).credibleInterval
 */
export function posteriorNormal(x: Numbers, options: PosteriorNormalOptions): NormalPosterior {
  const { sd: noise, priorMean, priorSd, level } = readOptions("posteriorNormal", options, NORMAL_OPTIONS);
  const { values, omitted } = readTestSample("posteriorNormal", "x", x, { atLeast: 1 });
  const n = values.length;
  // Ratios of the two spreads stay in range where precisions would not.
  const stdError = noise / Math.sqrt(n);
  const mean = meanOf(values) / (1 + (stdError / priorSd) ** 2) + priorMean / (1 + (priorSd / stdError) ** 2);
  const sd = 1 / Math.hypot(1 / stdError, 1 / priorSd);
  const interval = centralInterval(level, (tail, lowerTail) => mean + sd * normalQuantile(tail, lowerTail));
  return {
    kind: "posterior",
    family: "normal",
    prior: { mean: priorMean, sd: priorSd },
    mean,
    sd,
    ...interval,
    n,
    omitted,
  };
}

/**
 * The posterior of the probability of success in `n` trials, from a beta prior. `successes` is a whole number from 0 to
 * `n`.
 *
 * @example
 * posteriorBeta(14, 20, { shape1: 0.5, shape2: 0.5 }).credibleInterval
 */
export function posteriorBeta(successes: number, n: number, options?: PosteriorBetaOptions): BetaPosterior {
  const { level, ...prior } = readOptions("posteriorBeta", options, BETA_OPTIONS);
  readArgument("posteriorBeta", "n", n, is.integer({ min: 0 }));
  readArgument("posteriorBeta", "successes", successes, is.integer({ min: 0, max: n }));
  const shape1 = prior.shape1 + successes;
  const shape2 = prior.shape2 + (n - successes);
  const total = shape1 + shape2;
  const mean = shape1 / total;
  const sd = Math.sqrt((mean * (shape2 / total)) / (total + 1));
  const interval = centralInterval(level, (tail, lowerTail) => betaQuantile(tail, shape1, shape2, lowerTail));
  return { kind: "posterior", family: "beta", prior, shape1, shape2, mean, sd, ...interval, n, omitted: 0 };
}

/**
 * The posterior of the mean of Poisson counts, from a gamma prior. Missing counts are left out, and one that is
 * negative or not whole is an error.
 *
 * @example
 * posteriorGamma([3, 0, 2, 5], { shape: 2, rate: 0.5 }).mean
 */
export function posteriorGamma(counts: Numbers, options?: PosteriorGammaOptions): GammaPosterior {
  const { level, ...prior } = readOptions("posteriorGamma", options, GAMMA_OPTIONS);
  const { values, omitted } = readTestSample("posteriorGamma", "counts", counts, { atLeast: 1 });
  const stray = values.find((count) => count < 0 || !Number.isInteger(count));
  if (stray !== undefined) {
    const place = say`${option("counts")}[${{ index: readVector("posteriorGamma", "counts", counts).indexOf(stray) }}]`;
    const problem = say`${place} must be a whole number that is at least 0, but is ${stray}.`;
    throw new EigengeneError("invalid-argument", "posteriorGamma", problem);
  }
  const n = values.length;
  const shape = prior.shape + sumOf(values);
  const rate = prior.rate + n;
  const interval = centralInterval(level, (tail, lowerTail) => gammaQuantile(tail, shape, lowerTail) / rate);
  const moments = { mean: shape / rate, sd: Math.sqrt(shape) / rate };
  return { kind: "posterior", family: "gamma", prior, shape, rate, ...moments, ...interval, n, omitted };
}
