// DiDonato and Morris (1992), "Significant digit computation of the incomplete beta function ratios", with the
// continued fraction summed forwards by Steed's method. Both x and y = 1 − x are passed, since either may be tiny.
import { LOG_ROOT_TWO_PI, logBeta, logGammaRatio, STIRLING_START, stirlingError } from "./log-gamma.js";
import { deviance, isNearCentre, uniformExpansion } from "./saddle-point.js";
import { fromLogTail, fromTail } from "./tails.js";

/** A term this small beside its sum ends a series or a fraction. */
export const NEGLIGIBLE = 1e-16;

/** Several times what the slowest fraction takes. */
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
  const isLow = a * y - b * x > x - y;
  const logTail = isLow ? logLowerTail(x, y, a, b) : logLowerTail(y, x, b, a);
  return fromLogTail(logTail, isLow === lowerTail, log);
}

/** log Iₓ(a, b) for an x so small that it may be known only by its logarithm. */
export function logLeadingTerm(logX: number, a: number, b: number): number {
  return a * logX + (a < SMALL_SHAPE ? logGammaRatio(b, a) - logGammaRatio(1, a) : -Math.log(a) - logBeta(a, b));
}

/** log Iₓ(a, b) for x up to (a + 1) / (a + b + 2). */
function logLowerTail(x: number, y: number, a: number, b: number): number {
  if (a < SMALL_SHAPE) return logLeadingTerm(logShare(x, y), a, b) + Math.log1p(a * powerSeries(x, a, b));
  const surplus = a * y - b * x;
  if (!isNearCentre(Math.min(a, b), surplus)) return logBetaKernel(x, y, a, b) + Math.log(fraction(x, y, a, b));

  const below = Math.sqrt(1 / (1 + a / b) / a);
  const above = Math.sqrt(1 / (1 + b / a) / b);
  const root = Math.sqrt(2 * betaDeviance(x, y, a, b));
  const logFactor = logBetaKernel(x, y, a, b) + 0.5 * Math.log(1 / a + 1 / b);
  if (surplus >= 0) return logFactor + Math.log(uniformExpansion(root, above, below));
  return fromLogTail(logFactor + Math.log(uniformExpansion(root, below, above)), false, true);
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

/** Iₓ(a, b) divided by the kernel. */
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
