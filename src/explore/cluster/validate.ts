// Rousseeuw (1987), "Silhouettes"; Hubert and Arabie (1985), "Comparing partitions".
import {
  countOf,
  countsOf,
  EigengeneError,
  factor,
  type Factor,
  type Labels,
  numberByAppearance,
  option,
  readFactor,
  refuseOptions,
  requireSameLength,
  rowsByCode,
  say,
  zeros,
} from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import { summable } from "../distance/scale.js";
import { type Distances, type DistancesLike, pairCount, readFiniteDistances, rowOffset } from "../distance/triangle.js";

export interface SilhouetteResult {
  kind: "silhouette";
  /** For each row, from -1 to 1: how much nearer it is to its own cluster than to the next. A row alone has 0. */
  widths: Float64Array;
  /** The mean of `widths`. */
  mean: number;
  /** The labels that were judged. */
  cluster: Factor;
}

/** Labels as the numbers below `count`, each of which is used. */
function readClusters(caller: string, name: string, labels: unknown): { cluster: Int32Array; count: number } {
  const cluster = readFactor(caller, name, labels).codes.slice();
  if (!cluster.includes(-1)) return { cluster, count: numberByAppearance(cluster).length };
  const problem = say`${option(name)}[${{ index: cluster.indexOf(-1) }}] is missing.`;
  throw new EigengeneError("non-finite", caller, problem, ["give every row a label", "drop the row"]);
}

/**
 * How well each row fits its cluster, like `silhouette` in R's cluster package. It needs a label for every row of `d`,
 * two clusters or more, and finite distances.
 *
 * @example
 * silhouette([0, 0, 1, 1], dist([[1], [2], [8], [9]])).mean
 */
export function silhouette(labels: Labels, d: DistancesLike, ...extra: []): SilhouetteResult {
  refuseOptions("silhouette", extra);
  const { cluster, count } = readClusters("silhouette", "labels", labels);
  const distances = summable(readFiniteDistances("silhouette", d));
  requireSameLength("silhouette", { labels: cluster, d: { length: distances.size } });
  if (count < 2) {
    throw new EigengeneError("degenerate-data", "silhouette", "the labels name one cluster. It needs two or more.");
  }
  const widths = silhouetteWidths("silhouette", cluster, count, distances);
  return { kind: "silhouette", widths, mean: meanOf(widths), cluster: factor(labels) };
}

/** Adds the distances from `row` to the later rows, which start at `offset`, to the `sums` of clusters by rows. */
function addRow(values: Float64Array, offset: number, row: number, cluster: Int32Array, sums: Float64Array): void {
  const size = cluster.length;
  const own = cluster[row] * size;
  for (let other = row + 1; other < size; other++) {
    const distance = values[offset + other];
    sums[own + other] += distance;
    sums[Math.imul(cluster[other], size) + row] += distance;
  }
}

/** The labels are below `count`. A row with no other in its cluster, or with no other cluster, has width 0. */
export function silhouetteWidths(
  caller: string,
  cluster: Int32Array,
  count: number,
  { size, values }: Distances,
): Float64Array {
  const sizes = countsOf(cluster, count);
  const sums = zeros(caller, count, size).data;
  for (let row = 0; row < size; row++) addRow(values, rowOffset(size, row), row, cluster, sums);

  return Float64Array.from(cluster, (own, row) => {
    const within = sums[own * size + row] / (sizes[own] - 1);
    let nearest = Infinity;
    for (let other = 0; other < count; other++) {
      if (other !== own && sizes[other] > 0) nearest = Math.min(nearest, sums[other * size + row] / sizes[other]);
    }
    if (sizes[own] === 1 || sizes[own] === size || nearest === within) return 0;
    return (nearest - within) / Math.max(Math.abs(nearest), Math.abs(within));
  });
}

/**
 * How far two labellings of the same rows agree, like mclust's `adjustedRandIndex`: 1 if they make the same groups, and
 * 0 on average by chance. It needs two rows or more, and refuses a missing label.
 *
 * @example
 * adjustedRandIndex(["a", "a", "b", "b"], [1, 1, 0, 0]) // 1
 */
export function adjustedRandIndex(a: Labels, b: Labels, ...extra: []): number {
  refuseOptions("adjustedRandIndex", extra);
  const first = readClusters("adjustedRandIndex", "a", a);
  const second = readClusters("adjustedRandIndex", "b", b);
  requireSameLength("adjustedRandIndex", { a: first.cluster, b: second.cluster });
  const { length } = first.cluster;
  if (length < 2) {
    const problem = say`${option("a")} and ${option("b")} have ${countOf(length, "label")} each. It needs two or more.`;
    throw new EigengeneError("degenerate-data", "adjustedRandIndex", problem);
  }

  const [inFirst, inSecond] = [first, second].map(({ cluster, count }) =>
    countsOf(cluster, count).reduce((sum, size) => sum + pairCount(size), 0),
  );
  const inBoth = pairsAlike(rowsByCode(first.cluster, first.count), second.cluster, second.count);
  if (inBoth === inFirst && inBoth === inSecond) return 1;
  const byChance = (inFirst * inSecond) / pairCount(length);
  return (inBoth - byChance) / ((inFirst + inSecond) / 2 - byChance);
}

/** How many pairs share both a group and a label. One group at a time spares a table of groups by labels. */
function pairsAlike(groups: Int32Array[], labels: Int32Array, count: number): number {
  const seen = new Int32Array(count);
  let pairs = 0;
  for (const rows of groups) {
    for (let i = 0; i < rows.length; i++) pairs += seen[labels[rows[i]]]++;
    for (let i = 0; i < rows.length; i++) seen[labels[rows[i]]] = 0;
  }
  return pairs;
}
