// The number of white balls among k drawn from m white and n black ones. Counts are whole numbers.
import { NEGLIGIBLE } from "../special/incomplete-beta.js";
import { fromLog, fromLogTail, fromTail } from "../special/tails.js";
import { logBinomialTerm } from "./binomial.js";

export function hypergeometricDensity(count: number, m: number, n: number, k: number, log = false): number {
  const min = Math.max(0, k - n);
  const max = Math.min(k, m);
  if (count < min || count > max) return fromLog(-Infinity, log);
  if (min === max) return fromLog(0, log);
  // Any chance would cancel; this one keeps all three terms near their peaks, where they are most accurate.
  const p = k / (m + n);
  const q = (m + n - k) / (m + n);
  const joint = logBinomialTerm(count, m - count, p, q) + logBinomialTerm(k - count, n - k + count, p, q);
  return fromLog(joint - logBinomialTerm(k, m + n - k, p, q), log);
}

/** The terms fall away from `count`, so the sum ends within about nine standard deviations. */
function logLowerTail(count: number, m: number, n: number, k: number): number {
  let sum = 1;
  for (let x = count, term = 1; term > NEGLIGIBLE * sum; x--) {
    term *= (x * (n - k + x)) / ((m - x + 1) * (k - x + 1));
    sum += term;
  }
  return hypergeometricDensity(count, m, n, k, true) + Math.log(sum);
}

export function hypergeometricCdf(
  count: number,
  m: number,
  n: number,
  k: number,
  lowerTail = true,
  log = false,
): number {
  if (count < Math.max(0, k - n)) return fromTail(0, lowerTail, log);
  if (count >= Math.min(k, m)) return fromTail(1, lowerTail, log);
  if (count + 0.5 < (k * m) / (m + n)) return fromLogTail(logLowerTail(count, m, n, k), lowerTail, log);
  return fromLogTail(logLowerTail(k - count - 1, n, m, k), !lowerTail, log);
}
