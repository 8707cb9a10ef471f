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

/** P(S ≤ bound), by counting the rankings a place at a time, for each set of ranks that is used up: 2ⁿ sets. */
export function spearmanExact(bound: number, n: number): number {
  const chances = Array.from({ length: 2 ** n }, () => new Float64Array(bound + 1));
  chances[0][0] = 1;
  for (const [used, before] of chances.entries()) {
    const free = Array.from({ length: n }, (_, rank) => rank).filter((rank) => (used & (1 << rank)) === 0);
    const place = n - free.length;
    for (const rank of free) {
      const after = chances[used | (1 << rank)];
      const cost = (rank - place) ** 2;
      for (let sum = cost; sum <= bound; sum++) after[sum] += before[sum - cost] / free.length;
    }
  }
  return Math.min(
    1,
    chances[2 ** n - 1].reduce((a, b) => a + b),
  );
}

/** P(S ≤ bound) by the Edgeworth series. Far out in a tail it leaves the range of a probability. */
export function spearmanSeries(bound: number, n: number): number {
  // S is even, so the correction for continuity is 1.
  const x = (1 - (6 * (bound + 1)) / (n ** 3 - n)) * Math.sqrt(n - 1);
  const coefficients = EDGEWORTH.map((row) => polynomial(row, 1 / n));
  return normalCdf(-x) + (x / n) * polynomial(coefficients, x ** 2) * Math.exp(-(x ** 2) / 2);
}
