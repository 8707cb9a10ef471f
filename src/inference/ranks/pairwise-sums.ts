// Order statistics of all the differences between two samples, or of all the averages within one, which are what a
// rank test's estimate and interval are made of. They are found by bisection, without forming them.
// Hodges and Lehmann (1963), "Estimates of location based on rank tests".

/** The sums `rows[i] + cols[j]` of two ascending arrays: all of them, or only those with j ≥ i. */
export interface PairwiseSums {
  rows: Float64Array;
  cols: Float64Array;
  triangular: boolean;
  count: number;
}

/** Each `x[i] − y[j]`. */
export function differencesBetween(x: Float64Array, y: Float64Array): PairwiseSums {
  return { rows: x.toSorted(), cols: y.map((value) => -value).sort(), triangular: false, count: x.length * y.length };
}

/** Each `(x[i] + x[j]) / 2` with j ≥ i. */
export function walshAverages(x: Float64Array): PairwiseSums {
  const halves = x.map((value) => value / 2).sort();
  return { rows: halves, cols: halves, triangular: true, count: (x.length * (x.length + 1)) / 2 };
}

/** The k-th smallest of the sums, counting from 1. A k that ends in a half gives the mean of its two neighbours. */
export function smallestSum(sums: PairwiseSums, k: number): number {
  if (!Number.isInteger(k)) return smallestSum(sums, k - 0.5) / 2 + smallestSum(sums, k + 0.5) / 2;
  const { rows, cols } = sums;
  let low = rows[0] + cols[0];
  let high = rows[rows.length - 1] + cols[cols.length - 1];
  // Both ends are always sums, and each round moves one of them past the middle, so at most 2,100 rounds are needed.
  while (low < high) {
    const middle = low / 2 + high / 2;
    const { count, below, above } = splitAt(sums, middle >= low && middle < high ? middle : low);
    if (count >= k) high = below;
    else low = above;
  }
  return low;
}

/** How many sums are at most `bound`, the largest of those, and the smallest of the others. */
function splitAt(
  { rows, cols, triangular }: PairwiseSums,
  bound: number,
): { count: number; below: number; above: number } {
  let count = 0;
  let below = -Infinity;
  let above = Infinity;
  let end = cols.length;
  for (let i = 0; i < rows.length; i++) {
    while (end > 0 && rows[i] + cols[end - 1] > bound) end--;
    const start = triangular ? i : 0;
    if (end > start) {
      count += end - start;
      below = Math.max(below, rows[i] + cols[end - 1]);
    }
    if (end < cols.length) above = Math.min(above, rows[i] + cols[Math.max(start, end)]);
  }
  return { count, below, above };
}
