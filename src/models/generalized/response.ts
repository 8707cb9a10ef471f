import { EigengeneError, show } from "../../core/index.js";
import { euclideanLength } from "../../linalg/index.js";
import { showRow } from "../design/frame.js";
import { type Model, numericResponse, responseOf } from "../design/model.js";
import { FAMILIES, type FittedFamily } from "./irls/families.js";

/** A response as a family sees it. The arrays may be the frame's own. */
export interface Outcomes {
  /** For a binomial, the share of successes. */
  y: Float64Array;
  /** The prior weights, for a binomial times the trials. */
  weights: Float64Array;
  /** Where the response is successes and failures, their sums. */
  trials?: Float64Array;
  offset?: Float64Array;
  /** The rows of positive weight. */
  count: number;
  totalWeight: number;
  /** The weighted mean of `y`. */
  mean: number;
  /** Whether it is binomial, with no share but 0 and 1. */
  isBinary: boolean;
}

/** What a binomial model gives the probability of, where its response is text or a factor. */
export interface Modelled {
  /** The level whose probability is modelled, or several, joined by "or". */
  modelled?: string;
  /** The level that it is set against. */
  reference?: string;
}

export function modelledLevels(model: Model): Modelled {
  const response = responseOf(model);
  if (response.kind !== "factor" || response.origin === "logical" || response.levels.length < 2) return {};
  const [reference, ...others] = response.levels;
  return { modelled: others.join(" or "), reference };
}

/** A gaussian deviance is a sum of squares, which must keep its digits. */
const LARGEST_EXPONENT = 140;

export function requireSquares(caller: string, name: string | undefined, y: Float64Array): void {
  if (Math.abs(Math.log10(euclideanLength(y) || 1)) <= LARGEST_EXPONENT) return;
  const message = `the squares of ${show(name)} are out of the range of floating point. Rescale it.`;
  throw new EigengeneError("non-finite", caller, message);
}

/** Refuses the first row of the response that is out of range. */
function requireRange(
  caller: string,
  model: Model,
  column: Float64Array,
  inRange: (y: number) => boolean,
  rule: string,
): void {
  for (let row = 0; row < column.length; row++) {
    if (inRange(column[row])) continue;
    const place = showRow(model.frame, row);
    const message = `the response ${show(model.response)} has ${column[row]} in ${place}, but ${rule}.`;
    throw new EigengeneError("invalid-argument", caller, message);
  }
}

function readShares(caller: string, model: Model): Pick<Outcomes, "y" | "trials"> {
  const response = responseOf(model);
  if (response.kind === "factor") return { y: new Float64Array(response.codes).map((code) => Number(code > 0)) };
  if (response.columns.length !== 2) {
    const y = numericResponse(caller, model);
    const rule = "a binomial one lies between 0 and 1. For counts, use cbind(successes, failures)";
    requireRange(caller, model, y, (share) => share >= 0 && share <= 1, rule);
    return { y };
  }
  const rule = "successes and failures cannot be negative. Give the failures, not the total, second";
  for (const column of response.columns) requireRange(caller, model, column, (count) => count >= 0, rule);
  const [successes, failures] = response.columns;
  const trials = successes.map((count, row) => count + failures[row]);
  return { y: successes.map((count, row) => (count > 0 ? count / trials[row] : 0)), trials };
}

function readAmounts(caller: string, model: Model, family: FittedFamily): Pick<Outcomes, "y" | "trials"> {
  const y = numericResponse(caller, model);
  if (family === "Gamma" || family === "inverse.gaussian") {
    requireRange(caller, model, y, (value) => value > 0, `the ${family} family is for positive values. Use another`);
  } else if (family !== "gaussian") {
    requireRange(
      caller,
      model,
      y,
      (value) => value >= 0,
      `counts cannot be negative. Use another family than ${family}`,
    );
  } else {
    requireSquares(caller, model.response, y);
  }
  return { y };
}

export function readOutcomes(caller: string, model: Model, family: FittedFamily): Outcomes {
  const { rows, offset, weights: prior = new Float64Array(rows).fill(1) } = model.frame;
  const isBinomial = FAMILIES[family].variance === "binomial";
  const { y, trials } = isBinomial ? readShares(caller, model) : readAmounts(caller, model, family);
  const weights = trials ? trials.map((total, row) => total * prior[row]) : prior;
  let count = 0;
  let binary = 0;
  let totalWeight = 0;
  let sum = 0;
  for (let row = 0; row < rows; row++) {
    count += Number(weights[row] > 0);
    totalWeight += weights[row];
    sum += weights[row] * y[row];
    binary += Number(y[row] === 0) + Number(y[row] === 1);
  }
  const isBinary = isBinomial && binary === rows;
  if (count > 0) return { y, weights, trials, offset, count, totalWeight, mean: sum / totalWeight, isBinary };
  throw new EigengeneError("degenerate-data", caller, "no row has a success or a failure. Give at least one trial.");
}
