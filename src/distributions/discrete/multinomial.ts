import {
  EigengeneError,
  is,
  leaveOut,
  type Matrix,
  type Numbers,
  option,
  readArgument,
  readOptions,
  readVector,
  requireSameLength,
  type Rules,
  say,
  zeros,
} from "../../core/index.js";
import { multinomialSampler } from "../draw-counts.js";
import { DRAW_COUNT, type LogOption, RANDOM_OPTIONS, type RandomOptions } from "../family.js";
import { logBinomialTerm } from "../scalar/binomial.js";
import { fromLog } from "../special/tails.js";
import { readProb } from "../weights.js";

export interface MultinomialParameters {
  /** The number of trials. */
  size: number;
  /** The chance of each category, or weights in proportion to them. */
  prob: Numbers;
}

export type DmultinomOptions = Pick<MultinomialParameters, "prob"> & Partial<MultinomialParameters> & LogOption;

const SIZE = is.integer({ min: 0 });

const DMULTINOM_OPTIONS = {
  size: SIZE.optional(),
  prob: is.data(),
  log: is.boolean().or(false),
} satisfies Rules<DmultinomOptions>;

const RMULTINOM_OPTIONS = { size: SIZE, prob: is.data(), ...RANDOM_OPTIONS } satisfies Rules<
  MultinomialParameters & RandomOptions
>;

/** The sum from each entry to the last, and then 0. Given the counts before it, each count is binomial. */
function sumsToEnd(values: Float64Array): Float64Array {
  const sums = new Float64Array(values.length + 1);
  for (let i = values.length - 1; i >= 0; i--) sums[i] = sums[i + 1] + values[i];
  return sums;
}

/**
 * The probability of one vector of counts, with an entry for each of `prob`, like R's `dmultinom`. `size` may be left
 * out, and otherwise must be their sum.
 *
 * @example
 * dmultinom([1, 2, 1], { prob: [0.25, 0.5, 0.25] })
 */
export function dmultinom(x: Numbers, options: DmultinomOptions): number {
  const { size, prob, log } = readOptions("dmultinom", options, DMULTINOM_OPTIONS);
  const counts = readVector("dmultinom", "x", x);
  const weights = readProb("dmultinom", prob);
  requireSameLength("dmultinom", { x: counts, prob: weights });
  if (counts.some(Number.isNaN)) return NaN;
  for (let i = 0; i < counts.length; i++) {
    if (!(Number.isInteger(counts[i]) && counts[i] >= 0)) readArgument("dmultinom", `x[${i}]`, counts[i], SIZE);
  }

  const countsLeft = sumsToEnd(counts);
  if (size !== undefined && size !== countsLeft[0]) {
    const problem = say`${option("size")} is ${{ size }}, but ${option("x")} sums to ${{ sum: countsLeft[0] }}.`;
    throw new EigengeneError("invalid-option", "dmultinom", problem, ["make them agree", leaveOut("size")]);
  }
  const weightLeft = sumsToEnd(weights);
  let logMass = 0;
  for (let i = 0; weightLeft[i] > 0; i++) {
    logMass += logBinomialTerm(
      counts[i],
      countsLeft[i + 1],
      weights[i] / weightLeft[i],
      weightLeft[i + 1] / weightLeft[i],
    );
  }
  return fromLog(logMass, log);
}

/**
 * Random vectors of counts from the multinomial distribution. Each is a row, where R's `rmultinom` makes it a column.
 *
 * @example
 * rmultinom(5, { size: 10, prob: [0.2, 0.3, 0.5], rng: createRng(1) })
 */
export function rmultinom(n: number, options: MultinomialParameters & RandomOptions): Matrix {
  const { size, prob, rng } = readOptions("rmultinom", options, RMULTINOM_OPTIONS);
  const weights = readProb("rmultinom", prob);
  const draws = zeros("rmultinom", readArgument("rmultinom", "n", n, DRAW_COUNT), weights.length);
  const draw = multinomialSampler(size, weights);
  const counts = new Float64Array(weights.length);
  for (let row = 0; row < n; row++) {
    draw(rng, counts);
    draws.data.set(counts, row * counts.length);
  }
  return draws;
}
