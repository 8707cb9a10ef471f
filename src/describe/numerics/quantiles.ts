// Hyndman and Fan (1996), "Sample quantiles in statistical packages".
import { hasMissing } from "./missing.js";
import { sortPartly } from "./sorting.js";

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

/** The indices of the two sorted values that a quantile lies between, and the weight of the upper one. */
interface Neighbours {
  below: number;
  above: number;
  weight: number;
}

function neighboursOf(n: number, p: number, type: number): Neighbours {
  const place = PLACES[type - 1](n, p);
  const lower = Math.floor(place * (1 + PLACE_TOLERANCE));
  return {
    below: Math.min(Math.max(lower, 1), n) - 1,
    above: Math.min(Math.max(lower + 1, 1), n) - 1,
    weight: upperWeight(type, lower, place - lower),
  };
}

function between(values: Float64Array, { below, above, weight }: Neighbours): number {
  if (weight === 0 || values[below] === values[above]) return values[below];
  return weight === 1 ? values[above] : (1 - weight) * values[below] + weight * values[above];
}

/** A quantile of values in rising order, which puts missing ones last. NaN if any is missing, or there are none. */
export function quantileOfSorted(sorted: Float64Array, p: number, type = 7): number {
  const n = sorted.length;
  return n === 0 || Number.isNaN(sorted[n - 1]) ? NaN : between(sorted, neighboursOf(n, p, type));
}

/** The same for values in any order, in linear time for a few probabilities. */
export function quantilesOf(values: Float64Array, probs: readonly number[], type = 7): number[] {
  if (values.length === 0 || hasMissing(values)) return probs.map(() => NaN);
  const neighbours = probs.map((p) => neighboursOf(values.length, p, type));
  const copy = values.slice();
  sortPartly(copy, [...neighbours.map(({ below }) => below), ...neighbours.map(({ above }) => above)]);
  return neighbours.map((pair) => between(copy, pair));
}

export function medianOf(values: Float64Array): number {
  return quantilesOf(values, [1 / 2])[0];
}

export function iqrOf(values: Float64Array, type = 7): number {
  const [first, third] = quantilesOf(values, [1 / 4, 3 / 4], type);
  return third - first;
}
