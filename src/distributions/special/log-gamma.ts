// Stirling's series (DLMF 5.11.1), reached by the recurrence Γ(x + 1) = x Γ(x).

export const LOG_ROOT_TWO_PI = 0.9189385332046728;

/** From here on, the series below is exact to rounding. */
export const STIRLING_START = 10;

/** B₂ₖ / (2k (2k − 1)), from k = 8 down to 1. */
const STIRLING = [-3617 / 122400, 1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12];

/** A polynomial, highest power first. Horner's rule takes the odd and the even powers side by side, in half the time. */
export function polynomial(coefficients: readonly number[], x: number): number {
  const first = coefficients.length & 1;
  let even = first * coefficients[0];
  let odd = 0;
  for (let i = first; i < coefficients.length; i += 2) {
    odd = odd * (x * x) + coefficients[i];
    even = even * (x * x) + coefficients[i + 1];
  }
  return odd * x + even;
}

/** What log Γ(x) exceeds (x − ½) log x − x + log √(2π) by, for x ≥ `STIRLING_START`. */
export function stirlingError(x: number): number {
  return polynomial(STIRLING, 1 / (x * x)) / x;
}

/** stirlingError(x + shift) − stirlingError(x), as a divided difference so that a tiny shift keeps its digits. */
function stirlingErrorChange(x: number, shift: number): number {
  const from = 1 / x;
  const to = 1 / (x + shift);
  let value = 0;
  let slope = 0;
  for (let i = 0; i < STIRLING.length; i++) {
    slope = slope * to * to + value;
    value = value * from * from + STIRLING[i];
  }
  return -shift * from * to * (value + to * (from + to) * slope);
}

/** log Γ(x + shift) − log Γ(x) without cancellation, for x > 0 and shift ≥ 0. */
export function logGammaRatio(x: number, shift: number): number {
  // The product of 1 + shift / x over the steps of the recurrence, less 1.
  let excess = 0;
  for (; x > 0 && x < STIRLING_START; x++) excess += (shift / x) * (1 + excess);
  const share = shift / x;
  const stretch = share < Number.EPSILON ? shift - share / 2 : (x - 0.5) * Math.log1p(share);
  const leading = stretch + shift * (Math.log(x + shift) - 1);
  return leading + stirlingErrorChange(x, shift) - Math.log1p(excess);
}

/** log Γ(x) for x ≥ 0. */
export function logGamma(x: number): number {
  if (x < 1) return logGammaRatio(1, x) - Math.log(x);
  if (x < 2) return logGammaRatio(1, x - 1);
  if (x < STIRLING_START) return logGammaRatio(2, x - 2);
  return (x - 0.5) * (Math.log(x) - 1) + (LOG_ROOT_TWO_PI - 0.5) + stirlingError(x);
}

/** A vector of values, or a root search, asks for the same constant again and again. */
const lastBeta = { smaller: NaN, larger: NaN, value: NaN };

/** log B(a, b) for a, b > 0. */
export function logBeta(a: number, b: number): number {
  const smaller = Math.min(a, b);
  const larger = Math.max(a, b);
  if (smaller !== lastBeta.smaller || larger !== lastBeta.larger) {
    lastBeta.smaller = smaller;
    lastBeta.larger = larger;
    lastBeta.value = logGamma(smaller) - logGammaRatio(larger, smaller);
  }
  return lastBeta.value;
}

/** The logarithm of the binomial coefficient; −∞ where k is outside 0 to n. */
export function logChoose(n: number, k: number): number {
  if (k < 0 || k > n) return -Infinity;
  return k === 0 || k === n ? 0 : -Math.log1p(n) - logBeta(k + 1, n - k + 1);
}

/** The counts whose log factorials are kept, once they have been asked for. */
export const FEW_FACTORS = 16_384;

let logFactorials: Float64Array | undefined;

/** log k! for a whole k ≥ 0. */
export function logFactorial(k: number): number {
  if (k >= FEW_FACTORS) return logGamma(k + 1);
  logFactorials ??= new Float64Array(FEW_FACTORS);
  if (logFactorials[k] === 0 && k > 1) logFactorials[k] = logGamma(k + 1);
  return logFactorials[k];
}
