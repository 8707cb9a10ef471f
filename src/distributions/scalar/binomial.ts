// The binomial distribution. Counts are whole numbers.
import { incompleteBeta, logBetaKernel, logShare } from "../special/incomplete-beta.js";
import { fromLog, fromTail } from "../special/tails.js";

/** The log probability of so many successes and failures, where their chances are p and q = 1 − p. */
export function logBinomialTerm(successes: number, failures: number, p: number, q: number): number {
  if (successes < 0 || failures < 0) return -Infinity;
  if (successes === 0) return failures === 0 ? 0 : failures * logShare(q, p);
  if (failures === 0) return successes * logShare(p, q);
  return logBetaKernel(p, q, successes, failures) + Math.log(1 / successes + 1 / failures);
}

export function binomialDensity(count: number, size: number, prob: number, log = false): number {
  return fromLog(logBinomialTerm(count, size - count, prob, 1 - prob), log);
}

export function binomialCdf(count: number, size: number, prob: number, lowerTail = true, log = false): number {
  if (count < 0 || count >= size) return fromTail(0, count < 0 === lowerTail, log);
  return incompleteBeta(prob, 1 - prob, count + 1, size - count, !lowerTail, log);
}
