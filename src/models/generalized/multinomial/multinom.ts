import {
  countOf,
  diagnosed,
  EigengeneError,
  type Matrix,
  type ModelData,
  readOptions,
  runSteps,
  show,
  type Steps,
  warning,
} from "../../../core/index.js";
import { columnOf, rowsOf } from "../../../describe/index.js";
import { withScopeSteps } from "../../../engine/index.js";
import { euclideanLength } from "../../../linalg/index.js";
import { designColumns } from "../../design/design.js";
import { type Model, readModel, responseOf } from "../../design/model.js";
import { type Categorical, factorOf, usedLevels, withLevels } from "../../design/values.js";
import { aliasWarnings, type Coefficient, coefficientTable } from "../../fit/coefficients.js";
import type { Fit } from "../../fit/contract.js";
import { countObservations } from "../../fit/gaussian.js";
import { leastSquares, spreadOverColumns } from "../../fit/least-squares.js";
import { bindColumns, times } from "../../fit/matrices.js";
import { inBasis } from "../../fit/triangle.js";
import { descend, type Descent } from "../irls/descend.js";
import { convergenceWarnings, ITERATIVE_OPTIONS, type IterativeOptions } from "../iterative.js";
import { type Classes, MultinomialDeviance } from "./objective.js";

/** An effect on the log odds of `level` against the first level. */
export interface MultinomCoefficient extends Coefficient {
  level: string;
}

export interface MultinomFit extends Fit {
  kind: "multinom";
  /** The classes, with the baseline first. */
  levels: string[];
  /** Level by level, from the second. */
  coefficients: MultinomCoefficient[];
  deviance: number;
  aic: number;
  /** For each complete row, the probability of each level. */
  fitted: Matrix;
  converged: boolean;
  /** Whether the likelihood has no maximum, because some estimates grow without limit. */
  separated: boolean;
  iterations: number;
  /** @internal */
  model: Model;
}

/** An iteration takes time by the square of the levels and the cube of the coefficients. */
const MOST_LEVELS = 200;
const MOST_COEFFICIENTS = 3000;

/** Newton's method seldom takes more, unless some row has a huge value. */
const MANY_ITERATIONS = 15;

const SEPARATION =
  "Separation: some fitted probabilities tend to 0, so some estimates are not finite, and their errors and p-values mean nothing.";

function readClasses(model: Model): Categorical {
  const response = responseOf(model);
  const name = `the response ${show(model.response)}`;
  if (response.kind === "numeric" && response.columns.length > 1) {
    throw new EigengeneError(
      "invalid-argument",
      "multinom",
      `${name} has several columns. Give a row for each level, with its count as the weight.`,
    );
  }
  const classes = factorOf(response);
  const levels = usedLevels(classes);
  if (levels.length < 2) {
    throw new EigengeneError("degenerate-data", "multinom", `${name} has one level, but needs two or more.`);
  }
  if (levels.length > MOST_LEVELS || (levels.length - 1) * model.design.columnNames.length > MOST_COEFFICIENTS) {
    const limits = `the limits are ${MOST_LEVELS} levels and ${countOf(MOST_COEFFICIENTS, "coefficient")}`;
    throw new EigengeneError(
      "limit-exceeded",
      "multinom",
      `${name} has ${countOf(levels.length, "level")}, and ${limits}. Merge levels, or drop terms.`,
    );
  }
  return withLevels(classes, levels);
}

/** Each level's share of a vector, taken from the orthonormal basis back to the design's columns. */
function fromBasis(inverse: Matrix, values: Float64Array): Float64Array {
  const result = new Float64Array(values.length);
  for (let start = 0; start < values.length; start += inverse.rows) {
    result.set(times(inverse, values.subarray(start, start + inverse.rows)), start);
  }
  return result;
}

/** `inverse` makes the columns orthonormal, so that the normal equations lose no digits to collinear ones. */
function fitInBasis(
  columns: Float64Array[],
  inverse: Matrix,
  classes: Classes,
  maxIter: number,
): Steps<Descent & { inverse: Matrix; probabilities: Float64Array[] }> {
  const rows = classes.codes.length;
  const start = new Float64Array(columns.length * (classes.count - 1));
  return withScopeSteps("multinom", function* (scope) {
    scope.require(8 * (rows * (columns.length + 8) + 3 * start.length ** 2));
    const objective = new MultinomialDeviance(scope, inBasis(columns, inverse, rows), classes);
    const from = { coefficients: start, value: yield* objective.evaluate(start) };
    const descent = yield* descend(objective, from, [...start.keys()], maxIter);
    return { ...descent, inverse, probabilities: objective.probabilities };
  });
}

/**
 * Fits a multinomial logistic regression by maximum likelihood, like nnet's `multinom`. The baseline is the first level
 * or, of two in text, one that is a usual word for the reference, such as "control". Give counts as a row for each
 * level, with the count as its weight.
 *
 * Incomplete rows are left out. It warns of separation, and throws for an offset or a response of one level. `predict`,
 * `confint` and `vcov` act on the fit.
 *
 * @example
 * multinom("type ~ size", { type: ["a", "b", "a", "c", "b", "a", "c", "b", "c"], size: [1, 2, 3, 4, 5, 6, 7, 8, 9] }).coefficients
 */
export function multinom(formula: string, data: ModelData, options?: IterativeOptions): MultinomFit {
  const { maxIter, onProgress, ...settings } = readOptions("multinom", options, ITERATIVE_OPTIONS);
  const model = readModel("multinom", formula, data, settings);
  const { levels, codes } = readClasses(model);
  const { rows, offset, omitted, weights = new Float64Array(rows).fill(1) } = model.frame;
  const columns = designColumns("multinom", model.design, model.frame);
  const { kept, inverse: evenBasis } = leastSquares("multinom", columns, [weights], { weights });
  if (offset || kept.length === 0) {
    throw new EigengeneError(
      "invalid-argument",
      "multinom",
      `the formula ${offset ? "can have no offset. Leave it out" : "has nothing to estimate. Add a term"}.`,
    );
  }
  const independent = kept.map((column) => columns[column]);
  const size = kept.length * (levels.length - 1);
  const classes = { codes, count: levels.length, weights };
  let fit = runSteps(fitInBasis(independent, evenBasis, classes, maxIter), onProgress);
  if (fit.outcome !== "separated" && fit.iterations > MANY_ITERATIONS) {
    // A row with a huge value shapes the basis, though it ends with no weight. Without it the others keep their digits.
    const { probabilities } = fit;
    const informative = weights.map((weight, row) => weight * (1 - probabilities[codes[row]][row]));
    const better = leastSquares("multinom", independent, [weights], { weights: informative });
    if (better.kept.length === kept.length) {
      fit = runSteps(fitInBasis(independent, better.inverse, classes, maxIter), onProgress);
    }
  }
  const { inverse } = fit;

  const roots = Array.from(fit.coefficients, (_, k) => fromBasis(inverse, columnOf(fit.last.triangle.inverse, k)));
  const terms = levels.slice(1).flatMap(() => model.design.columnNames);
  const triangle = {
    kept: levels.slice(1).flatMap((_, k) => kept.map((column) => k * columns.length + column)),
    inverse: bindColumns("multinom", roots, size),
  };
  const estimates = spreadOverColumns(triangle.kept, terms.length, fromBasis(inverse, fit.coefficients));
  const errors = spreadOverColumns(triangle.kept, terms.length, rowsOf(triangle.inverse).map(euclideanLength));
  const table = coefficientTable(terms, estimates, errors, Infinity);
  const separated = fit.outcome === "separated";
  return {
    kind: "multinom",
    levels,
    coefficients: table.map((row, k) => ({ level: levels[1 + Math.floor(k / columns.length)], ...row })),
    deviance: fit.value,
    aic: fit.value + 2 * size,
    fitted: { ...bindColumns("multinom", fit.probabilities, rows), colNames: [...levels] },
    converged: fit.outcome === "converged",
    separated,
    iterations: fit.iterations,
    n: countObservations(model.frame),
    omitted,
    ...diagnosed([
      ...model.diagnostics,
      ...aliasWarnings(table.slice(0, columns.length)),
      ...convergenceWarnings(fit),
      ...(separated ? [warning("separation", SEPARATION, "merge rare levels", "drop terms")] : []),
    ]),
    model,
    triangle,
  };
}
