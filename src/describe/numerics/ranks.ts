export type TiesMethod = "average" | "min" | "max" | "first" | "last";

export interface Ranking {
  /** From 1, in the order of the values; NaN for a missing one. */
  ranks: Float64Array;
  /** The size of each group of two or more equal values, from the smallest value up. */
  ties: number[];
}

/** How many of the rising values are below `value`, or not above it. */
export function countBelow(sorted: Float64Array, value: number, orEqual = false): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (orEqual ? sorted[middle] <= value : sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A native sort and a search are faster than sorting indices by a callback. */
export function ranksOf(values: Float64Array, tiesMethod: TiesMethod = "average"): Ranking {
  const sorted = values.toSorted();
  const starts = new Int32Array(values.length);
  const sizes = new Int32Array(values.length);
  const ranks = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) {
    starts[i] = countBelow(sorted, values[i]);
    ranks[i] = Number.isNaN(values[i]) ? NaN : ++sizes[starts[i]];
  }
  const placeAmongEquals = PLACE_AMONG_EQUALS[tiesMethod];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isNaN(ranks[i])) ranks[i] = starts[i] + placeAmongEquals(sizes[starts[i]], ranks[i]);
  }
  return { ranks, ties: Array.from(sizes.filter((size) => size > 1)) };
}

/** The place, from 1, of the value that came in as number `arrival` of `size` equal ones. */
const PLACE_AMONG_EQUALS: Record<TiesMethod, (size: number, arrival: number) => number> = {
  average: (size) => (size + 1) / 2,
  min: () => 1,
  max: (size) => size,
  first: (_, arrival) => arrival,
  last: (size, arrival) => size + 1 - arrival,
};
