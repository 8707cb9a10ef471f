// Knight (1966), "A computer method for calculating Kendall's tau with ungrouped data", with a Fenwick tree to count.
import { ranksOf } from "./ranks.js";

/** A variable ranked once, to be compared with many others. */
export interface Ordinal {
  /** For each value, how many are below it. */
  below: Int32Array;
  /** The indices of the values, from the smallest up. */
  order: Int32Array;
  /** How many pairs of values are not tied. */
  untiedPairs: number;
}

/** None of the values is missing. */
export function ordinalOf(values: Float64Array): Ordinal {
  const n = values.length;
  const { ranks } = ranksOf(values, "min");
  const below = new Int32Array(n);
  const order = new Int32Array(n);
  const placed = new Int32Array(n);
  let untiedPairs = 0;
  for (let i = 0; i < n; i++) {
    below[i] = ranks[i] - 1;
    order[below[i] + placed[below[i]]++] = i;
    untiedPairs += below[i];
  }
  return { below, order, untiedPairs };
}

/** Concordant pairs less discordant ones, in n log n steps. */
export function kendallScore(x: Ordinal, y: Ordinal): number {
  const n = x.order.length;
  // Both count, by their rank in y, the observations whose x is below the present one.
  const tree = new Int32Array(n + 1);
  const equal = new Int32Array(n);
  let counted = 0;
  let score = 0;
  for (const i of x.order) {
    for (; counted < x.below[i]; counted++) {
      const rank = y.below[x.order[counted]];
      equal[rank]++;
      for (let node = rank + 1; node <= n; node += node & -node) tree[node]++;
    }
    let concordant = 0;
    for (let node = y.below[i]; node > 0; node -= node & -node) concordant += tree[node];
    const discordant = counted - concordant - equal[y.below[i]];
    score += concordant - discordant;
  }
  return score;
}

/** Kendall's tau-b. NaN where either variable is constant. */
export function kendallTau(x: Ordinal, y: Ordinal): number {
  return kendallScore(x, y) / Math.sqrt(x.untiedPairs * y.untiedPairs);
}
