// Jöreskog (1967), "Some contributions to maximum likelihood factor analysis": for given uniquenesses, the best loadings
// are eigenvectors, so only the uniquenesses are searched for.
import {
  countOf,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  type ProgressListener,
  readFiniteMatrix,
  readNewRows,
  readOptions,
  requireWhole,
  type Rules,
  runSteps,
  say,
  type Steps,
  type Variables,
  warning,
  withNames,
} from "../../core/index.js";
import { columnOf, rowsOf, sumOf } from "../../describe/index.js";
import { chisqCdf } from "../../distributions/index.js";
import { crossprod, dotOf, eigen, identity, matmul, minimize, multiply, solve } from "../../linalg/index.js";
import { numbered, matrixBy } from "../common/rows.js";
import { applyScaling, learnScaling, type Scaling } from "../common/scaling.js";
import { variablesOf } from "../common/training.js";
import { promax, transformBetween, varimax } from "./rotation.js";

export interface FactanalOptions {
  /**
   * How many factors. It has no default. A small `pValue` calls for more, and more than the variables can determine are
   * refused.
   */
  factors: number;
  /**
   * By default `"varimax"`, which gives each variable few large loadings and keeps the factors uncorrelated. `"promax"`
   * lets them correlate, for simpler loadings still. None changes the fit.
   */
  rotation?: "varimax" | "promax" | "none";
  onProgress?: ProgressListener;
}

export interface FactanalModel extends Scaling, Diagnosed {
  kind: "factanal";
  variables: Variables;
  rotation: "varimax" | "promax" | "none";
  /** Variables × factors. The factors are in order of their sums of squares, and each has a positive sum. */
  loadings: Matrix;
  /** The share of each variable's variance that is its own, and at least 0.005. */
  uniquenesses: Float64Array;
  /** Between the factors: the identity, except after `"promax"`. */
  correlations: Matrix;
  /** Samples × factors: Thomson's regression scores. */
  scores: Matrix;
  /** Variables × factors: what gives the scores from the scaled variables. */
  weights: Matrix;
  /** The chi-squared statistic of the test that there are no more factors. */
  statistic: number;
  df: number;
  /** That of the test, which has none without degrees of freedom. */
  pValue?: number;
}

const FACTANAL_OPTIONS = {
  factors: is.integer({ min: 1 }),
  rotation: is.oneOf("varimax", "promax", "none").or("varimax"),
  onProgress: is.progress(),
} satisfies Rules<FactanalOptions>;

const LEAST_UNIQUENESS = 0.005;
const LEAST_EIGENVALUE = 1e-12;
const SEARCH = { step: "factanal", tolerance: 1e-13, maxIterations: 2000 };

/** The best loadings for given uniquenesses, and how far the correlations then are from the model's. */
function fitAt({ cols, data }: Matrix, uniquenesses: Float64Array, factors: number): [Matrix, number] {
  const roots = uniquenesses.map(Math.sqrt);
  const { values, vectors } = eigen(
    matrixBy(cols, cols, (row, col) => data[row * cols + col] / (roots[row] * roots[col])),
  );
  const lengths = values.map((value) => Math.sqrt(Math.max(value - 1, 0)));
  const loadings = matrixBy(cols, factors, (row, col) => roots[row] * vectors.data[row * cols + col] * lengths[col]);
  const unexplained = values.filter((value, at) => at >= factors || value < 1);
  return [loadings, sumOf(unexplained.map((value) => value - Math.log(value) - 1))];
}

/** The search is over logarithms, in which the curvature is much the same for large uniquenesses and small. */
function* findUniquenesses(correlations: Matrix, inverse: Matrix, factors: number): Steps<Float64Array> {
  const { cols } = correlations;
  const objective = (logs: Float64Array, gradient: Float64Array): number => {
    const uniquenesses = logs.map(Math.exp);
    const [loadings, discrepancy] = fitAt(correlations, uniquenesses, factors);
    gradient.set(rowsOf(loadings).map((row, at) => (dotOf(row, row) - 1) / uniquenesses[at] + 1));
    return discrepancy;
  };
  const upper = new Float64Array(cols);
  const lower = upper.map(() => Math.log(LEAST_UNIQUENESS));
  const start = upper.map((_, at) => Math.log((1 - factors / (2 * cols)) / inverse.data[at * (cols + 1)]));
  const { point, converged } = yield* minimize(objective, start, { ...SEARCH, lower, upper });
  if (converged) return point.map((log, at) => (log === lower[at] ? LEAST_UNIQUENESS : Math.exp(log)));
  throw new EigengeneError("no-convergence", "factanal", "the likelihood's maximum was not found.", [
    say`lower ${option("factors")}`,
  ]);
}

function inOrder(loadings: Matrix): Matrix {
  const columns = Array.from({ length: loadings.cols }, (_, col) => columnOf(loadings, col));
  columns.sort((a, b) => dotOf(b, b) - dotOf(a, a));
  const signs = columns.map((column) => (sumOf(column) < 0 ? -1 : 1));
  return matrixBy(loadings.rows, loadings.cols, (row, col) => signs[col] * columns[col][row]);
}

function* factanalSteps(x: MatrixLike, options: FactanalOptions): Steps<FactanalModel> {
  const { factors, rotation } = readOptions("factanal", options, FACTANAL_OPTIONS);
  const samples = readFiniteMatrix("factanal", "x", x);
  const { rows, cols } = samples;
  const df = ((cols - factors) ** 2 - cols - factors) / 2;
  if (df < 0 || factors >= cols) {
    const problem = `${countOf(cols, "variable")} cannot determine ${countOf(factors, "factor")}.`;
    throw new EigengeneError("invalid-option", "factanal", problem, [say`lower ${option("factors")}`, "add variables"]);
  }
  const scaling = learnScaling("factanal", samples);
  const scaled = applyScaling(samples, scaling);
  const observed = rows > cols && multiply(crossprod(scaled), 1 / (rows - 1));
  if (!observed || eigen(observed).values[cols - 1] < LEAST_EIGENVALUE * cols) {
    const remedy = "give it more rows than columns, and no column that is constant or follows from others";
    throw new EigengeneError("degenerate-data", "factanal", say`the correlations of ${option("x")} are singular.`, [
      remedy,
    ]);
  }

  const inverse = solve(observed);
  const uniquenesses = yield* findUniquenesses(observed, inverse, factors);
  const [unrotated, discrepancy] = fitAt(observed, uniquenesses, factors);
  const colNames = numbered("Factor", factors);
  const rotated = rotation === "none" ? unrotated : { varimax, promax }[rotation](unrotated);
  const loadings = withNames(inOrder(rotated), { rowNames: samples.colNames, colNames });
  const correlations =
    rotation === "promax" ? solve(crossprod(transformBetween(unrotated, loadings))) : identity(factors);
  withNames(correlations, { rowNames: colNames, colNames });
  const weights = matmul(inverse, matmul(loadings, correlations));

  // Bartlett's factor brings the likelihood ratio closer to its chi-squared distribution.
  const statistic = (rows - 1 - (2 * cols + 5) / 6 - (2 * factors) / 3) * discrepancy;
  const heywood = `A uniqueness is at its lower bound of ${LEAST_UNIQUENESS} (a Heywood case), so the model may not suit.`;
  return {
    kind: "factanal",
    variables: variablesOf(samples),
    ...scaling,
    rotation,
    loadings,
    uniquenesses,
    correlations,
    scores: matmul(scaled, weights),
    weights,
    statistic,
    df,
    ...(df > 0 && { pValue: chisqCdf(statistic, df, false) }),
    ...diagnosed(uniquenesses.includes(LEAST_UNIQUENESS) ? [warning("heywood-case", heywood)] : []),
  };
}

/**
 * Maximum likelihood factor analysis, like R's `factanal`. `x` is samples × variables, and finite. `predict` gives the
 * factor scores of new samples.
 *
 * It needs more rows than columns, and no column that is constant or follows from others. It warns of a uniqueness at
 * its lower bound, and throws if the maximum is not found.
 *
 * @example
 * factanal([[1, 2, 1], [2, 1, 3], [3, 4, 2], [4, 3, 5], [5, 6, 6], [6, 5, 4]], { factors: 1 }).uniquenesses
 */
export function factanal(x: MatrixLike, options: FactanalOptions): FactanalModel {
  return runSteps(factanalSteps(x, options), options?.onProgress);
}

/** The factor scores of new samples. */
export function predictFactanal(model: FactanalModel, x: MatrixLike | Numbers): Matrix {
  requireWhole("predict", model.center instanceof Float64Array);
  return matmul(applyScaling(readNewRows(x, model.variables), model), model.weights);
}
