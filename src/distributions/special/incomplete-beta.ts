// DiDonato and Morris (1992), "Significant digit computation of the incomplete beta function ratios", with the
// continued fraction summed forwards by Steed's method. Both x and y = 1 − x are passed, since either may be tiny.
import { LOG_ROOT_TWO_PI, logBeta, logGammaRatio, STIRLING_START, stirlingError } from "./log-gamma.js";
import { deviance, isNearCentre, uniformExpansion } from "./saddle-point.js";
import { fromLogTail, fromScaledTail, fromTail } from "./tails.js";

/** A term this small beside its sum ends a series or a fraction. */
export const NEGLIGIBLE = 1e-16;

/** Several times what the slowest series or fraction takes. */
export const MOST_TERMS = 1000;

/** Below this shape, the tail that a fraction gives can be too near 1 to yield the other. */
export const SMALL_SHAPE = 0.25;

/** log x, taken from whichever of x and 1 − x has more digits. */
export function logShare(x: number, y: number): number {
  return x < 0.5 ? Math.log(x) : Math.log1p(-y);
}

function betaDeviance(x: number, y: number, a: number, b: number): number {
  const surplus = a * y - b * x;
  return deviance(a, a * x + b * x, surplus) + deviance(b, a * y + b * y, -surplus);
}

/** log(xᵃ yᵇ / B(a, b)). */
export function logBetaKernel(x: number, y: number, a: number, b: number): number {
  if (Math.min(a, b) < STIRLING_START) return a * logShare(x, y) + b * logShare(y, x) - logBeta(a, b);
  const corrections = stirlingError(a + b) - stirlingError(a) - stirlingError(b);
  return corrections - 0.5 * Math.log(1 / a + 1 / b) - LOG_ROOT_TWO_PI - betaDeviance(x, y, a, b);
}

/** The regularised incomplete beta function Iₓ(a, b), or its complement. */
export function incompleteBeta(x: number, y: number, a: number, b: number, lowerTail: boolean, log: boolean): number {
  if (x <= 0 || y <= 0) return fromTail(0, x <= 0 === lowerTail, log);
  if (x === y && a === b) return fromTail(0.5, true, log);
  const surplus = a * y - b * x;
  const isCentral = isNearCentre(Math.min(a, b), surplus);
  // The fraction is quickest up to a surplus of x − y, but there its first denominator can cancel to nothing.
  if (surplus > (isCentral ? 0 : 0.75 * (x - y))) return fromLowerSide(x, y, a, b, isCentral, lowerTail, log);
  return fromLowerSide(y, x, b, a, isCentral, !lowerTail, log);
}

function fromLowerSide(
  x: number,
  y: number,
  a: number,
  b: number,
  isCentral: boolean,
  lowerTail: boolean,
  log: boolean,
): number {
  if (a >= SMALL_SHAPE) {
    return fromScaledTail(logBetaKernel(x, y, a, b), (isCentral ? expansion : fraction)(x, y, a, b), lowerTail, log);
  }
  const logTail = logLeadingTerm(logShare(x, y), a, b) + Math.log1p(a * powerSeries(x, a, b));
  return fromLogTail(logTail, lowerTail, log);
}

/** log Iₓ(a, b) for an x so small that it may be known only by its logarithm. */
export function logLeadingTerm(logX: number, a: number, b: number): number {
  return a * logX + (a < SMALL_SHAPE ? logGammaRatio(b, a) - logGammaRatio(1, a) : -Math.log(a) - logBeta(a, b));
}

/** The sum of (1 − b)ₙ xⁿ / (n! (a + n)) from n = 1. */
function powerSeries(x: number, a: number, b: number): number {
  let sum = 0;
  let term = (1 - b) * x;
  for (let n = 1; n < MOST_TERMS && Math.abs(term) > NEGLIGIBLE * Math.abs(sum); n++) {
    sum += term / (a + n);
    term *= ((n + 1 - b) * x) / (n + 1);
  }
  return sum;
}

/** Iₓ(a, b) divided by the kernel, near the mean of large shapes. */
function expansion(x: number, y: number, a: number, b: number): number {
  const root = Math.sqrt(2 * betaDeviance(x, y, a, b));
  const toZero = 1 / Math.sqrt(a) / Math.sqrt(1 + a / b);
  const toOne = 1 / Math.sqrt(b) / Math.sqrt(1 + b / a);
  return (toZero + toOne) * uniformExpansion(root, toOne, toZero);
}

/** Iₓ(a, b) divided by the kernel, anywhere else below the mean. */
function fraction(x: number, y: number, a: number, b: number): number {
  const start = a * y - b * x + 1;
  let ratio = (a + 1) / a / start;
  let change = ratio;
  let sum = ratio;
  let reciprocal = 1 / (a + 1);
  for (let n = 1; n < MOST_TERMS && Math.abs(change) > NEGLIGIBLE * sum; n++) {
    const shared = (b - n) * x * reciprocal * n;
    const carried = (a + n - 1) * reciprocal * ((a + b + n - 1) * x * ratio) * shared;
    reciprocal = 1 / (a + 2 * n + 1);
    ratio = 1 / (n + shared + (a + n) * reciprocal * (start + n * (1 + y)) + carried);
    change *= -carried * ratio;
    sum += change;
  }
  return sum;
}
