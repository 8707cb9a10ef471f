import {
  EigengeneError,
  fact,
  listSome,
  type Matrix,
  option,
  type Phrase,
  pickNumbers,
  say,
  type Steps,
} from "../../../core/index.js";
import { columnOf } from "../../../describe/index.js";
import { largestMagnitude } from "../../../linalg/index.js";
import { leastSquares, spreadOverColumns, type Triangle } from "../../fit/least-squares.js";
import { times } from "../../fit/matrices.js";
import { bestStart, descend, type Descent, MOST_ITERATIONS } from "./descend.js";
import type { Deviance } from "./deviance.js";
import { LINKS } from "./families.js";

export interface ColumnsFit extends Descent {
  /** The columns that are not aliased. Every other has the coefficient 0. */
  free: number[];
  /** The chosen columns under the first weights. */
  first: Triangle;
}

export interface IterationSettings {
  start?: Float64Array;
  maxIter?: number;
}

/** A coefficient takes part in a separation if its share of the last step is at least this. */
const DRIFTING_SHARE = 1e-4;

/** What is wrong with a separated fit: its `cause`, and the coefficients that it sends to infinity. */
export function describeSeparation(
  cause: string,
  columns: Float64Array[],
  { free, last }: ColumnsFit,
  names: string[],
): Phrase {
  const drifts = free.map((column, k) => Math.abs(last.estimates[k]) * largestMagnitude(columns[column]));
  const least = DRIFTING_SHARE * Math.max(...drifts);
  const drifting = free.filter((_, k) => drifts[k] > least).map((column) => names[column]);
  const terms = fact("terms", drifting, listSome(drifting));
  return say`Separation: ${cause}, so these have no finite estimate, and their errors and p-values mean nothing: ${terms}.`;
}

/** Points whose predictor keeps to one side of the mean response's, as nearly as the columns allow. */
function flatStarts(deviance: Deviance, free: number[]): Float64Array[] {
  const { columns, rows, scope } = deviance.design;
  const { weights, offset, mean, totalWeight } = deviance.outcomes;
  const level = LINKS[deviance.distribution.link](deviance.nearbyMean()(mean, totalWeight));
  const offsets = offset ? [offset.reduce((a, b) => Math.min(a, b)), offset.reduce((a, b) => Math.max(a, b))] : [0];
  const targets = offsets.map((shift) => new Float64Array(rows).fill(level - shift));
  const { coefficients } = leastSquares(
    scope.caller,
    free.map((column) => columns[column]),
    targets,
    { weights },
  );
  return coefficients.map((values) => placed(columns.length, free, values));
}

function placed(count: number, columns: number[], values: Float64Array): Float64Array {
  const coefficients = new Float64Array(count);
  columns.forEach((column, k) => (coefficients[column] = values[k] || 0));
  return coefficients;
}

/** Fits the model of some of the design's columns, and leaves `deviance` at the optimum. */
export function* fitColumns(
  deviance: Deviance,
  chosen: number[],
  { start, maxIter = MOST_ITERATIONS }: IterationSettings = {},
): Steps<ColumnsFit> {
  const { columns, scope } = deviance.design;
  const { triangle: first, estimates } = yield* deviance.regressResponse(chosen);
  const free = first.kept.map((position) => chosen[position]);
  const usual =
    (yield* bestStart(deviance, [placed(columns.length, chosen, estimates)], free)) ??
    (yield* bestStart(deviance, flatStarts(deviance, free), free));
  const given = start?.map((value, column) => (free.includes(column) ? value : 0));
  const from = given ? yield* bestStart(deviance, [given], free) : usual;
  if (!from) {
    const { family, link } = deviance.distribution;
    const subject = start ? option("start") : "every start that was tried";
    const problem = say`under the ${link} link, ${subject} puts a mean outside the range of the ${family} family.`;
    const remedies = [say`give a ${option("start")} that does not`, say`use another ${option("link")}`];
    throw new EigengeneError(start ? "invalid-option" : "no-convergence", scope.caller, problem, remedies);
  }
  const spent = start ? 0 : 1;
  const descent = yield* descend(deviance, from, free, maxIter - spent);
  if (start && usual) {
    // Far from the optimum the weights underflow and the deviance is flat, so a descent from there may end anywhere.
    const { last, outcome, value } = descent;
    const hasLostColumns = last.triangle.kept.length < free.length;
    const isCutShort = outcome === "unfinished" && maxIter < MOST_ITERATIONS;
    const isSound = outcome === "converged" && value <= usual.value && deviance.drift(free, last.estimates) === "none";
    if (hasLostColumns || !(isSound || isCutShort)) return yield* fitColumns(deviance, chosen, { maxIter });
  }
  return { ...descent, iterations: descent.iterations + spent, free, first };
}

/** The triangle at the optimum, with the aliased columns put back as the combinations of the others that they are. */
export function fullTriangle({ first, last }: Pick<ColumnsFit, "first" | "last">): Triangle {
  const { reduced, inverse } = last.triangle;
  const kept = last.triangle.kept.map((position) => first.kept[position]);
  const { cols } = first.reduced;
  const full: Matrix = { rows: reduced.rows, cols, data: new Float64Array(reduced.rows * cols) };
  for (let col = 0; col < cols && reduced.rows > 0; col++) {
    const position = first.kept.indexOf(col);
    const entries =
      position >= 0 ? columnOf(reduced, position) : times(reduced, times(first.inverse, columnOf(first.reduced, col)));
    entries.forEach((entry, row) => (full.data[row * cols + col] = entry));
  }
  return { kept, reduced: full, inverse };
}

/** A value for each column, with `NaN` for those that are not `kept`. */
export function estimatesAt({ coefficients }: Descent, kept: number[]): Float64Array {
  return spreadOverColumns(kept, coefficients.length, pickNumbers(coefficients, kept));
}
