/** Values within this factor of 1 can be squared and summed, in float32 too, without leaving its range. */
const COMFORT = 2 ** 30;

/**
 * A power of two that brings the largest finite value near 1, or 1 where it is near enough.
 * Multiplying by it changes no digit, and keeps squares from overflowing or vanishing.
 */
export function safeScale(values: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]);
    if (size > largest && size < Infinity) largest = size;
  }
  if (largest === 0 || (largest < COMFORT && largest > 1 / COMFORT)) return 1;
  return 2 ** Math.min(Math.max(-Math.round(Math.log2(largest)), -1022), 1022);
}

/** Multiplies values in place, and returns them. */
export function rescale(values: Float64Array, factor: number): Float64Array {
  if (factor !== 1) for (let i = 0; i < values.length; i++) values[i] *= factor;
  return values;
}
