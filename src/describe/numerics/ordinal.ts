// Rank correlations of variables that are sorted once. Kendall's follows Knight (1966), "A computer method for
// calculating Kendall's tau with ungrouped data", with a Fenwick tree to do the counting.
import { orderOf } from "./sorting.js";

/** The order of a variable's values. */
export interface Ordinal {
  /** For each value, how many are below it; -1 where it is missing. */
  below: Int32Array;
  /** The indices of the values that are not missing, from the smallest up. */
  order: Int32Array;
  /** For each count in `below`, how many values have it. */
  sizes: Int32Array;
  /** How many pairs of values are not tied. */
  untiedPairs: number;
}

export function ordinalOf(values: Float64Array): Ordinal {
  return fromOrder(values, orderOf(values).order);
}

/** `x` on the observations that `y` has too, without sorting again. */
export function sharedWith(x: Ordinal, y: Ordinal): Ordinal {
  return fromOrder(x.below, x.order, y.below);
}

/** From the indices in order of their `keys`, less those that are negative in `mask`. */
function fromOrder(keys: ArrayLike<number>, indices: Int32Array, mask?: Int32Array): Ordinal {
  // One allocation, since this may run for every pair of columns.
  const n = keys.length;
  const space = new Int32Array(3 * n);
  const [below, order, sizes] = [space.subarray(0, n).fill(-1), space.subarray(n, 2 * n), space.subarray(2 * n)];
  let count = 0;
  let tieStart = 0;
  let untiedPairs = 0;
  for (const i of indices) {
    if (mask && mask[i] < 0) continue;
    if (keys[i] !== keys[order[tieStart]]) tieStart = count;
    below[i] = tieStart;
    order[count++] = i;
    sizes[tieStart]++;
    untiedPairs += tieStart;
  }
  return { below, order: order.subarray(0, count), sizes, untiedPairs };
}

/** The sum of products of average ranks about their mean. The two variables have the same observations. */
export function rankProduct(x: Ordinal, y: Ordinal): number {
  const n = x.order.length;
  let sum = 0;
  for (const i of x.order) {
    sum += (x.below[i] + (x.sizes[x.below[i]] - n) / 2) * (y.below[i] + (y.sizes[y.below[i]] - n) / 2);
  }
  return sum;
}

/** Concordant pairs less discordant ones, in n log n steps. The two variables have the same observations. */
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
