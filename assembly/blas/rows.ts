// Products of a vector with contiguous rows. Rows go four at a time, so that the vector is loaded once for all four.
import { addProduct, sumLanesF64 } from "../support/lanes";
import { Pointer } from "../support/pointer";

export function dot(x: Pointer<f64>, y: Pointer<f64>, length: i32): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    even = addProduct<f64>(even, x.vector(i), y.vector(i));
    odd = addProduct<f64>(odd, x.from(i).vector(2), y.from(i).vector(2));
  }
  let sum = sumLanesF64(f64x2.add(even, odd));
  for (; i < length; i++) sum += x[i] * y[i];
  return sum;
}

/** The sum of `x * y * weights`, over an even length. */
export function weightedDot(x: Pointer<f64>, y: Pointer<f64>, weights: Pointer<f64>, length: i32): f64 {
  let sum = f64x2.splat(0);
  for (let i = 0; i < length; i += 2) {
    sum = addProduct<f64>(sum, f64x2.mul(x.vector(i), y.vector(i)), weights.vector(i));
  }
  return sumLanesF64(sum);
}

/** `y += factor * x`. */
export function addMultiple(y: Pointer<f64>, factor: f64, x: Pointer<f64>, length: i32): void {
  const factors = f64x2.splat(factor);
  let i = 0;
  for (; i + 2 <= length; i += 2) y.setVector(i, addProduct<f64>(y.vector(i), factors, x.vector(i)));
  if (i < length) y[i] += factor * x[i];
}

export function scale(x: Pointer<f64>, factor: f64, length: i32): void {
  const factors = f64x2.splat(factor);
  let i = 0;
  for (; i + 2 <= length; i += 2) x.setVector(i, f64x2.mul(factors, x.vector(i)));
  if (i < length) x[i] *= factor;
}

/** Replaces `x` and `y` by `cosine * x + sine * y` and `cosine * y - sine * x`. */
export function rotate(x: Pointer<f64>, y: Pointer<f64>, length: i32, cosine: f64, sine: f64): void {
  for (let i = 0; i < length; i++) {
    const first = x[i];
    const second = y[i];
    x[i] = cosine * first + sine * second;
    y[i] = cosine * second - sine * first;
  }
}

/** Sets `products[r]` to the product of row `r` and `x`, for `count` rows that start `stride` apart. */
export function dotRows(
  products: Pointer<f64>,
  rows: Pointer<f64>,
  stride: i32,
  count: i32,
  x: Pointer<f64>,
  length: i32,
): void {
  let row = 0;
  for (; row + 4 <= count; row += 4) dotFour(products.from(row), rows.from(row * stride), stride, x, length);
  for (; row < count; row++) products[row] = dot(rows.from(row * stride), x, length);
}

export function dotFour(products: Pointer<f64>, row0: Pointer<f64>, stride: i32, x: Pointer<f64>, length: i32): void {
  const row1 = row0.from(stride);
  const row2 = row1.from(stride);
  const row3 = row2.from(stride);
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  const paired = length & ~1;
  for (let i = 0; i < paired; i += 2) {
    const pair = x.vector(i);
    sum0 = addProduct<f64>(sum0, pair, row0.vector(i));
    sum1 = addProduct<f64>(sum1, pair, row1.vector(i));
    sum2 = addProduct<f64>(sum2, pair, row2.vector(i));
    sum3 = addProduct<f64>(sum3, pair, row3.vector(i));
  }
  products[0] = sumLanesF64(sum0);
  products[1] = sumLanesF64(sum1);
  products[2] = sumLanesF64(sum2);
  products[3] = sumLanesF64(sum3);
  if (paired == length) return;
  for (let row = 0; row < 4; row++) products[row] += x[paired] * row0[row * stride + paired];
}

/** Adds to `y` row `r` times `factors[r]`, for `count` rows that start `stride` apart. */
export function addRows(
  y: Pointer<f64>,
  rows: Pointer<f64>,
  stride: i32,
  count: i32,
  factors: Pointer<f64>,
  length: i32,
): void {
  let row = 0;
  for (; row + 4 <= count; row += 4) addFour(y, rows.from(row * stride), stride, factors.from(row), length);
  for (; row < count; row++) addMultiple(y, factors[row], rows.from(row * stride), length);
}

function addFour(y: Pointer<f64>, row0: Pointer<f64>, stride: i32, factors: Pointer<f64>, length: i32): void {
  const row1 = row0.from(stride);
  const row2 = row1.from(stride);
  const row3 = row2.from(stride);
  const factor0 = factors.splat(0);
  const factor1 = factors.splat(1);
  const factor2 = factors.splat(2);
  const factor3 = factors.splat(3);
  const paired = length & ~1;
  for (let i = 0; i < paired; i += 2) {
    let sum = addProduct<f64>(y.vector(i), factor0, row0.vector(i));
    sum = addProduct<f64>(sum, factor1, row1.vector(i));
    sum = addProduct<f64>(sum, factor2, row2.vector(i));
    y.setVector(i, addProduct<f64>(sum, factor3, row3.vector(i)));
  }
  if (paired == length) return;
  for (let row = 0; row < 4; row++) y[paired] += factors[row] * row0[row * stride + paired];
}

/** Adds `factors[r] * x` to row `r`, for four rows that start `stride` apart. */
export function addToFour(row0: Pointer<f64>, stride: i32, factors: Pointer<f64>, x: Pointer<f64>, length: i32): void {
  const row1 = row0.from(stride);
  const row2 = row1.from(stride);
  const row3 = row2.from(stride);
  const factor0 = factors.splat(0);
  const factor1 = factors.splat(1);
  const factor2 = factors.splat(2);
  const factor3 = factors.splat(3);
  const paired = length & ~1;
  for (let i = 0; i < paired; i += 2) {
    const pair = x.vector(i);
    row0.setVector(i, addProduct<f64>(row0.vector(i), factor0, pair));
    row1.setVector(i, addProduct<f64>(row1.vector(i), factor1, pair));
    row2.setVector(i, addProduct<f64>(row2.vector(i), factor2, pair));
    row3.setVector(i, addProduct<f64>(row3.vector(i), factor3, pair));
  }
  if (paired == length) return;
  for (let row = 0; row < 4; row++) row0[row * stride + paired] += factors[row] * x[paired];
}
