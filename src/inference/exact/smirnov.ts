// The null distributions of the Kolmogorov-Smirnov statistics. Each function gives the upper tail.

/** The series below have converged to the last digit well before this many terms. */
const SERIES_TERMS = 8;

/** Kolmogorov's (1933) limit for √n D, by whichever of its two series converges faster. */
export function kolmogorovLimit(x: number): number {
  if (x <= 0) return 1;
  let sum = 0;
  if (x < 1) {
    for (let k = SERIES_TERMS; k >= 1; k--) sum += Math.exp(-((((2 * k - 1) * Math.PI) / x) ** 2) / 8);
    return 1 - (Math.sqrt(2 * Math.PI) / x) * sum;
  }
  for (let k = SERIES_TERMS; k >= 1; k--) sum = Math.exp(-2 * (k * x) ** 2) - sum;
  return 2 * sum;
}

/**
 * The share of the orderings of two samples that reach a point where `isExtreme(i, j)`: i values of one and j of the
 * other have gone by. Viehmann (2021), "Numerically more stable computation of the p-values for the two-sample
 * Kolmogorov-Smirnov test".
 */
export function shareOfExtremePaths(m: number, n: number, isExtreme: (i: number, j: number) => boolean): number {
  const share = new Float64Array(n + 1);
  for (let i = 0; i <= m; i++) {
    for (let j = 0; j <= n; j++) {
      if (isExtreme(i, j)) share[j] = 1;
      else if (j > 0) share[j] = (i * share[j] + j * share[j - 1]) / (i + j);
    }
  }
  return share[n];
}

/** Birnbaum and Tingey (1951), "One-sided confidence contours for probability distribution functions". */
export function oneSidedExact(distance: number, n: number): number {
  if (distance <= 0) return 1;
  let sum = 0;
  let logChoose = 0;
  for (let j = 0; distance + j / n < 1; j++) {
    const reach = distance + j / n;
    sum += Math.exp(logChoose + (n - j) * Math.log1p(-reach) + (j - 1) * Math.log(reach));
    logChoose += Math.log((n - j) / (j + 1));
  }
  return Math.min(1, distance * sum);
}

/** Below this one-sided tail, crossing both bounds is too rare to change the twelfth digit. */
const NEGLIGIBLE_OVERLAP = 1e-4;

/**
 * Durbin (1968), "The probability that the sample distribution function lies between two parallel straight lines":
 * a Poisson process is followed through n steps within the band, and then conditioned on having had n events.
 */
export function twoSidedExact(distance: number, n: number): number {
  const oneSided = oneSidedExact(distance, n);
  if (oneSided < NEGLIGIBLE_OVERLAP) return 2 * oneSided;

  const reach = Math.floor(n * distance) + 1;
  const step = bandTransitions(2 * reach - 1, reach - n * distance);
  let state = step.map((_, i): number => (i === reach - 1 ? 1 : 0));
  let logChanceOfN = -n;
  for (let events = 1; events <= n; events++) {
    const previous = state;
    state = step.map((row) => row.reduce((sum, chance, j) => sum + chance * previous[j], 0));
    logChanceOfN += Math.log(n / events);
  }
  return Math.min(1, 1 - state[reach - 1] / Math.exp(logChanceOfN));
}

/** The chance of going from each level of the band to each other in one step. Its edges are `overhang` short. */
function bandTransitions(levels: number, overhang: number): number[][] {
  const poisson = [1 / Math.E];
  for (let events = 1; events <= levels; events++) poisson.push(poisson[events - 1] / events);

  return Array.from({ length: levels }, (_, to) =>
    Array.from({ length: Math.min(levels, to + 2) }, (_, from) => {
      const events = to - from + 1;
      const atBottom = from === 0;
      const atTop = to === levels - 1;
      const lost = (Number(atBottom) + Number(atTop)) * overhang ** events;
      const lostTwice = atBottom && atTop ? Math.max(0, 2 * overhang - 1) ** events : 0;
      return poisson[events] * (1 - lost + lostTwice);
    }),
  );
}
