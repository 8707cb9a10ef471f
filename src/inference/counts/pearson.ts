import { type Diagnostic, warning } from "../../core/index.js";
/** Below this expected count the chi-squared approximation is in doubt (Cochran 1954). */
export const LEAST_EXPECTED = 5;

/** Σ (|observed − expected| − correction)² / expected. */
export function pearsonStatistic(observed: Float64Array, expected: Float64Array, correction = 0): number {
  let sum = 0;
  for (let i = 0; i < observed.length; i++) {
    const gap = Math.abs(observed[i] - expected[i]) - correction;
    // The square of a tiny gap would underflow.
    sum += gap * (gap / expected[i]);
  }
  return sum;
}

export function smallCountWarnings(expected: Float64Array): Diagnostic[] {
  let least = Infinity;
  for (let i = 0; i < expected.length; i++) least = Math.min(least, expected[i]);
  if (least >= LEAST_EXPECTED) return [];
  const problem = `An expected count is below ${LEAST_EXPECTED}, so the chi-squared approximation may be poor.`;
  return [warning("small-counts", problem)];
}
