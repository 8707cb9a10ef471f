// Lengths, units and updates of arrays that have been checked already.
import type { Matrix } from "../core/index.js";

/** Beside a sum of squares this large, any that underflowed count for nothing. */
const LEAST_SAFE_SQUARE = 1e-250;

/** The root of the sum of squares, also where the squares would overflow or underflow. */
export function euclideanLength(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] ** 2;
  if (sum > LEAST_SAFE_SQUARE && sum < Infinity) return Math.sqrt(sum);
  const unit = unitOf(values);
  return unit * Math.sqrt(values.reduce((total, value) => total + (value / unit) ** 2, 0));
}

export function largestMagnitude(values: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  }
  return largest;
}

/** A power of two near the largest magnitude. Dividing by it is exact, and brings squares into range. */
export function unitOf(values: Float64Array): number {
  return powerOfTwoNear(largestMagnitude(values));
}

/** Divides values by their `unitOf`, in place, and returns it. */
export function divideByUnit(values: Float64Array): number {
  const unit = unitOf(values);
  for (let i = 0; i < values.length; i++) values[i] /= unit;
  return unit;
}

export function powerOfTwoNear(magnitude: number): number {
  return magnitude === 0 ? 1 : 2 ** Math.min(Math.floor(Math.log2(magnitude)), 1023);
}

export function dotOf(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** `target += factor * source`. */
export function addMultiple(target: Float64Array, factor: number, source: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
}

/** Multiplies each column by its factor, in place. */
export function scaleColumns(x: Matrix, factors: ArrayLike<number>): Matrix {
  const { cols, data } = x;
  for (let start = 0; start < data.length; start += cols) {
    // Adding zero turns -0 into 0.
    for (let col = 0; col < cols; col++) data[start + col] = data[start + col] * factors[col] + 0;
  }
  return x;
}
