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

/** Multiplies values in place, and returns them. */
export function rescale(values: Float64Array, factor: number): Float64Array {
  if (factor !== 1) for (let i = 0; i < values.length; i++) values[i] *= factor;
  return values;
}

/** Finite distances times a `scale` at which their sums cannot overflow. They are copied only if it is not 1. */
export function summable(distances: Distances): Distances & { scale: number } {
  const scale = safeScale(distances.values, FLOAT64_COMFORT);
  return { ...distances, values: scale === 1 ? distances.values : rescale(distances.values.slice(), scale), scale };
}
