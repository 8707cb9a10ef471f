// DLMF 8.7.1, 8.9.1 and 8.9.2, with the fractions summed forwards by Steed's method.
import { LOG_ROOT_TWO_PI, logGamma, logGammaRatio, STIRLING_START, stirlingError } from "./log-gamma.js";
import { deviance, isNearCentre, uniformExpansion } from "./saddle-point.js";
import { fromLogTail, fromTail } from "./tails.js";
import { MOST_TERMS, NEGLIGIBLE, SMALL_SHAPE } from "./incomplete-beta.js";

/** log(xᵃ e⁻ˣ / Γ(a)), for finite x > 0. */
export function logGammaKernel(x: number, a: number): number {
  if (a < STIRLING_START) return a * Math.log(x) - x - logGamma(a);
  return 0.5 * Math.log(a) - LOG_ROOT_TWO_PI - stirlingError(a) - deviance(a, x, a - x);
}

/** The regularised incomplete gamma function: the distribution function of a gamma variable with rate 1. */
export function gammaCdf(x: number, a: number, lowerTail = true, log = false): number {
  if (x <= 0 || x === Infinity) return fromTail(0, x <= 0 === lowerTail, log);
  if (isNearCentre(a, a - x)) {
    const skew = 1 / Math.sqrt(a);
    const root = Math.sqrt(2 * deviance(a, x, a - x));
    const expansion = x < a ? uniformExpansion(root, 0, skew) : uniformExpansion(root, skew, 0);
    return fromLogTail(logGammaKernel(x, a) + Math.log(skew * expansion), x < a === lowerTail, log);
  }
  if (x - a > 0.75) return fromLogTail(logGammaKernel(x, a) + Math.log(upperFraction(x, a)), !lowerTail, log);
  const logLower = a < SMALL_SHAPE ? logLowerSeries(x, a) : logGammaKernel(x, a) + Math.log(lowerFraction(x, a));
  return fromLogTail(logLower, lowerTail, log);
}

/** Every part is of the order of `a`, so the upper tail can be had from it however small that is. */
function logLowerSeries(x: number, a: number): number {
  let sum = 0;
  for (let n = 1, term = -x; Math.abs(term) > NEGLIGIBLE; n++, term *= -x / n) sum += term / (a + n);
  return a * Math.log(x) - logGammaRatio(1, a) + Math.log1p(a * sum);
}

/** The lower tail divided by the kernel: the contracted fraction, in which nothing cancels. */
function lowerFraction(x: number, a: number): number {
  const surplus = a - x;
  let ratio = (a + 1) / a / (surplus + 1);
  let change = ratio;
  let sum = ratio;
  for (let n = 1; n < MOST_TERMS && Math.abs(change) > NEGLIGIBLE * sum; n++) {
    const scaled = x / (a + 2 * n - 1);
    const carried = (a + n - 1) * scaled * ratio * n * scaled;
    ratio = 1 / (n + n * scaled + ((a + n) / (a + 2 * n + 1)) * (surplus + 1 + 2 * n) + carried);
    change *= -carried * ratio;
    sum += change;
  }
  return sum;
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
