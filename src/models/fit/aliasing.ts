// Whether a column of a design follows from the columns before it.
import type { Matrix } from "../../core/index.js";
import { euclideanLength } from "../../linalg/index.js";

/** R's rule: a column is aliased if the columns before it leave less than this share of its length. */
export const ALIAS_TOLERANCE = 1e-7;

/** R's rule for a GLM, whose weights may be far apart. */
export const WEIGHTED_ALIAS_TOLERANCE = 1e-11;

/** What is left of a column is rounding error below this share of the terms that cancelled. */
export const ROUNDING = 1e-13;

/** Where more than this share of a column is left, it is its own beyond doubt. */
export const PLAINLY_OWN = 1e-3;

export interface AliasRule {
  tolerance: number;
  /** `spreadOf` a column. With it, a column is not aliased merely because it lies far from zero. */
  spread?: (col: number) => number;
}

/** A triangle that is finished as far as the column in question. */
interface PartialTriangle {
  triangle: Matrix;
  kept: number[];
  /** Of each column so far. */
  lengths: number[];
}

/**
 * `left` is the length of what the kept columns leave of this one. R measures it against the column's length, by which
 * ten minutes of Unix seconds are a copy of the intercept. Such a column is told from a copy by its spread: most of that
 * is left.
 */
export function isAliased(
  partial: PartialTriangle,
  col: number,
  left: number,
  { tolerance, spread }: AliasRule,
): boolean {
  const { kept, lengths } = partial;
  const rounding = Math.min(ROUNDING, tolerance);
  if (left <= rounding * lengths[col]) return true;
  if (tolerance === 0 || left > Math.max(PLAINLY_OWN, tolerance) * lengths[col]) return false;

  const coefficients = regressOnKept(partial, col);
  const sizeBy = (measure: (col: number) => number): number =>
    kept.reduce((sum, other, k) => sum + Math.abs(coefficients[k]) * measure(other), measure(col));
  if (left <= rounding * sizeBy((other) => lengths[other])) return true;
  if (left > tolerance * lengths[col]) return false;
  if (!spread) return true;
  const varying = sizeBy(spread);
  // No more can truly be left than what varies.
  return left <= PLAINLY_OWN * varying || left > 2 * varying;
}

function regressOnKept({ triangle: { cols, data }, kept }: PartialTriangle, col: number): Float64Array {
  const coefficients = new Float64Array(kept.length);
  for (let row = kept.length - 1; row >= 0; row--) {
    let rest = data[row * cols + col];
    for (let k = row + 1; k < kept.length; k++) rest -= data[row * cols + kept[k]] * coefficients[k];
    coefficients[row] = rest / data[row * cols + kept[row]];
  }
  return coefficients;
}

/**
 * The length of a column about its mean. Zeros and signs are passed over, so that a factor's column has no spread, and
 * its product with a variable has that of the variable.
 */
export function spreadOf(column: Float64Array, weights?: Float64Array): number {
  const weightOf = (row: number): number => (column[row] === 0 ? 0 : (weights?.[row] ?? 1));
  const origin = Math.abs(column.find((_, row) => weightOf(row) > 0) ?? 0);
  let [sum, total] = [0, 0];
  for (let row = 0; row < column.length; row++) {
    sum += weightOf(row) * (Math.abs(column[row]) - origin);
    total += weightOf(row);
  }
  const shift = sum / total || 0;
  return euclideanLength(column.map((value, row) => Math.sqrt(weightOf(row)) * (Math.abs(value) - origin - shift)));
}
