// Follows the penalty down for all the rows and for each fold at once. Each path is a task, and keeps its state in the engine.
import * as kernels from "#generated/kernels";
import {
  DESCENT_COLUMN_VECTORS,
  DESCENT_HEADER,
  DESCENT_ROW_VECTORS,
  LOSS_VECTORS,
  NetResult,
  type ParallelJobs,
  PATH_COLUMN_VECTORS,
  PATH_HEADER,
  PATH_ROW_VECTORS,
  SWEEP_VECTORS,
} from "#generated/kernels";
import {
  EigengeneError,
  indicesBelow,
  isSparse,
  option,
  pickNumbers,
  say,
  type Steps,
  storedValues,
} from "../../core/index.js";
import { countGroups, rowsOf } from "../../describe/index.js";
import { allocateDense, bytesToUpload, type Scope, uploadDense, uploadSparse } from "../../engine/index.js";
import { copyDense, dotOf, transposeSparse } from "../../linalg/index.js";
import { LINK_CODES, LINKS, riskSetsOf, uploadRiskSets, VARIANCE_CODES } from "../../models/index.js";
import { condenseGaussian } from "./condense.js";
import type { NetProblem } from "./problem.js";

/** The fit at one penalty. */
export interface PathPoint {
  lambda: number;
  intercept: number;
  /** The coefficients that are not 0. */
  columns: Int32Array;
  values: Float64Array;
  devianceExplained: number;
  converged: boolean;
  /** For each fold, what its rows add to the deviance of the fit without them. */
  heldOut: Float64Array;
}

export interface Paths {
  points: PathPoint[];
  /** Each column's standard deviation. */
  scales: Float64Array;
  /** As a point's `heldOut`, for the model of the columns that have no penalty. */
  emptyHeldOut: Float64Array;
}

type Job = ParallelJobs["advanceNet"];

/** For Cox's model the link is that of the relative hazard, and the variance is not used. */
export const NET_FAMILIES = {
  gaussian: { link: "identity", variance: "gaussian" },
  binomial: { link: "logit", variance: "bernoulli" },
  poisson: { link: "log", variance: "poisson" },
  cox: { link: "log", variance: "poisson" },
} as const;

/**
 * A fit's coefficients are read, and get about five digits. Those of a fold only predict, for an error of far fewer.
 * Cox's likelihood is flattest where its held-out error is steepest.
 */
const TOLERANCES = { whole: 1e-13, fold: 1e-8, coxFold: 1e-10 };

/** Log odds below this are rounding error, by which an empty model of balanced classes would seem to prefer one. */
const EVEN_ODDS = 1e-12;

const MOST_PASSES = 100_000;

/** A ridge has no penalty that keeps every variable out, so its path starts as that of this much lasso would. */
const LEAST_ALPHA = 1e-3;

/** A path ends where it explains this share of the deviance, or after the first few where it gains less than this of that. */
export const SATURATED = 0.999;
const LEAST_GAIN = 1e-5;
const FIRST_FEW = 5;

/** The columns, and what was taken from each so that one far from 0 keeps its digits. */
function uploadVariables(
  scope: Scope,
  { x, weights }: NetProblem,
  length: number,
): { columns: Job["x"]; origins: Float64Array } {
  const origins = new Float64Array(x.cols);
  const shape = { length, count: x.cols, isSparse: isSparse(x) };
  if (isSparse(x)) {
    const { rowPointers: starts, colIndices: rows, values } = transposeSparse(scope, uploadSparse(scope, x));
    return { columns: { ...shape, starts, rows, values }, origins };
  }
  const byColumn = allocateDense(scope, x.cols, length);
  scope.nested((temporary) =>
    copyDense(temporary, uploadDense(temporary, x).transposed, byColumn.block(0, 0, x.cols, x.rows)),
  );
  // The middle of three rows is no lone outlier.
  const used = indicesBelow(x.rows).filter((row) => weights[row] > 0);
  const rows = rowsOf(x);
  const [a, b, c] = [0, used.length >> 1, used.length - 1].map((at) => rows[used[at]]);
  const entries = byColumn.data.view;
  for (let col = 0; col < x.cols; col++) {
    origins[col] = Math.max(Math.min(a[col], b[col]), Math.min(Math.max(a[col], b[col]), c[col]));
    for (let at = col * length, end = at + x.rows; at < end; at++) entries[at] -= origins[col];
  }
  const none = scope.allocate(Int32Array, 0);
  return { columns: { ...shape, starts: none, rows: none, values: byColumn.data }, origins };
}

/** The response as it is fitted, the intercept to start from, and what a gaussian response was centred by. */
function centerResponse({ family, y, weights, offset }: NetProblem): {
  y: Float64Array;
  intercept: number;
  level: number;
} {
  const [mean, shift] = [y, offset].map((values) => (values ? dotOf(values, weights) / y.length : 0));
  if (family === "gaussian") return { y: y.map((value) => value - mean), intercept: -shift, level: mean };
  return { y, intercept: family === "cox" ? 0 : LINKS[NET_FAMILIES[family].link](mean) - shift, level: 0 };
}

/** The penalties that were given, or else an even fall from the least at which no variable is kept. */
function penaltiesOf({ lambda, alpha, nlambda, lambdaMinRatio }: NetProblem, steepest: number): number[] {
  if (lambda) return lambda;
  // No column has a slope, so every penalty gives the same fit.
  if (!(steepest > 0)) return [1];
  // Rounding must not let the first variable in at the first penalty.
  const first = ((1 + 1e-12) * steepest) / Math.max(alpha, LEAST_ALPHA);
  return Array.from({ length: nlambda }, (_, k) => first * lambdaMinRatio ** (k / (nlambda - 1)));
}

function isFinished(points: PathPoint[]): boolean {
  if (points.length < FIRST_FEW) return false;
  const [before, now] = points.slice(-2).map(({ devianceExplained }) => devianceExplained);
  return now > SATURATED || now - before < LEAST_GAIN * now;
}

export function* followPaths(scope: Scope, given: NetProblem, givenFolds?: Int32Array): Steps<Paths> {
  const { problem, folds } = yield* condenseGaussian(scope, { problem: given, folds: givenFolds });
  const { x, family, followUp, weights, offset = [], factors, alpha, standardize, ties } = problem;
  const paths = 1 + (folds ? countGroups(folds) : 0);
  // A vector over the columns has one entry to spare, and an even length.
  const [length, room] = [x.rows + (x.rows % 2), x.cols + 2];
  const stateBytes = 16 * Math.ceil((PATH_ROW_VECTORS * length + PATH_COLUMN_VECTORS * room + PATH_HEADER) / 2);
  const rowVectors = LOSS_VECTORS + DESCENT_ROW_VECTORS + (followUp ? SWEEP_VECTORS : 0);
  const scratchBytes = 8 * (rowVectors * length + DESCENT_COLUMN_VECTORS * room + DESCENT_HEADER);
  scope.require(2 * bytesToUpload(x) + paths * stateBytes + scratchBytes + 64 * (length + room));

  const { columns, origins } = uploadVariables(scope, problem, length);
  const { y, intercept, level } = centerResponse(problem);
  const padded = (values: ArrayLike<number>): Job["weights"] => {
    const span = scope.allocate(Float64Array, length);
    span.view.set(values);
    return span;
  };
  const sets = riskSetsOf(followUp ?? { time: new Float64Array(0), status: new Float64Array(0) });
  const { link, variance } = NET_FAMILIES[family];
  const results = scope.allocate(Float64Array, paths * NetResult.Count);
  const [kept, values, scales] = [
    scope.reserve(Int32Array, x.cols),
    scope.reserve(Float64Array, x.cols),
    scope.reserve(Float64Array, x.cols),
  ];
  // The first path leaves out the rows of fold -1, of which there are none.
  const ofRows = scope.allocate(Int32Array, length);
  ofRows.view.set(folds ?? []);
  const job = {
    x: columns,
    response: {
      link: LINK_CODES[link],
      variance: VARIANCE_CODES[variance],
      y: padded(y),
      isCox: family === "cox",
      sets: uploadRiskSets(scope, sets, ties, length),
      order: scope.upload(Int32Array, sets.order),
    },
    weights: padded(weights),
    offset: padded(offset),
    folds: ofRows,
    lambda: 0,
    alpha,
    factors: scope.upload(Float64Array, factors),
    standardize,
    stride: 0,
    intercept,
    tolerances: scope.upload(
      Float64Array,
      new Float64Array(paths).fill(followUp ? TOLERANCES.coxFold : TOLERANCES.fold).with(0, TOLERANCES.whole),
    ),
    mostPasses: MOST_PASSES,
    states: scope.reserve(Uint8Array, paths * stateBytes),
    stateBytes,
    results,
    kept,
    values,
    scales,
  };
  const plan = { items: paths, grain: 1, work: 10 * paths * (storedValues(x).length + 10 * length), scratchBytes };
  const resultsOf = (field: NetResult): Float64Array => results.view.filter((_, at) => at % NetResult.Count === field);
  const heldOut = (): Float64Array =>
    resultsOf(NetResult.HeldOut)
      .subarray(1)
      .map((deviance) => deviance * (given.x.rows / x.rows));
  scope.parallel(kernels.startNet, job, plan);
  const emptyHeldOut = heldOut();
  const [nullDeviance] = resultsOf(NetResult.NullDeviance);
  if (!Number.isFinite(nullDeviance)) {
    throw new EigengeneError("non-finite", scope.caller, say`${option("offset")} is too large for floating point.`);
  }
  const penalties = penaltiesOf(problem, resultsOf(NetResult.Steepest)[0]);

  const points: PathPoint[] = [];
  for (const [k, lambda] of penalties.entries()) {
    const stride = k < 2 ? 0 : Math.min((lambda - penalties[k - 1]) / (penalties[k - 1] - penalties[k - 2]), 1);
    scope.parallel(kernels.advanceNet, { ...job, lambda, stride }, plan);
    const [count] = resultsOf(NetResult.Kept);
    const own = { columns: kept.part(0, count).download(), values: values.part(0, count).download() };
    const fitted = resultsOf(NetResult.Intercept)[0] + level - dotOf(pickNumbers(origins, own.columns), own.values);
    points.push({
      lambda,
      intercept: family === "binomial" && Math.abs(fitted) < EVEN_ODDS ? 0 : fitted,
      ...own,
      devianceExplained: Math.max(1 - resultsOf(NetResult.Deviance)[0] / nullDeviance || 0, 0),
      converged: resultsOf(NetResult.Converged).every(Boolean),
      heldOut: heldOut(),
    });
    yield { step: "penalties", done: k + 1, total: penalties.length };
    if (!problem.lambda && isFinished(points)) break;
  }
  return { points, scales: scales.download(), emptyHeldOut };
}
