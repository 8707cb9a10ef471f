// The columns to regress out, as an orthonormal basis: modified Gram-Schmidt, taken twice (Giraud and others, 2005).
import {
  countOf,
  type Diagnostic,
  EigengeneError,
  isFactor,
  type Label,
  type Matrix,
  option,
  readFactor,
  say,
  type Steps,
  warning,
  type Words,
  zeros,
} from "../../core/index.js";
import { withUsedLevels } from "../../io/index.js";
import { addMultiple, dotOf, euclideanLength } from "../../linalg/index.js";
import { CSV_HEADINGS } from "../headings.js";
import type { Context } from "../step.js";

/** Each takes 16 bytes for every cell. */
const MOST_COLUMNS = 100;

/** With less of its length left, a column is one of those before it, but for rounding. */
const ALIASED_SHARE = 1e-7;

const REMOVE: Words = say`take it out of ${option("regressOut")}`;

/** Cells × columns, of which the first is constant. */
export function* covariateBasis(
  context: Context,
  names: string[],
): Steps<{ basis: Matrix; diagnostics: Diagnostic[] }> {
  const { caller } = context;
  const { cells } = context.view();
  const axes: Float64Array[] = [new Float64Array(cells).fill(1 / Math.sqrt(cells))];
  const diagnostics: Diagnostic[] = [];
  for (const [index, column] of names.entries()) {
    const before = axes.length;
    for (const values of covariatesOf(context, column, MOST_COLUMNS + 1 - before)) {
      if (orthonormalize(values, axes)) axes.push(values);
      yield { step: "covariates", done: index, total: names.length };
    }
    if (axes.length >= cells) {
      const problem = say`regressing out ${{ column }} leaves nothing of ${countOf(cells, "kept cell")}.`;
      throw new EigengeneError("degenerate-data", caller, problem, [REMOVE]);
    }
    if (axes.length > before) continue;
    const problem = say`Regressing out ${{ column }} changes nothing: it is constant, or follows from the columns before it.`;
    diagnostics.push(warning("covariate-aliased", problem, REMOVE));
  }
  const basis = zeros(caller, cells, axes.length);
  for (const [col, axis] of axes.entries()) {
    for (let cell = 0; cell < cells; cell++) basis.data[cell * basis.cols + col] = axis[cell];
  }
  return { basis, diagnostics };
}

/** A column of numbers as it is, or an indicator for each category but the first. */
function* covariatesOf(context: Context, column: string, room: number): Generator<Float64Array> {
  const { caller } = context;
  const stored = Object.keys(CSV_HEADINGS).find((name) => CSV_HEADINGS[name] === column && column !== "cluster");
  const values = context.column(context.columnNames().includes(column) ? column : (stored ?? column), REMOVE);
  const labels = isFactor(values) ? [] : Array.from<Label>(values);
  const isNumeric = labels.some((label) => typeof label === "number");
  const numbers = isNumeric ? Float64Array.from(labels, (label) => Number(label ?? NaN)) : undefined;
  const { levels, codes } = numbers ? { levels: [], codes: [] } : withUsedLevels(readFactor(caller, column, values));

  const missing = (numbers?.filter((value) => !Number.isFinite(value)) ?? codes.filter((code) => code < 0)).length;
  if (missing > 0) {
    const problem = say`${{ column }} cannot be regressed out, since it has no value for ${countOf(missing, "kept cell")}.`;
    throw new EigengeneError("non-finite", caller, problem, [REMOVE, "leave those cells out"]);
  }
  if ((numbers ? 1 : levels.length - 1) > room) {
    const problem = say`with ${{ column }}, there are more numbers and categories to regress out than the limit of ${{ limit: MOST_COLUMNS }}.`;
    throw new EigengeneError("limit-exceeded", caller, problem, [REMOVE]);
  }
  if (numbers) yield numbers;
  for (let level = 1; level < levels.length; level++) yield Float64Array.from(codes, (code) => Number(code === level));
}

/** In place. Says whether anything was left of the values. */
function orthonormalize(values: Float64Array, axes: Float64Array[]): boolean {
  const whole = euclideanLength(values);
  for (const axis of [...axes, ...axes]) addMultiple(values, -dotOf(axis, values), axis);
  const left = euclideanLength(values);
  if (left <= ALIASED_SHARE * whole) return false;
  for (let at = 0; at < values.length; at++) values[at] /= left;
  return true;
}
