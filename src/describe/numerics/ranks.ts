import { orderOf } from "./sorting.js";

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

export function ranksOf(values: Float64Array, tiesMethod: TiesMethod = "average"): Ranking {
  const { sorted, order } = orderOf(values);
  const placeAmongEquals = PLACE_AMONG_EQUALS[tiesMethod];
  const ranks = new Float64Array(values.length).fill(NaN);
  const ties: number[] = [];
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    while (end < sorted.length && sorted[end] === sorted[start]) end++;
    for (let at = start; at < end; at++) ranks[order[at]] = start + placeAmongEquals(end - start, at - start + 1);
    if (end - start > 1) ties.push(end - start);
  }
  return { ranks, ties };
}

/** The place, from 1, of the value that came in as number `arrival` of `size` equal ones. */
const PLACE_AMONG_EQUALS: Record<TiesMethod, (size: number, arrival: number) => number> = {
  average: (size) => (size + 1) / 2,
  min: () => 1,
  max: (size) => size,
  first: (_, arrival) => arrival,
  last: (size, arrival) => size + 1 - arrival,
};
