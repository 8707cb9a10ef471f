// DLMF 8.7.1 and 8.9.2, with the continued fraction summed forwards by Steed's method.
import { MOST_TERMS, NEGLIGIBLE, SMALL_SHAPE } from "./incomplete-beta.js";
import { LOG_ROOT_TWO_PI, logGamma, logGammaRatio, STIRLING_START, stirlingError } from "./log-gamma.js";
import { deviance, isNearCentre, uniformExpansion } from "./saddle-point.js";
import { fromLogTail, fromScaledTail, fromTail } from "./tails.js";

/** How far past the mean the quick series is used. The upper tail is then still large enough to be had from it. */
const SERIES_REACH = 2;

/** A vector of values, or a root search, asks for the same constant again and again. */
const last = { shape: NaN, constant: NaN };

/** log(xᵃ e⁻ˣ / Γ(a)), for x ≥ 0. */
export function logGammaKernel(x: number, a: number): number {
  if (x === Infinity) return -Infinity;
  const isSmall = a < STIRLING_START;
  if (a !== last.shape) {
    last.shape = a;
    last.constant = isSmall ? -logGamma(a) : 0.5 * Math.log(a) - LOG_ROOT_TWO_PI - stirlingError(a);
  }
  return last.constant + (isSmall ? a * Math.log(x) - x : -deviance(a, x, a - x));
}

/** The regularised incomplete gamma function: the distribution function of a gamma variable with rate 1. */
export function gammaCdf(x: number, a: number, lowerTail = true, log = false): number {
  if (x <= 0 || x === Infinity) return fromTail(0, x <= 0 === lowerTail, log);
  if (isNearCentre(a, a - x)) {
    const skew = 1 / Math.sqrt(a);
    const root = Math.sqrt(2 * deviance(a, x, a - x));
    const expansion = x < a ? uniformExpansion(root, 0, skew) : uniformExpansion(root, skew, 0);
    return fromScaledTail(logGammaKernel(x, a), skew * expansion, x < a === lowerTail, log);
  }
  if (x - a > SERIES_REACH) return fromScaledTail(logGammaKernel(x, a), upperFraction(x, a), !lowerTail, log);
  if (a < SMALL_SHAPE) return fromLogTail(logSmallShapeTail(x, a), lowerTail, log);
  return fromScaledTail(logGammaKernel(x, a), lowerSeries(x, a), lowerTail, log);
}

/** The lower tail's logarithm. Every part is of the order of `a`, so it yields the upper tail however small that is. */
function logSmallShapeTail(x: number, a: number): number {
  let sum = 0;
  for (let n = 1, term = -x; Math.abs(term) > NEGLIGIBLE; n++, term *= -x / n) sum += term / (a + n);
  return a * Math.log(x) - logGammaRatio(1, a) + Math.log1p(a * sum);
}

/** The lower tail divided by the kernel. */
function lowerSeries(x: number, a: number): number {
  let sum = 1;
  for (let n = 1, term = 1; n < MOST_TERMS && term > NEGLIGIBLE * sum; n++) {
    term *= x / (a + n);
    sum += term;
  }
  return sum / a;
}

/** The upper tail divided by the kernel. */
function upperFraction(x: number, a: number): number {
  let ratio = 1 / (x - a + 1);
  let change = ratio;
  let sum = ratio;
  for (let n = 1; n < MOST_TERMS && Math.abs(change) > NEGLIGIBLE * sum; n++) {
    const carried = (a - n) * ratio * n;
    ratio = 1 / (x - a + 1 + 2 * n + carried);
    change *= -carried * ratio;
    sum += change;
  }
  return sum;
}
