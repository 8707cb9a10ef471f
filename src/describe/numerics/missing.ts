import { findNonFinite } from "../../core/index.js";

export function hasMissing(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) return true;
  }
  return false;
}

/** A copy of the values that are not missing. A typed array's own `filter` is many times slower. */
export function presentValues(values: Float64Array): Float64Array {
  if (!hasMissing(values)) return values.slice();
  const present = new Float64Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    if (!Number.isNaN(values[i])) present[count++] = values[i];
  }
  return present.subarray(0, count);
}

/** Copies of two vectors of one length, without the places where either is missing. */
export function completePairs(x: Float64Array, y: Float64Array): [Float64Array, Float64Array] {
  const first = new Float64Array(x.length);
  const second = new Float64Array(x.length);
  let count = 0;
  for (let i = 0; i < x.length; i++) {
    if (Number.isNaN(x[i]) || Number.isNaN(y[i])) continue;
    first[count] = x[i];
    second[count++] = y[i];
  }
  return [first.subarray(0, count), second.subarray(0, count)];
}

/** The finite values. It may be the same array: do not write to it. */
export function finiteValues(values: Float64Array): Float64Array {
  if (findNonFinite(values) < 0) return values;
  return presentValues(values.map((value) => (Number.isFinite(value) ? value : NaN)));
}
