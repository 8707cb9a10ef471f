// Where more of one group's samples was measured, every feature seems to change. So it does where all truly do.
import { EigengeneError, fact, say, set } from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { orthonormalized } from "../fit/triangle.js";
import type { Experiment } from "./experiment.js";
import { genesWhere } from "./which.js";

/** "Most", and how many standard errors that must be from a half. */
const MOST = 3 / 4;
const LEAST_EVIDENCE = 3.5;

/** More features would tell no more. */
const MOST_FEATURES = 400;

/** A shift below this share of the values is rounding. */
const ROUNDING = 1e-10;

/** Stops where most features move one way with a tested column, since only the user knows which it is. */
export function requireNoShift({ caller, values, offset, filtered, columns, tested, comparison }: Experiment): void {
  if (values.cols < LEAST_EVIDENCE ** 2) return;
  const features = genesWhere(values.cols, (gene) => !filtered[gene], MOST_FEATURES)
    .map((gene) => columnOf(values, gene))
    .map((own) => (offset ? own.map((count) => Math.log(count + 1 / 2)) : own));
  for (const column of orthonormalized(caller, columns, values.rows).slice(-tested)) {
    const directions = features.map((own) => directionOf(own, column)).filter(Boolean);
    const count = directions.length;
    const lead = Math.abs(directions.reduce((sum, direction) => sum + direction, 0));
    const share = (count + lead) / (2 * count);
    if (!(share >= MOST) || lead < LEAST_EVIDENCE * Math.sqrt(count)) continue;
    const most = fact("share", share, `${Math.round(100 * share)}%`);
    throw new EigengeneError(
      "invalid-argument",
      caller,
      say`${most} of the features shift the same way with ${{ comparison }}, as if the samples were not normalised.`,
      [say`${set("normalize", true)} to take that shift out`, say`${set("normalize", false)} if it is real`],
    );
  }
}

/** The sign of a feature's covariance with a column, over the samples that have a value; 0 or NaN if it has none. */
function directionOf(values: Float64Array, column: Float64Array): number {
  let [count, sum, weights, product] = [0, 0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    if (!Number.isFinite(values[row])) continue;
    count++;
    sum += values[row];
    weights += column[row];
    product += values[row] * column[row];
  }
  const mean = sum / count;
  const shift = product - mean * weights;
  return Math.abs(shift) > ROUNDING * Math.abs(mean) ? Math.sign(shift) : 0;
}
