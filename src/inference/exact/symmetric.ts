// The exact null distributions of the rank statistics without ties. Each is symmetric, so only its lower half is
// worked out, where small probabilities are sums of positive terms and keep their digits. A loop of tests asks for
// the same sizes again, so the latest are kept.
// Mann and Whitney (1947), "On a test of whether one of two random variables is stochastically larger than the other";
// Wilcoxon (1945), "Individual comparisons by ranking methods"; Kendall (1938), "A new measure of rank correlation".
import { memoize } from "../../core/index.js";
import type { Tails } from "../common/sides.js";

/** A distribution on the whole numbers from 0 to `largest` that is symmetric about its middle. */
export interface SymmetricDistribution {
  largest: number;
  /** P(X ≤ k) for each k up to the middle. */
  cumulative: Float64Array;
}

export function atMost({ largest, cumulative }: SymmetricDistribution, k: number): number {
  if (k < cumulative.length) return cumulative[k];
  return k === largest ? 1 : 1 - cumulative[largest - k - 1];
}

export function symmetricTails(distribution: SymmetricDistribution, k: number): Tails {
  return { lower: atMost(distribution, k), upper: atMost(distribution, distribution.largest - k) };
}

/** The number of pairs in which a value of one sample exceeds a value of the other. */
export const rankSumDistribution = memoize((firstSize: number, secondSize: number): SymmetricDistribution => {
  const fewer = Math.min(firstSize, secondSize);
  const more = Math.max(firstSize, secondSize);
  const largest = fewer * more;

  // After round j, ways[i][k] counts the orderings of i and j values that have k such pairs.
  const ways = Array.from({ length: fewer + 1 }, () => certainZero(largest));
  for (let j = 1; j <= more; j++) {
    for (let i = 1; i <= fewer; i++) {
      const current = ways[i];
      const shorter = ways[i - 1];
      const last = Math.min(i * j, current.length - 1);
      for (let k = j; k <= last; k++) current[k] += shorter[k - j];
    }
  }
  let orderings = 1;
  for (let i = 1; i <= fewer; i++) orderings *= (more + i) / i;
  return { largest, cumulative: accumulate(ways[fewer]).map((count) => count / orderings) };
});

/** The sum of those of the ranks 1 to n that a fair coin picks. */
export const signedRankDistribution = memoize((n: number): SymmetricDistribution => {
  const largest = (n * (n + 1)) / 2;
  const ways = certainZero(largest);
  for (let rank = 1; rank <= n; rank++) {
    for (let k = ways.length - 1; k >= rank; k--) ways[k] += ways[k - rank];
  }
  return { largest, cumulative: accumulate(ways).map((count) => count / 2 ** n) };
});

/** The number of concordant pairs in a random ordering of n values: the j-th adds any of 0 to j − 1, equally likely. */
export const concordanceDistribution = memoize((n: number): SymmetricDistribution => {
  const largest = (n * (n - 1)) / 2;
  const mass = certainZero(largest);
  for (let j = 2; j <= n; j++) {
    accumulate(mass);
    for (let k = mass.length - 1; k >= 0; k--) mass[k] = (mass[k] - (k >= j ? mass[k - j] : 0)) / j;
  }
  return { largest, cumulative: accumulate(mass) };
});

function certainZero(largest: number): Float64Array {
  const lowerHalf = new Float64Array(Math.floor(largest / 2) + 1);
  lowerHalf[0] = 1;
  return lowerHalf;
}

function accumulate(values: Float64Array): Float64Array {
  for (let k = 1; k < values.length; k++) values[k] += values[k - 1];
  return values;
}
