import { type Diagnostic, EigengeneError, type Matrix, option, say, showCell, warning } from "../../core/index.js";
import { unitOf } from "../../linalg/index.js";
import type { Distances } from "./triangle.js";

/** Values within this factor of 1 can be squared and summed, in float32 too, without leaving its range. */
const COMFORT = 2 ** 30;

/** The same for float64 alone. Scaling down no further than this spares the small values among some huge ones. */
export const FLOAT64_COMFORT = 2 ** 480;

/** The largest power of two whose reciprocal has all its digits. */
const LARGEST_SCALE = 2 ** 1022;

/**
 * A power of two that brings the largest of some finite values down to `most`, or up to 1 if it is tiny; usually 1.
 * Multiplying by it changes no digit, and keeps squares from overflowing or vanishing.
 */
export function safeScale(values: Float64Array, most = COMFORT): number {
  const unit = unitOf(values);
  return unit < 1 / COMFORT ? Math.min(1 / unit, LARGEST_SCALE) : Math.min(most / unit, 1);
}

/** Differences between values below this soon have squares that underflow. */
const LEAST_SQUARABLE = 1e-130;

/** A value whose square is lost at the `scale` that some huge value calls for, if there is one. */
export function findUnsquarable(values: Float64Array, scale: number): number | undefined {
  if (scale >= LEAST_SQUARABLE) return undefined;
  return values.find((value) => value !== 0 && Math.abs(value * scale) < LEAST_SQUARABLE);
}

/** Refuses data in which a value is so large that the `scale` it calls for would wipe out ordinary distances. */
export function requireComparable(caller: string, x: Matrix, scale: number): void {
  const { cols, data } = x;
  const small = findUnsquarable(data, scale);
  if (small === undefined) return;
  const at = data.reduce((best, value, i) => (Math.abs(value) > Math.abs(data[best]) ? i : best), 0);
  const place = showCell(x, Math.floor(at / cols), at % cols);
  const problem = say`${option("x")} has ${data[at]} at ${place}, beside which distances between values such as ${small} are lost.`;
  const remedies = ["rescale that column", "if it stands for a missing value, fill it in or drop the row"];
  throw new EigengeneError("degenerate-data", caller, problem, remedies);
}

/** Multiplies values in place, and returns them. */
export function multiplyInPlace(values: Float64Array, factor: number): Float64Array {
  if (factor !== 1) for (let i = 0; i < values.length; i++) values[i] *= factor;
  return values;
}

/** Finite distances times a `scale` at which their sums cannot overflow. They are copied only if it is not 1. */
export function summable(distances: Distances): Distances & { scale: number } {
  const scale = safeScale(distances.values, FLOAT64_COMFORT);
  return {
    ...distances,
    values: scale === 1 ? distances.values : multiplyInPlace(distances.values.slice(), scale),
    scale,
  };
}

/** For squares that overflow once the scale is undone, in a result whose other parts are right. */
export function overflowWarning(squares: string): Diagnostic {
  const problem = `Some ${squares} are too large for floating point, and are given as infinite.`;
  return warning("overflow", problem, "rescale the data to get them");
}
