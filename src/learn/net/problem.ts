// Reads the arguments that `glmnet` and `cvGlmnet` share.
import {
  countOf,
  type Diagnostic,
  EigengeneError,
  findNonFinite,
  is,
  isSparse,
  leaveOut,
  type Matrix,
  type Numbers,
  option,
  type ProgressListener,
  readFiniteMatrix,
  readFiniteSparse,
  readVector,
  type Rules,
  say,
  set,
  type Settings,
  type SparseMatrix,
  storedValues,
} from "../../core/index.js";
import { meanOf, positiveLevel } from "../../describe/index.js";
import { dotOf, largestMagnitude } from "../../linalg/index.js";
import { type FollowUp, readWeights, type Ties } from "../../models/index.js";
import { isSurvival, readSurvival } from "../common/follow-up.js";
import { readClasses, readResponse, requireOnePerSample, type SampleShape, unusable } from "../common/training.js";

export type NetFamily = "gaussian" | "binomial" | "poisson" | "cox";

export interface GlmnetOptions {
  /**
   * By default `"binomial"` for two labels or for 0 and 1, `"cox"` for `{ time, status }`, and `"gaussian"` for other
   * numbers. Set `"poisson"` for counts.
   */
  family?: NetFamily;
  /** 1, the default, is the lasso, and 0 the ridge. A lower one keeps more variables, and correlated ones together. */
  alpha?: number;
  /**
   * The penalties, which are fitted from the largest down. A larger one keeps fewer variables. By default they fall
   * evenly, by their logarithms, from the least that keeps none.
   */
  lambda?: number | Numbers;
  /**
   * The most penalties that there are without `lambda`. By default 100. Fewer are quicker, and choose more coarsely.
   */
  nlambda?: number;
  /**
   * The last of those as a share of the first. By default 0.01 with more columns than rows, and else 0.0001. A smaller
   * one reaches larger models, slowly.
   */
  lambdaMinRatio?: number;
  /**
   * Whether all columns are penalised as if of one spread, as they are by default. With `false`, a column's penalty
   * depends on its unit. The coefficients are in the units of `x` either way.
   */
  standardize?: boolean;
  /**
   * For each column, its share of the penalty. By default all are equal. One of 0, such as the patient's age, is always
   * kept.
   */
  penaltyFactor?: Numbers;
  /** How much each row counts. By default all count alike. */
  weights?: Numbers;
  /**
   * For `"binomial"`: weighs the two classes equally, so that a rare one is predicted too. Probabilities are then for
   * equal odds beforehand. By default, no.
   */
  balance?: boolean;
  /** What is added to each row's predictor, such as the logarithm of an exposure. `predict` then needs one too. */
  offset?: Numbers;
  /** For `"cox"`. By default `"breslow"`, as in R's glmnet. `"efron"` is truer where many times are tied. */
  ties?: Ties;
  onProgress?: ProgressListener;
}

const MOST_PENALTIES = 10_000;

export const NET_OPTIONS = {
  family: is.oneOf("gaussian", "binomial", "poisson", "cox").optional(),
  alpha: is.number({ min: 0, max: 1 }).or(1),
  lambda: is.either(is.number({ min: 0 }), is.arrayOf(is.number({ min: 0 }))).optional(),
  nlambda: is.integer({ min: 2, max: MOST_PENALTIES }).or(100),
  lambdaMinRatio: is.number({ above: 0, below: 1 }).optional(),
  standardize: is.boolean().or(true),
  penaltyFactor: is.arrayOf(is.number({ min: 0 })).optional(),
  weights: is.data().optional(),
  balance: is.boolean().or(false),
  offset: is.data().optional(),
  ties: is.oneOf("efron", "breslow").or("breslow"),
  onProgress: is.progress(),
} satisfies Rules<GlmnetOptions>;

type NetSettings = Settings<typeof NET_OPTIONS>;

interface Outcome {
  family: NetFamily;
  /** For classes 1 marks a case, and for survival an event. */
  y: Float64Array;
  /** The controls and then the cases. */
  levels?: string[];
  followUp?: FollowUp;
  diagnostics: Diagnostic[];
}

export interface NetProblem extends Outcome, Pick<NetSettings, "alpha" | "nlambda" | "standardize" | "ties"> {
  caller: string;
  x: Matrix | SparseMatrix;
  /** Both have a mean of 1. */
  weights: Float64Array;
  factors: Float64Array;
  offset?: Float64Array;
  /** Those that were given, from the largest down. */
  lambda?: number[];
  lambdaMinRatio: number;
}

/** Sums of squares of larger values overflow. */
const LARGEST_VALUE = 1e140;

function readCases(caller: string, given: unknown, x: SampleShape): Outcome {
  const { levels, codes } = readClasses(caller, given, "y", x);
  const positive = positiveLevel(levels, given);
  if (positive === undefined) {
    const problem = say`a logistic model tells two classes apart, but there are ${{ classes: levels.length }}.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["set one class against the rest"]);
  }
  const y = new Float64Array(codes).map((code) => Number(code === positive));
  return { family: "binomial", y, levels: [levels[1 - positive], levels[positive]], diagnostics: [] };
}

function readOutcome(caller: string, given: unknown, x: SampleShape, family?: NetFamily): Outcome {
  if (family === "cox" || (!family && isSurvival(given))) {
    const { followUp, doubts } = readSurvival(caller, given, x);
    return { family: "cox", y: followUp.status, followUp, diagnostics: doubts };
  }
  if (family === "binomial") return readCases(caller, given, x);
  const response = readResponse(caller, given, x);
  if (!("y" in response)) {
    if (!family) return readCases(caller, given, x);
    const problem = say`${option("y")} holds labels, but the ${family} family is for numbers.`;
    throw new EigengeneError("invalid-argument", caller, problem, [set("family", "binomial")]);
  }
  const { y } = response;
  const index = family === "poisson" ? y.findIndex((count) => count < 0) : -1;
  if (index >= 0) {
    const problem = say`${option("y")}[${{ index }}] is ${y[index]}, but counts cannot be negative.`;
    throw new EigengeneError("invalid-argument", caller, problem, [set("family", "gaussian")]);
  }
  if (!family && y.includes(0) && y.includes(1) && y.every((value) => value === 0 || value === 1)) {
    return readCases(caller, given, x);
  }
  return { family: family ?? "gaussian", y, diagnostics: [] };
}

/** A finite number for each row of `x`. */
export function readOffset(caller: string, given: unknown, x: SampleShape): Float64Array {
  const offset = readVector(caller, "offset", given);
  requireOnePerSample(caller, x, "offset", offset.length);
  const index = findNonFinite(offset);
  if (index < 0) return offset;
  throw unusable(caller, say`${option("offset")}[${{ index }}]`, offset[index]);
}

/** The values over their mean. */
function asShares(caller: string, name: "weights" | "penaltyFactor", values: Float64Array): Float64Array {
  const largest = largestMagnitude(values);
  const mean = meanOf(values.map((value) => value / largest));
  if (mean > 0) return values.map((value) => value / largest / mean);
  const problem = say`${option(name)} must have no missing value, and one that is positive.`;
  throw new EigengeneError("invalid-option", caller, problem, [leaveOut(name)]);
}

function balanced(weights: Float64Array, y: Float64Array): Float64Array {
  const cases = dotOf(weights, y) / y.length;
  return weights.map((weight, row) => weight / (2 * (y[row] ? cases : 1 - cases)) || 0);
}

function requireVariation({ caller, y, weights, family, offset }: NetProblem): void {
  const used = y.filter((_, row) => weights[row] > 0);
  const isConstant = used.every((value) => value === used[0]);
  const mayBeConstant = used[0] > 0 && (family === "cox" || (family === "poisson" && offset));
  if (!isConstant || mayBeConstant) return;
  throw new EigengeneError("degenerate-data", caller, say`${option("y")} is constant.`, ["use a response that varies"]);
}

export function readNetProblem(caller: string, givenX: unknown, givenY: unknown, settings: NetSettings): NetProblem {
  const x = isSparse(givenX) ? readFiniteSparse(caller, "x", givenX) : readFiniteMatrix(caller, "x", givenX);
  const outcome = readOutcome(caller, givenY, x, settings.family);
  if (Math.max(largestMagnitude(storedValues(x)), largestMagnitude(outcome.y)) > LARGEST_VALUE) {
    throw new EigengeneError("non-finite", caller, "the values are too large for floating point. Rescale them.");
  }
  const { penaltyFactor = new Float64Array(x.cols).fill(1), weights = new Float64Array(x.rows).fill(1) } = settings;
  if (penaltyFactor.length !== x.cols) {
    const problem = say`${option("penaltyFactor")} has ${countOf(penaltyFactor.length, "value")} for ${countOf(x.cols, "column")}.`;
    throw new EigengeneError("shape-mismatch", caller, problem, ["give one for each"]);
  }
  const lambda =
    settings.lambda === undefined ? undefined : [...new Set([settings.lambda].flat())].sort((a, b) => b - a);
  if (lambda && (lambda.length === 0 || lambda.length > MOST_PENALTIES)) {
    const problem = say`${option("lambda")} must have from 1 to ${countOf(MOST_PENALTIES, "value")}.`;
    throw new EigengeneError("invalid-option", caller, problem, [leaveOut("lambda")]);
  }
  const shares = asShares(caller, "weights", readWeights(caller, weights, x.rows));
  const problem = {
    ...settings,
    ...outcome,
    caller,
    x,
    weights: settings.balance && outcome.levels ? balanced(shares, outcome.y) : shares,
    factors: asShares(caller, "penaltyFactor", Float64Array.from(penaltyFactor)),
    offset: settings.offset === undefined ? undefined : readOffset(caller, settings.offset, x),
    lambda,
    lambdaMinRatio: settings.lambdaMinRatio ?? (x.rows < x.cols ? 0.01 : 1e-4),
  };
  requireVariation(problem);
  return problem;
}
