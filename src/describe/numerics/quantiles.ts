// Hyndman and Fan (1996), "Sample quantiles in statistical packages".

/** The `m` of each of the nine types: the quantile stands at place `n p + m` among the sorted values, from 1. */
const OFFSETS: ((p: number) => number)[] = [
  () => 0,
  () => 0,
  () => -1 / 2,
  () => 0,
  () => 1 / 2,
  (p) => p,
  (p) => 1 - p,
  (p) => (p + 1) / 3,
  (p) => p / 4 + 3 / 8,
];

/** A place this near a whole number is that number, so that rounding in `n p` does not choose a neighbour. */
const PLACE_TOLERANCE = 4 * Number.EPSILON;

/** The weight of the upper neighbour. The first three types step, where the others interpolate. */
function upperWeight(type: number, lower: number, fraction: number): number {
  if (type > 3) return fraction;
  if (fraction > 0) return 1;
  if (type === 3) return Math.abs(lower % 2);
  return type === 2 ? 1 / 2 : 0;
}

/** A quantile of values that are in rising order, with none missing. NaN if there are none. */
export function quantileOfSorted(sorted: Float64Array, p: number, type = 7): number {
  const n = sorted.length;
  if (n === 0) return NaN;
  const rough = n * p + OFFSETS[type - 1](p);
  const nearest = Math.round(rough);
  const place = Math.abs(rough - nearest) <= PLACE_TOLERANCE * nearest ? nearest : rough;
  const lower = Math.floor(place);
  const weight = upperWeight(type, lower, place - lower);

  const below = sorted[Math.min(Math.max(lower, 1), n) - 1];
  const above = sorted[Math.min(Math.max(lower + 1, 1), n) - 1];
  if (weight === 0 || below === above) return below;
  return weight === 1 ? above : (1 - weight) * below + weight * above;
}

/** The median of values in any order, with none missing. */
export function medianOf(values: Float64Array): number {
  return quantileOfSorted(values.toSorted(), 1 / 2);
}
