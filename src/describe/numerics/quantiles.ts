// Hyndman and Fan (1996), "Sample quantiles in statistical packages".

/** Where each of the nine types puts the quantile among `n` sorted values, counting from 1. */
const PLACES: ((n: number, p: number) => number)[] = [
  (n, p) => n * p,
  (n, p) => n * p,
  (n, p) => n * p - 1 / 2,
  (n, p) => n * p,
  (n, p) => n * p + 1 / 2,
  (n, p) => (n + 1) * p,
  (n, p) => (n - 1) * p + 1,
  (n, p) => (n + 1 / 3) * p + 1 / 3,
  (n, p) => (n + 1 / 4) * p + 3 / 8,
];

/** As in R, a place this little short of a whole number, for its size, has reached it. */
const PLACE_TOLERANCE = 4 * Number.EPSILON;

/** The weight of the upper neighbour. The first three types step, where the others interpolate. */
function upperWeight(type: number, lower: number, fraction: number): number {
  if (type > 3) return fraction < PLACE_TOLERANCE ? 0 : fraction;
  if (fraction > 0) return 1;
  if (type === 3) return Math.abs(lower % 2);
  return type === 2 ? 1 / 2 : 0;
}

/** A quantile of values that are in rising order, which puts missing ones last. NaN if any is missing, or there are none. */
export function quantileOfSorted(sorted: Float64Array, p: number, type = 7): number {
  const n = sorted.length;
  if (n === 0 || Number.isNaN(sorted[n - 1])) return NaN;
  const place = PLACES[type - 1](n, p);
  const lower = Math.floor(place * (1 + PLACE_TOLERANCE));
  const weight = upperWeight(type, lower, place - lower);

  const below = sorted[Math.min(Math.max(lower, 1), n) - 1];
  const above = sorted[Math.min(Math.max(lower + 1, 1), n) - 1];
  if (weight === 0 || below === above) return below;
  return weight === 1 ? above : (1 - weight) * below + weight * above;
}

/** The median of values in any order. */
export function medianOf(values: Float64Array): number {
  return quantileOfSorted(values.toSorted(), 1 / 2);
}

export function iqrOfSorted(sorted: Float64Array, type = 7): number {
  return quantileOfSorted(sorted, 3 / 4, type) - quantileOfSorted(sorted, 1 / 4, type);
}
