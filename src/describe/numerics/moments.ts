// Sums and second moments that keep their digits under large offsets and at the ends of float64's range. They trust
// their input: a missing value gives NaN. Chan, Golub and LeVeque (1983), "Algorithms for computing the sample variance".

/** Small enough that no array of finite values, multiplied by it, can have an infinite sum. */
const AGAINST_OVERFLOW = 2 ** -64;

/** Veltkamp's constant, which splits a number into two halves whose products with a count are exact. */
const SPLITTER = 2 ** 27 + 1;

/** Knuth's two-sum: what was lost when `a + b` was rounded to `sum`. */
function roundingError(a: number, b: number, sum: number): number {
  const partOfB = sum - a;
  return a - (sum - partOfB) + (b - partOfB);
}

/** The sum of each value times `factor`, over `count`, with every rounding error carried to the end. */
function sumOver(values: Float64Array, count: number, factor: number): number {
  let sum = 0;
  let error = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] * factor;
    const added = sum + value;
    error += roundingError(sum, value, added);
    sum = added;
  }
  if (!Number.isFinite(sum)) return sum;
  const total = sum + error;
  const rough = total / count;
  const high = SPLITTER * rough - (SPLITTER * rough - rough);
  const remainder = total - high * count - (rough - high) * count + roundingError(sum, error, total);
  return rough + remainder / count;
}

function sumInRange(values: Float64Array, count: number): number {
  const result = sumOver(values, count, 1);
  return Number.isFinite(result) ? result : sumOver(values, count, AGAINST_OVERFLOW) / AGAINST_OVERFLOW;
}

export function sumOf(values: Float64Array): number {
  return sumInRange(values, 1);
}

/** The mean of equal values is that value exactly. */
export function meanOf(values: Float64Array): number {
  return sumInRange(values, values.length);
}

/** Values whose deviations from the mean are counted in a `unit`: a power of two that keeps their squares in range. */
interface Centered {
  values: Float64Array;
  unit: number;
  /** In that unit. */
  mean: number;
}

function centered(values: Float64Array): Centered {
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  }
  const isOrdinary = largest < 1e30 && largest > 1e-30;
  const unit = isOrdinary ? 1 : 2 ** Math.min(Math.max(Math.floor(Math.log2(largest)), -1022), 1023);
  return { values, unit, mean: meanOf(values) / unit };
}

/** The sum of products of deviations, corrected for the rounding of the two means. */
function crossProduct(x: Centered, y: Centered): number {
  const { values: xValues, mean: xMean } = x;
  const { values: yValues, mean: yMean } = y;
  const xScale = 1 / x.unit;
  const yScale = 1 / y.unit;
  let sum = 0;
  let error = 0;
  let sumA = 0;
  let sumB = 0;
  for (let i = 0; i < xValues.length; i++) {
    const a = xValues[i] * xScale - xMean;
    const b = yValues[i] * yScale - yMean;
    const added = sum + a * b;
    error += roundingError(sum, a * b, added);
    sum = added;
    sumA += a;
    sumB += b;
  }
  return sum + (error - (sumA * sumB) / xValues.length);
}

/** With the divisor n − 1, so NaN for fewer than two values. */
export function covarianceOf(x: Float64Array, y: Float64Array): number {
  if (x.length < 2) return NaN;
  const first = centered(x);
  const second = y === x ? first : centered(y);
  return (crossProduct(first, second) / (x.length - 1)) * first.unit * second.unit;
}

export function varianceOf(values: Float64Array): number {
  return covarianceOf(values, values);
}

/** Right even where the variance itself would overflow or underflow. */
export function sdOf(values: Float64Array): number {
  const x = centered(values);
  return Math.sqrt(crossProduct(x, x) / (values.length - 1)) * x.unit;
}

/** Pearson's correlation, never past ±1. NaN where either vector is constant. */
export function pearsonOf(x: Float64Array, y: Float64Array): number {
  const a = centered(x);
  const b = centered(y);
  const correlation = crossProduct(a, b) / Math.sqrt(crossProduct(a, a) * crossProduct(b, b));
  return Math.max(-1, Math.min(correlation, 1));
}
