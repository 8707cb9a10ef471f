import {
  countOf,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  didYouMean,
  EigengeneError,
  findNonFinite,
  type Frame,
  is,
  isRecord,
  type ModelData,
  type Numbers,
  option,
  type Phrase,
  readModelData,
  readOptions,
  type Rules,
  say,
  show,
  warning,
} from "../../core/index.js";
import { euclideanLength } from "../../linalg/index.js";
import { Evaluator } from "../design/evaluate.js";
import { omitIncomplete, readWeights, requireRowsToFit, showRow } from "../design/frame.js";
import { type Coefficient, coefficientTable } from "../fit/coefficients.js";
import { countObservations, exactnessWarnings, type GaussianSummary, summarizeResiduals } from "../fit/gaussian.js";
import type { Triangle } from "../fit/least-squares.js";
import { applyOperator } from "../formula/arithmetic.js";
import { standardErrors } from "../fit/triangle.js";
import { namesReadBy, spell } from "../formula/expression.js";
import { type Formula, parseFormula, requireLeft } from "../formula/parse.js";
import { formulaError } from "../formula/source.js";
import { compileCurve, type CurveModel, curveTangent, curveValues, numericFrame } from "./curve.js";
import { levenbergMarquardt, type CurveMinimum, pointAt, type CurveProblem } from "./minimize.js";

export interface NlsOptions {
  /**
   * A first guess for each parameter, by its name. The coefficients come in this order. Where the sum of squares has
   * several minima, it decides which is found.
   */
  start: Readonly<Record<string, number>>;
  /** A weight for each row of the data, inversely proportional to its variance. */
  weights?: Numbers;
  /** The most steps. By default 2,000. A search that ends sooner costs no more for a higher limit. */
  maxIter?: number;
}

export interface NlsFit extends GaussianSummary, Diagnosed {
  kind: "nls";
  coefficients: Coefficient[];
  /** Whether the search reached a minimum. If not, there is a warning. */
  converged: boolean;
  iterations: number;
  /** One for each complete row. */
  fitted: Float64Array;
  /** The observed less the fitted values, without weights. */
  residuals: Float64Array;
  /** @internal */
  model: CurveModel;
  /** @internal */
  triangle: Triangle;
}

export const MAX_ITER = 2000;

function isStart(value: unknown): value is Record<string, number> {
  return isRecord(value) && Object.keys(value).length > 0 && Object.values(value).every(Number.isFinite);
}

const NLS_OPTIONS = {
  start: is.satisfying("an object with a number for each parameter, such as { a: 1, b: 0.5 }", isStart),
  weights: is.data().optional(),
  maxIter: is.integer({ min: 1 }).or(MAX_ITER),
} satisfies Rules<NlsOptions>;

function checkNames(formula: Formula, { columns }: Frame, parameters: string[]): void {
  const used = namesReadBy(formula.right);
  const known = [...parameters, ...columns.keys(), "pi"];
  const stray = used.find(({ name }) => !known.includes(name));
  if (stray) {
    const problem = say`${{ name: stray.name }} is neither a column nor a parameter.${didYouMean(stray.name, known)}`;
    throw formulaError(formula, stray.at, problem, { remedies: [say`give it a value in ${option("start")}`] });
  }
  const idle = parameters.find((parameter) => !used.some(({ name }) => name === parameter));
  if (idle === undefined) return;
  throw new EigengeneError(
    "invalid-option",
    "nls",
    say`${option("start")} has ${{ name: idle }}, which the formula does not use.`,
    ["remove it"],
  );
}

function observationsOf({ response, frame }: CurveModel): Float64Array {
  return curveValues({ type: "variable", label: response }, frame, new Float64Array());
}

export function problemOf(caller: string, model: CurveModel): CurveProblem {
  const { curve, frame } = model;
  const { weights } = frame;
  const y = observationsOf(model);
  const roots = weights?.map(Math.sqrt);
  const weigh = (values: Float64Array): Float64Array => (roots ? applyOperator("*", values, roots) : values);
  const residualsOf = (values: Float64Array): Float64Array => weigh(applyOperator("-", y, values));
  return {
    caller,
    residuals: (parameters) => residualsOf(curveValues(curve, frame, parameters)),
    linearize(parameters) {
      const { values, columns } = curveTangent(caller, curve, frame, parameters);
      return { residuals: residualsOf(values), jacobian: columns.map(weigh) };
    },
    size: euclideanLength(weigh(y)),
  };
}

export function readCurveModel(
  text: string,
  data: unknown,
  names: string[],
  weights: unknown,
): [CurveModel, Diagnostic[]] {
  const formula = parseFormula("nls", text);
  const left = requireLeft(formula, "y ~ a * x^b");
  const table = readModelData("nls", "data", data);
  checkNames(formula, table, names);
  const evaluator = new Evaluator(formula, table);
  const { curve, variables } = compileCurve(evaluator, formula.right, names);
  const response = spell(left);
  const everyRow = numericFrame(evaluator, table.rows, { [response]: left, ...variables });
  if (weights !== undefined) everyRow.weights = readWeights("nls", weights, table.rows);
  // A curve may be finite where a part of it is not, as a logistic in log(dose) is at dose 0.
  const frame = omitIncomplete("nls", everyRow, (label) => label !== response);
  requireRowsToFit("nls", frame);
  const n = countObservations(frame);
  if (n <= names.length) {
    const message = `${countOf(names.length, "parameter")} cannot be judged by ${countOf(n, "row")}. Use more rows.`;
    throw new EigengeneError("degenerate-data", "nls", message);
  }
  return [
    { formula: text, response, curve, frame, recipe: { variables, learnt: evaluator.learnt } },
    evaluator.diagnostics,
  ];
}

function anotherStart(): Phrase {
  return say`try another ${option("start")}`;
}

function badStart({ curve, frame }: CurveModel, start: Float64Array): EigengeneError {
  const { values, columns } = curveTangent("nls", curve, frame, start);
  const row = [values, ...columns].map(findNonFinite).find((index) => index >= 0) ?? 0;
  return new EigengeneError(
    "non-finite",
    "nls",
    `at the start, the curve or its slope is not finite in ${showRow(frame, row)}.`,
    [anotherStart()],
  );
}

export function summarizeCurve(
  model: CurveModel,
  problem: CurveProblem,
  names: string[],
  { parameters, length, tangent, iterations, converged }: CurveMinimum,
  diagnostics: Diagnostic[],
): NlsFit {
  const { kept, reduced, inverse } = tangent;
  const summary = summarizeResiduals(model.frame, names.length, length);
  const fitted = curveValues(model.curve, model.frame, parameters);
  return {
    kind: "nls",
    coefficients: coefficientTable(names, parameters, standardErrors(tangent, summary.sigma), summary.dfResidual),
    ...summary,
    converged,
    iterations,
    fitted,
    residuals: applyOperator("-", observationsOf(model), fitted),
    ...diagnosed([...diagnostics, ...exactnessWarnings(summary, problem.size)]),
    model,
    triangle: { kept, reduced, inverse },
  };
}

/**
 * Fits a curve by nonlinear least squares, like R's `nls` with its `summary`. The right side of the formula is plain
 * arithmetic on columns and on the parameters that `start` names. The search is Levenberg and Marquardt's, with exact
 * derivatives.
 *
 * Incomplete rows are left out, and more must remain than there are parameters. It throws if the curve is not finite at
 * the start, or if the data cannot tell some parameters apart.
 *
 * @example
 * nls("rate ~ top * x / (half + x)", { x: [1, 2, 4, 8, 16], rate: [2.1, 3.2, 5.1, 6.6, 8.1] }, { start: { top: 9, half: 2 } })
 */
export function nls(formula: string, data: ModelData, options: NlsOptions): NlsFit {
  const { start, weights, maxIter } = readOptions("nls", options, NLS_OPTIONS);
  const names = Object.keys(start);
  const guess = Float64Array.from(Object.values(start));
  const [model, diagnostics] = readCurveModel(formula, data, names, weights);
  const problem = problemOf("nls", model);
  const first = pointAt(problem, guess);
  if (!first) throw badStart(model, guess);

  const minimum = levenbergMarquardt(problem, first, maxIter);
  const loose = names.find((_, index) => !minimum.tangent.kept.includes(index));
  if (loose !== undefined) {
    const message = `the gradient is singular where the search ended, so the data do not determine ${show(loose)}.`;
    throw new EigengeneError("degenerate-data", "nls", message, [anotherStart(), "use a curve with fewer parameters"]);
  }
  if (!minimum.converged) {
    const problem = `The search ended after ${countOf(minimum.iterations, "step")} without reaching a minimum.`;
    diagnostics.push(warning("not-converged", problem, anotherStart()));
  }
  return summarizeCurve(model, problem, names, minimum, diagnostics);
}
