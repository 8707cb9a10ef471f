// The null distribution of Spearman's S, the sum of squared differences between two rankings without ties. The series
// is that of David, Kendall and Stuart (1951), with the coefficients of Best and Roberts (1975), "The upper tail
// probabilities of Spearman's rho".
import { normalCdf, polynomial } from "../../distributions/index.js";

/** The correction to the normal tail is a polynomial in x², and each of its coefficients one in 1 / n. */
const EDGEWORTH = [
  [-0.00046, 0, 0],
  [0.0131, 0, 0],
  [-0.0831, 0.0072, 0],
  [-0.0151, -0.0879, 0],
  [0.3932, 0.1033, -0.0758],
  [0.1745, 0.2531, 0.2274],
];

/** P(S ≤ bound), by counting the rankings a place at a time, for each set of ranks that is used up: 2ⁿ sets at most. */
export function spearmanExact(bound: number, n: number): number {
  // For each set, as bits, the chance of each sum so far. A set that only larger sums reach has no entry.
  const chances = new Map([[0, noChances(bound).fill(1, 0, 1)]]);
  const ranks = Array.from({ length: n }, (_, rank) => rank);
  let total = 0;
  // Sets that are added on the way are visited too, each after all the smaller ones.
  for (const [used, before] of chances) {
    const free = ranks.filter((rank) => (used & (1 << rank)) === 0);
    if (free.length === 0) total = before.reduce((a, b) => a + b);
    const least = before.findIndex((chance) => chance > 0);
    for (const rank of free) {
      const cost = (rank - (n - free.length)) ** 2;
      if (least + cost > bound) continue;
      const after = chances.get(used | (1 << rank)) ?? noChances(bound);
      for (let sum = least + cost; sum <= bound; sum++) after[sum] += before[sum - cost] / free.length;
      chances.set(used | (1 << rank), after);
    }
  }
  return Math.min(1, total);
}

function noChances(bound: number): number[] {
  return new Array<number>(bound + 1).fill(0);
}

/** P(S ≤ bound) by the Edgeworth series. Far out in a tail it leaves the range of a probability. */
export function spearmanSeries(bound: number, n: number): number {
  // S is even, so the correction for continuity is 1.
  const x = (1 - (6 * (bound + 1)) / (n ** 3 - n)) * Math.sqrt(n - 1);
  const coefficients = EDGEWORTH.map((row) => polynomial(row, 1 / n));
  return normalCdf(-x) + (x / n) * polynomial(coefficients, x ** 2) * Math.exp(-(x ** 2) / 2);
}
