// How many times likelier it is that any of some correlated standard normal values lies beyond ±z than that a given one
// does. As a ratio it keeps its digits far in the tail.
//
// Dunnett (1955), "A multiple comparison procedure for comparing several treatments with a control"; Genz (1992),
// "Numerical computation of multivariate normal probabilities".
import type { RealFunction } from "../solve/root.js";
import { normalCdf, normalDensity, normalQuantile } from "../special/normal.js";

/** Correlations this near to products are taken for them. */
const PRODUCT_TOLERANCE = 1e-8;

/** Past this loading, the quadrature would need thousands of nodes. */
const LARGEST_LOADING = 0.9999;

/** The normal density is negligible this many standard deviations from its peak. */
const REACH = 9;

/** The lattice's points, shared out among the values, and the most for one. They give three or four digits. */
const POINTS = 4096;
const MOST_POINTS = 256;

/** The normal tail is 1e-9 here. */
const LATTICE_REACH = 6;

/** A value that follows from the others is given this much variance of its own. */
const LEAST_VARIANCE = 1e-12;

/** Numbers whose products are the correlations, as where independent groups are compared with one control. */
export function loadingsOf(correlations: Float64Array[]): number[] | undefined {
  const count = correlations.length;
  const loadings = correlations.map((row, i) => {
    const [j, k] = [(i + 1) % count, (i + 2) % count];
    const square = count === 2 ? row[j] : (row[j] * row[k]) / correlations[j][k];
    return Math.sqrt(Math.abs(square)) || 0;
  });
  // Turning a value's sign changes no |z|.
  const signed = loadings.map((loading, i) => (correlations[0][i] < 0 ? -loading : loading));
  const areProducts = correlations.every((row, i) =>
    row.every((entry, j) => i === j || Math.abs(entry - signed[i] * signed[j]) < PRODUCT_TOLERANCE),
  );
  return areProducts && Math.max(...loadings) < LARGEST_LOADING ? loadings : undefined;
}

/** Given the part that they share, the values are independent. That part is integrated by the trapezoidal rule. */
export function multiplicityByQuadrature(loadings: number[]): RealFunction {
  const spreads = loadings.map((loading) => Math.sqrt(1 - loading * loading));
  const step = Math.min(...spreads) / 3;
  return (z) => {
    let sum = 0;
    // The integrand is even.
    for (let shared = step / 2; shared < z + REACH; shared += step) {
      let beyond = 0;
      for (let k = 0; k < loadings.length; k++) {
        const centre = loadings[k] * shared;
        beyond += (1 - beyond) * (normalCdf((centre - z) / spreads[k]) + normalCdf((-centre - z) / spreads[k]));
      }
      sum += normalDensity(shared) * beyond;
    }
    return (step * sum) / normalCdf(-z);
  };
}

/** The rows of the Cholesky factor for the values in this order. Unlike the engine's, it takes a singular matrix. */
function choleskyRows(correlations: Float64Array[], order: number[]): Float64Array[] {
  const rows = order.map((_, i) => new Float64Array(i + 1));
  for (const [i, row] of rows.entries()) {
    for (let j = 0; j <= i; j++) {
      const rest = correlations[order[i]][order[j]] - leadingProduct(row, rows[j], j);
      row[j] = j < i ? rest / rows[j][j] : Math.sqrt(Math.max(rest, LEAST_VARIANCE));
    }
  }
  return rows;
}

/** The steps of Richtmyer's lattice: the roots of the primes. */
function latticeSteps(count: number): number[] {
  const primes: number[] = [];
  for (let candidate = 2; primes.length < count; candidate++) {
    if (primes.every((prime) => candidate % prime !== 0)) primes.push(candidate);
  }
  return primes.map(Math.sqrt);
}

/** Far beyond the lattice's digits, the tails are not worth working out. */
function roughCdf(z: number): number {
  return Math.abs(z) > LATTICE_REACH ? Number(z > 0) : normalCdf(z);
}

/** The product of the first `count` entries, in four sums so that none waits for the last addition. */
function leadingProduct(a: Float64Array, b: Float64Array, count: number): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let k = 0;
  for (; k + 4 <= count; k += 4) {
    first += a[k] * b[k];
    second += a[k + 1] * b[k + 1];
    third += a[k + 2] * b[k + 2];
    fourth += a[k + 3] * b[k + 3];
  }
  for (; k < count; k++) first += a[k] * b[k];
  return first + second + (third + fourth);
}

/** The chance that all values but the first lie within ±z, given that the first is above z. */
function chanceWithin(factor: Float64Array[], z: number, steps: number[], points: number, start: number): number {
  const draws = new Float64Array(factor.length);
  const tail = normalCdf(-z);
  let sum = 0;
  for (let point = 0; point < points; point++) {
    draws[0] = -normalQuantile((tail * (point + 0.5)) / points);
    let chance = 1;
    for (let i = 1; i < factor.length && chance > 0; i++) {
      const row = factor[i];
      const centre = leadingProduct(row, draws, i);
      const below = roughCdf((-z - centre) / row[i]);
      const within = roughCdf((z - centre) / row[i]) - below;
      chance *= within;
      // Folding makes the integrand periodic, which suits a lattice.
      const uniform = Math.abs(2 * (((start + point) * steps[i - 1]) % 1) - 1);
      draws[i] = Math.max(-REACH, Math.min(normalQuantile(below + uniform * within), REACH));
    }
    sum += chance;
  }
  return sum / points;
}

/** For any correlations. It adds up, for each value, the chance that it is the first to lie beyond. */
export function multiplicityByLattice(correlations: Float64Array[]): RealFunction {
  const indices = [...correlations.keys()];
  const factors = indices.slice(1).map((own) => choleskyRows(correlations, [own, ...indices.slice(0, own)]));
  const steps = latticeSteps(factors.length);
  const points = Math.min(Math.ceil(POINTS / factors.length), MOST_POINTS);
  return (z) => factors.reduce((sum, factor, k) => sum + chanceWithin(factor, z, steps, points, 1 + k * points), 1);
}
