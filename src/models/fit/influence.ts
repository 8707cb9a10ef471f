import { countOf, type Diagnosed, type Diagnostic, findNonFinite, warning } from "../../core/index.js";
import { designColumns } from "../design/design.js";
import type { Model } from "../design/model.js";
import type { Triangle } from "./least-squares.js";
import { unscaledVariances } from "./triangle.js";

/** A value for each row of the fit that has a positive weight. */
export interface Influence extends Diagnosed {
  kind: "influence";
  /** The leverages, from 0 to 1. */
  hat: Float64Array;
  /** How far the coefficients move without the row. In a model that has none, it is 0. */
  cooksDistance: Float64Array;
  /** The residuals over their standard errors. */
  standardized: Float64Array;
  /** The residuals over their standard errors, each estimated without its own row. */
  studentized: Float64Array;
}

/** A leverage this close to 1 is 1 but for rounding. */
const FULL_LEVERAGE = 1 - 1e-10;

/** The diagonal of the hat matrix, for the weights with which the triangle was found. */
export function leverages({ design, frame }: Model, triangle: Triangle, weights?: Float64Array): Float64Array {
  const hat = unscaledVariances("influence", triangle, designColumns("influence", design, frame), frame.rows);
  for (let row = 0; row < hat.length; row++) {
    const leverage = hat[row] * (weights?.[row] ?? 1);
    hat[row] = leverage > FULL_LEVERAGE ? 1 : leverage;
  }
  return hat;
}

/** The number of coefficients. Without any, no row can move the fit, and Cook's distances are 0 rather than 0 / 0. */
export function cooksDivisor({ kept }: Triangle): number {
  return Math.max(kept.length, 1);
}

/** Explains the studentized residuals that are NaN, if any are. */
export function unjudgedWarnings(studentized: Float64Array): Diagnostic[] {
  const unjudged = findNonFinite(studentized) < 0 ? 0 : studentized.filter(Number.isNaN).length;
  const problem = `For ${countOf(unjudged, "row")}, the other rows leave nothing to judge the residual by, which gives NaN.`;
  return unjudged > 0 ? [warning("residuals-unjudged", problem)] : [];
}
