// Rotating the rows of a mixed model changes no likelihood. Rows that are in the same group of every term are rotated,
// by Givens's method, until only as many of them have random effects as there are random columns. The others are then
// ordinary least squares, whatever the covariance, so one triangle stands for them all throughout the search.
import { pickNumbers } from "../../core/index.js";
import { joinSamples } from "../../inference/index.js";
import { weighted } from "../fit/gaussian.js";
import { leastSquares } from "../fit/least-squares.js";
import type { RandomTerm } from "./terms.js";

/** Columns with fewer rows and no weights, which have the same cross-products. */
export interface Condensed {
  effects: Float64Array[];
  others: Float64Array[];
  /** For each row, one of the given rows that is in the same groups. */
  origins: Int32Array;
}

/** Numbers the combinations of groups that occur, from 0. */
function combineGroups([first, ...rest]: RandomTerm[]): Int32Array {
  return rest.reduce((combined, { codes, levels }) => {
    const numbers = new Map<number, number>();
    return combined.map((earlier, row) => {
      const key = earlier * levels.length + codes[row];
      if (!numbers.has(key)) numbers.set(key, numbers.size);
      return numbers.get(key) as number;
    });
  }, first.codes);
}

/** Clears column `col` of `effects` in each row that has a pivot row, by rotating the two rows of all the columns. */
function clearColumn(effects: Float64Array[], others: Float64Array[], col: number, pivots: Int32Array): void {
  const cleared = effects[col];
  const cosines = new Float64Array(pivots.length).fill(1);
  const sines = new Float64Array(pivots.length);
  for (let row = 0; row < pivots.length; row++) {
    const pivot = pivots[row];
    if (pivot < 0 || cleared[row] === 0) continue;
    const length = Math.hypot(cleared[pivot], cleared[row]);
    cosines[row] = cleared[pivot] / length;
    sines[row] = cleared[row] / length;
    cleared[pivot] = length;
    cleared[row] = 0;
  }
  for (const column of [...effects.slice(col + 1), ...others]) rotateColumn(column, pivots, cosines, sines);
}

function rotateColumn(column: Float64Array, pivots: Int32Array, cosines: Float64Array, sines: Float64Array): void {
  for (let row = 0; row < pivots.length; row++) {
    const pivot = pivots[row];
    if (pivot < 0) continue;
    const above = column[pivot];
    column[pivot] = cosines[row] * above + sines[row] * column[row];
    column[row] = cosines[row] * column[row] - sines[row] * above;
  }
}

/** `random` is the columns of all the `terms`, and `fixed` any others. */
export function condenseRows(
  caller: string,
  terms: RandomTerm[],
  random: Float64Array[],
  fixed: Float64Array[],
  weights?: Float64Array,
): Condensed {
  const [effects, others] = [random, fixed].map((columns) => columns.map((column) => weighted(column, weights)));
  const groups = combineGroups(terms);
  const isPivot = new Uint8Array(groups.length);
  for (const col of effects.keys()) {
    // A group's pivot for this column is its first row that is none yet.
    const pivotOf = new Int32Array(groups.length).fill(-1);
    const pivots = groups.map((group, row) => {
      if (isPivot[row]) return -1;
      if (pivotOf[group] >= 0) return pivotOf[group];
      pivotOf[group] = row;
      isPivot[row] = 1;
      return -1;
    });
    clearColumn(effects, others, col, pivots);
  }

  const rows = groups.map((_, row) => row);
  const [kept, rest] = [rows.filter((row) => isPivot[row]), rows.filter((row) => !isPivot[row])];
  const leftOver = others.map((column) => pickNumbers(column, rest));
  const triangle = rest.length > others.length ? leastSquares(caller, [], leftOver).remainders : leftOver;
  const origins = new Int32Array(kept.length + triangle[0].length);
  origins.set(kept);
  return {
    effects: effects.map((column) => joinSamples([pickNumbers(column, kept), new Float64Array(triangle[0].length)])),
    others: others.map((column, col) => joinSamples([pickNumbers(column, kept), triangle[col]])),
    origins,
  };
}
