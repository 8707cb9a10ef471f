// Cortes and Vapnik (1995), "Support-vector networks", with a machine for each pair of classes and a vote among them.
import {
  countOf,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  is,
  isList,
  type Labels,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  pickRows,
  type ProgressListener,
  readNewRows,
  readOptions,
  readSparse,
  requireWhole,
  rowsByCode,
  type Rules,
  runSteps,
  say,
  set,
  type SparseMatrix,
  type Steps,
  type Variables,
  warning,
  withNames,
} from "../../core/index.js";
import { rowsOf } from "../../describe/index.js";
import { logAdd } from "../../distributions/index.js";
import { classPrediction, type ClassPrediction, fromLogWeights } from "../common/prediction.js";
import { applyScaling, learnScaling, type Scaling } from "../common/scaling.js";
import { MOST_CLASSES, readClassification, variablesOf } from "../common/training.js";
import { calibrate, favour, LEAST_SLOPE } from "./probabilities.js";
import { decisionSums, KERNELS, type Similarity } from "./similarity.js";
import { MOST_STEPS, type DualPoint, solveMachine } from "./solve.js";

export interface SvmOptions {
  /**
   * By default `"radial"`, whose boundary can take any shape. `"linear"` suits more variables than samples.
   * `"polynomial"` is (`gamma` × product + `coef0`) to the power `degree`, and `"sigmoid"` can have several optima.
   */
  kernel?: Similarity["kernel"];
  /**
   * The price of a sample on the wrong side of the margin. By default 1. A higher one follows the samples more closely,
   * noise included, and takes longer.
   */
  cost?: number;
  /**
   * What multiplies a product or a squared distance in the kernel. By default 1 over the number of columns. A higher
   * one bends the boundary more.
   */
  gamma?: number;
  /** The power of the polynomial kernel. By default 3. A higher one bends the boundary more. */
  degree?: number;
  /**
   * What is added to the product in the polynomial and sigmoid kernels. By default 0. A higher one gives the lower
   * powers more weight.
   */
  coef0?: number;
  /**
   * Whether columns are standardised first, as they are by default. Otherwise those with large units lead, and the fit
   * may be slow.
   */
  scale?: boolean;
  /** How far from optimal the decision values may be. By default 0.001. A smaller one takes longer. */
  tolerance?: number;
  onProgress?: ProgressListener;
}

export interface SvmModel extends Similarity, Diagnosed {
  kind: "svm";
  levels: string[];
  variables: Variables;
  /** How the columns were standardised, if they were. */
  scaling?: Scaling;
  cost: number;
  /** How many were learnt from. */
  samples: number;
  /** The rows of `x` that are support vectors. */
  index: Int32Array;
  /** Those rows, as scaled. */
  supportVectors: Matrix;
  /**
   * One for each pair of levels, by their indices. Its decision value is positive for `first`, and times `slope` is the
   * log odds.
   */
  machines: { first: number; second: number; intercept: number; slope: number }[];
  /** A row for each machine and a column for each support vector. */
  coefficients: SparseMatrix;
}

export interface SvmPrediction extends ClassPrediction {
  /** A column for each machine, named "a/b" where it is positive for a. */
  decisionValues: Matrix;
}

const SVM_OPTIONS = {
  kernel: is.oneOf(...KERNELS).or("radial"),
  cost: is.number({ above: 0 }).or(1),
  gamma: is.number({ above: 0 }).optional(),
  degree: is.integer({ min: 1, max: 100 }).or(3),
  coef0: is.number().or(0),
  scale: is.boolean().or(true),
  tolerance: is.number({ min: 1e-10, max: 1 }).or(0.001),
  onProgress: is.progress(),
} satisfies Rules<SvmOptions>;

/**
 * A support vector classifier, like `svm` in R's e1071 package. `x` is samples × variables, and finite. There is a
 * machine for each pair of classes, and they vote. A tie goes to the class that comes first in the data.
 *
 * A machine's probabilities come from a logistic curve that is fitted by cross-validation, and always rank the
 * predicted class first. One that has not converged in 10 million steps gives even odds, with a warning. Time grows
 * with about the square of the rows, and at most 128 MiB of the kernel matrix is kept.
 *
 * @example
 * predict(svm([[1, 2], [2, 1], [6, 7], [7, 5]], ["a", "a", "b", "b"], { kernel: "linear" }), [[6, 6]]).classes
 */
export function svm(x: MatrixLike, classes: Labels, options?: SvmOptions): SvmModel {
  return runSteps(svmSteps(x, classes, options), options?.onProgress);
}

function* svmSteps(x: MatrixLike, classes: Labels, options?: SvmOptions): Steps<SvmModel> {
  const { kernel, cost, gamma, degree, coef0, scale, tolerance } = readOptions("svm", options, SVM_OPTIONS);
  const { x: samples, levels, codes } = readClassification("svm", x, classes, MOST_CLASSES);
  const scaling = scale ? learnScaling("svm", samples) : undefined;
  const settings = { kernel, cost, gamma: gamma ?? 1 / samples.cols, degree, coef0 };
  const problem = { ...settings, tolerance, x: scaling ? applyScaling(samples, scaling) : samples };
  const members = rowsByCode(codes, levels.length);
  const appearing = [...new Set(codes)];
  const pairs = appearing.flatMap((first, i) => appearing.slice(i + 1).map((second) => ({ first, second })));

  const machines: SvmModel["machines"] = [];
  const supports: DualPoint[][] = [];
  const doubts: Diagnostic[] = [];
  function* addMachine(first: number, second: number): Steps<void> {
    const { support, intercept, converged } = yield* solveMachine(problem, members[first], members[second]);
    const slope = converged ? yield* calibrate(problem, members[first], members[second]) : LEAST_SLOPE;
    machines.push({ first, second, intercept, slope });
    supports.push(support.sort((a, b) => a.row - b.row));
    if (converged) return;
    const machine = say`The machine for ${{ first: levels[first] }} and ${{ second: levels[second] }}`;
    const remedies = [...(scale ? [] : [set("scale", true)]), say`lower ${option("cost")}`];
    doubts.push(
      warning("not-converged", say`${machine} did not converge in ${countOf(MOST_STEPS, "step")}.`, ...remedies),
    );
  }
  for (const [done, { first, second }] of pairs.entries()) {
    for (const { step } of addMachine(first, second)) yield { step, done, total: pairs.length };
    yield { step: "svm", done: done + 1, total: pairs.length };
  }

  const entries = supports.flat();
  const index = Int32Array.from(new Set(entries.map(({ row }) => row))).sort();
  const places = new Int32Array(samples.rows);
  index.forEach((row, place) => (places[row] = place));
  const rowPointers = new Int32Array(pairs.length + 1);
  supports.forEach(({ length }, machine) => (rowPointers[machine + 1] = rowPointers[machine] + length));
  return {
    kind: "svm",
    ...settings,
    levels,
    variables: variablesOf(samples),
    scaling,
    samples: samples.rows,
    index,
    supportVectors: pickRows(problem.x, index),
    machines,
    coefficients: {
      rows: pairs.length,
      cols: index.length,
      rowPointers,
      colIndices: Int32Array.from(entries, ({ row }) => places[row]),
      values: Float64Array.from(entries, ({ coefficient }) => coefficient),
    },
    ...diagnosed(doubts),
  };
}

export function predictSvm(model: SvmModel, x: MatrixLike | Numbers): SvmPrediction {
  const { levels, scaling, machines, supportVectors } = model;
  requireWhole("predict", isList(model.coefficients.values) && machines.length > 0);
  const coefficients = readSparse("predict", "model.coefficients", model.coefficients);
  const rows = readNewRows(x, model.variables);
  requireWhole("predict", supportVectors.rows === coefficients.cols && supportVectors.cols === rows.cols);
  const scaled = scaling ? applyScaling(rows, scaling) : rows;
  const decisions = runSteps(decisionSums("predict", model, scaled, supportVectors, coefficients));
  // A tied vote goes to the class that came first in the training data.
  const appearing = [...new Set(machines.flatMap(({ first, second }) => [first, second]))];
  const weights = new Float64Array(rows.rows * levels.length);
  const winners = rowsOf(decisions).map((values, row) => {
    const votes = levels.map(() => 0);
    // A class's weight is 1 / (1 + the sum of the odds against it).
    const logs = weights.subarray(row * levels.length, (row + 1) * levels.length);
    for (const [at, { first, second, intercept, slope }] of machines.entries()) {
      values[at] += intercept;
      votes[values[at] > 0 ? first : second]++;
      logs[first] = -logAdd(-logs[first], -slope * values[at]);
      logs[second] = -logAdd(-logs[second], slope * values[at]);
    }
    const winner = appearing.reduce((best, code) => (votes[code] > votes[best] ? code : best));
    favour(fromLogWeights(logs, levels.length), winner);
    return winner;
  });
  const colNames = machines.map(({ first, second }) => `${levels[first]}/${levels[second]}`);
  const decisionValues = withNames(decisions, { rowNames: rows.rowNames, colNames });
  return { ...classPrediction(rows, levels, weights, winners), decisionValues };
}
