import { unitOf } from "../../linalg/index.js";

/** Values within this factor of 1 can be squared and summed, in float32 too, without leaving its range. */
const COMFORT = 2 ** 30;

/** The largest power of two whose reciprocal has all its digits. */
const LARGEST_SCALE = 2 ** 1022;

/**
 * A power of two that brings the largest of some finite values near 1, or 1 where it is near enough.
 * Multiplying by it changes no digit, and keeps squares from overflowing or vanishing.
 */
export function safeScale(values: Float64Array): number {
  const unit = unitOf(values);
  return unit < COMFORT && unit > 1 / COMFORT ? 1 : Math.min(1 / unit, LARGEST_SCALE);
}

/** Multiplies values in place, and returns them. */
export function rescale(values: Float64Array, factor: number): Float64Array {
  if (factor !== 1) for (let i = 0; i < values.length; i++) values[i] *= factor;
  return values;
}
