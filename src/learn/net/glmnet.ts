// The elastic net of Zou and Hastie (2005), "Regularization and variable selection via the elastic net", for generalized
// linear models and for Cox's: Simon, Friedman, Hastie and Tibshirani (2011), "Regularization paths for Cox's
// proportional hazards model via coordinate descent".
import {
  countOf,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  type Labels,
  type Matrix,
  type MatrixLike,
  option,
  readOptions,
  runSteps,
  say,
  showNumber,
  type SparseMatrix,
  type Variables,
  warning,
  withNames,
  zeros,
} from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import type { Survival } from "../common/follow-up.js";
import { variablesOf } from "../common/training.js";
import { followPaths, type PathPoint, type Paths } from "./paths.js";
import { type GlmnetOptions, NET_OPTIONS, type NetFamily, type NetProblem, readNetProblem } from "./problem.js";
import { isSeparated } from "./separation.js";

export interface PathRow {
  lambda: number;
  /** How many coefficients are not 0. */
  kept: number;
  /** The share of the null model's deviance, on the rows that were fitted. */
  devianceExplained: number;
}

/** What `glmnet` and `cvGlmnet` both give. */
export interface NetPath extends Diagnosed {
  /** What was fitted, as lines of text. */
  description: string[];
  family: NetFamily;
  alpha: number;
  /** From the largest down. */
  lambda: Float64Array;
  /** For each lambda. Cox's model has none, and has here what makes the mean of the fitted predictors 0. */
  intercept: Float64Array;
  /** A row for each lambda and a column for each variable, in the units of `x`. */
  coefficients: Matrix;
  /** Each variable's standard deviation, by which coefficients can be compared. */
  scales: Float64Array;
  /** For `"binomial"`: the controls, and then the class whose odds are modelled. */
  levels?: string[];
  hasOffset: boolean;
  variables: Variables;
}

export interface GlmnetFit extends NetPath {
  kind: "glmnet";
  table: PathRow[];
}

function pathWarnings(problem: NetProblem, points: PathPoint[]): Diagnostic[] {
  const remedy = say`use a larger ${option("lambda")}`;
  if (isSeparated(problem, points)) {
    const cause = "Separation: a variable that has no penalty has no finite coefficient, and the others mean nothing.";
    return [warning("separation", cause, say`give every column a ${option("penaltyFactor")} above 0`, remedy)];
  }
  const unsettled = points.find(({ converged }) => !converged);
  if (!unsettled) return [];
  return [
    warning("not-converged", `The fit did not converge at a penalty of ${showNumber(unsettled.lambda)}.`, remedy),
  ];
}

export function describePath(problem: NetProblem, { points, scales }: Paths): NetPath & { table: PathRow[] } {
  const { caller, x, family, alpha, levels, offset } = problem;
  const coefficients = withNames(zeros(caller, points.length, x.cols), { colNames: x.colNames });
  const table = points.map(({ lambda, columns, values, devianceExplained }, row) => {
    columns.forEach((col, k) => (coefficients.data[row * x.cols + col] = values[k]));
    return { lambda, kept: columns.length, devianceExplained };
  });
  const method = alpha === 1 ? "Lasso" : alpha === 0 ? "Ridge regression" : `Elastic net with alpha = ${alpha}`;
  const classes = levels ? `, ${levels[1]} against ${levels[0]}` : "";
  return {
    description: [`${method} (${family}${classes}): ${countOf(x.rows, "sample")}, ${countOf(x.cols, "variable")}`],
    family,
    alpha,
    lambda: Float64Array.from(points, ({ lambda }) => lambda),
    intercept: Float64Array.from(points, ({ intercept }) => intercept),
    coefficients,
    table,
    scales,
    ...(levels && { levels }),
    hasOffset: offset !== undefined,
    variables: variablesOf(x),
    ...diagnosed([...problem.diagnostics, ...pathWarnings(problem, points)]),
  };
}

/**
 * Fits the lasso or the elastic net along a path of penalties, like R's `glmnet`. `x` is samples × variables, dense or
 * sparse, and finite. `y` is numbers, two classes, or `{ time, status }`, with none missing, and must vary.
 *
 * The penalty pulls every coefficient towards 0, so none has a standard error. It warns where a fit does not converge,
 * or a variable without a penalty separates the outcomes.
 *
 * @example
 * const x = { glucose: [4.8, 5.1, 5.3, 7.9, 8.4, 8.8], lactate: [1.1, 2.3, 1.6, 1.2, 2.1, 1.4] };
 * glmnet(x, [31, 35, 34, 52, 58, 60], { lambda: [5, 0.5] }).coefficients;
 */
export function glmnet(x: MatrixLike | SparseMatrix, y: Labels | Survival, options?: GlmnetOptions): GlmnetFit {
  const settings = readOptions("glmnet", options, NET_OPTIONS);
  const problem = readNetProblem("glmnet", x, y, settings);
  const steps = withScopeSteps("glmnet", (scope) => followPaths(scope, problem));
  return { kind: "glmnet", ...describePath(problem, runSteps(steps, settings.onProgress)) };
}
