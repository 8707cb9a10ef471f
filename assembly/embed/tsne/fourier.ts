// The fast Fourier transform of Cooley and Tukey (1965), on four lines of a grid at once, one in each lane. A convolution
// does not care in what order the frequencies are, so they stay bit-reversed and nothing is ever reordered.
import { Pointer } from "../../support/pointer";

/** The floats in an entry of four lines: a vector of real parts, then one of imaginary parts. */
export const ENTRY = 8;


@inline
export function realOf(entry: Pointer<f32>): v128 {
  return v128.load(entry.address);
}


@inline
export function imaginaryOf(entry: Pointer<f32>): v128 {
  return v128.load(entry.address, 16);
}


@inline
export function setEntry(entry: Pointer<f32>, real: v128, imaginary: v128): void {
  v128.store(entry.address, real);
  v128.store(entry.address, imaginary, 16);
}

/** Stores the complex product of `a + b i` and `c + d i`. */
@inline
export function setProduct(entry: Pointer<f32>, a: v128, b: v128, c: v128, d: v128): void {
  setEntry(entry, f32x4.sub(f32x4.mul(a, c), f32x4.mul(b, d)), f32x4.add(f32x4.mul(a, d), f32x4.mul(b, c)));
}

/**
 * Transforms `length` entries in place; it is a power of two, from 4 up. For each power of two `half` below it and each
 * `j` below that, pair `half + j` of `roots` is the cosine and sine of `−π j / half`.
 */
export function transform(lines: Pointer<f32>, length: i32, roots: Pointer<f32>): void {
  if (length == 4) {
    transformFour(lines, false);
    return;
  }
  const half = length >> 1;
  const upper = lines.from(half * ENTRY);
  let low = lines;
  let high = upper;
  let root = roots.from(length);
  do {
    const lowReal = realOf(low);
    const lowImaginary = imaginaryOf(low);
    const highReal = realOf(high);
    const highImaginary = imaginaryOf(high);
    setEntry(low, f32x4.add(lowReal, highReal), f32x4.add(lowImaginary, highImaginary));
    setProduct(
      high,
      f32x4.sub(lowReal, highReal),
      f32x4.sub(lowImaginary, highImaginary),
      root.splat(0),
      root.splat(1),
    );
    low = low.from(ENTRY);
    high = high.from(ENTRY);
    root = root.from(2);
  } while (low != upper);
  transform(lines, half, roots);
  transform(upper, half, roots);
}

/** Undoes `transform`, but for a factor of `length`. */
export function transformBack(lines: Pointer<f32>, length: i32, roots: Pointer<f32>): void {
  if (length == 4) {
    transformFour(lines, true);
    return;
  }
  const half = length >> 1;
  const upper = lines.from(half * ENTRY);
  transformBack(lines, half, roots);
  transformBack(upper, half, roots);
  let low = lines;
  let high = upper;
  let root = roots.from(length);
  do {
    const cosine = root.splat(0);
    const sine = root.splat(1);
    const highReal = realOf(high);
    const highImaginary = imaginaryOf(high);
    const real = f32x4.add(f32x4.mul(highReal, cosine), f32x4.mul(highImaginary, sine));
    const imaginary = f32x4.sub(f32x4.mul(highImaginary, cosine), f32x4.mul(highReal, sine));
    const lowReal = realOf(low);
    const lowImaginary = imaginaryOf(low);
    setEntry(low, f32x4.add(lowReal, real), f32x4.add(lowImaginary, imaginary));
    setEntry(high, f32x4.sub(lowReal, real), f32x4.sub(lowImaginary, imaginary));
    low = low.from(ENTRY);
    high = high.from(ENTRY);
    root = root.from(2);
  } while (low != upper);
}

/** The roots of four entries are ±1 and ±i, so they need no products. */
@inline
function transformFour(lines: Pointer<f32>, back: bool): void {
  const second = lines.from(ENTRY);
  const third = lines.from(2 * ENTRY);
  const fourth = lines.from(3 * ENTRY);
  // Reversing two bits swaps the middle entries.
  const odd = back ? third : second;
  const even = back ? second : third;
  const evenSumReal = f32x4.add(realOf(lines), realOf(even));
  const evenGapReal = f32x4.sub(realOf(lines), realOf(even));
  const evenSumImaginary = f32x4.add(imaginaryOf(lines), imaginaryOf(even));
  const evenGapImaginary = f32x4.sub(imaginaryOf(lines), imaginaryOf(even));
  const oddSumReal = f32x4.add(realOf(odd), realOf(fourth));
  const oddGapReal = f32x4.sub(realOf(odd), realOf(fourth));
  const oddSumImaginary = f32x4.add(imaginaryOf(odd), imaginaryOf(fourth));
  const oddGapImaginary = f32x4.sub(imaginaryOf(odd), imaginaryOf(fourth));
  setEntry(lines, f32x4.add(evenSumReal, oddSumReal), f32x4.add(evenSumImaginary, oddSumImaginary));
  setEntry(odd, f32x4.sub(evenSumReal, oddSumReal), f32x4.sub(evenSumImaginary, oddSumImaginary));
  setEntry(back ? fourth : even, f32x4.add(evenGapReal, oddGapImaginary), f32x4.sub(evenGapImaginary, oddGapReal));
  setEntry(back ? even : fourth, f32x4.sub(evenGapReal, oddGapImaginary), f32x4.add(evenGapImaginary, oddGapReal));
}
