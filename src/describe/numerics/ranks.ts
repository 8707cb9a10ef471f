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
  const ranks = new Float64Array(values.length);
  if (order.length < values.length) ranks.fill(NaN);
  const ties: number[] = [];
  const { share, step } = AMONG_EQUALS[tiesMethod];
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    while (end < sorted.length && sorted[end] === sorted[start]) end++;
    const firstRank = start + 1 + share * (end - start - 1);
    for (let at = start; at < end; at++) ranks[order[at]] = firstRank + step * (at - start);
    if (end - start > 1) ties.push(end - start);
  }
  return { ranks, ties };
}

/** How far along the ranks of some equal values the first of them stands, and the step to each later one. */
const AMONG_EQUALS: Record<TiesMethod, { share: number; step: number }> = {
  average: { share: 0.5, step: 0 },
  min: { share: 0, step: 0 },
  max: { share: 1, step: 0 },
  first: { share: 0, step: 1 },
  last: { share: 1, step: -1 },
};
