import {
  EigengeneError,
  inCode,
  indicesBelow,
  is,
  numberByAppearance,
  option,
  readOptions,
  refuseOptions,
  type Rules,
  say,
} from "../../../core/index.js";
import { type Distances, emptyDistances, rowOffset } from "../../distance/triangle.js";
import { layOut, readTree, type Tree } from "./tree.js";

/** Give one of the two. */
export interface CutreeOptions {
  /** How many clusters are wanted, from 1 to the number of rows. */
  k?: number;
  /** The height at which to cut: the higher, the fewer clusters. A merge at just this height is kept. */
  h?: number;
}

/**
 * Cuts a tree into clusters, like R's `cutree`, and gives each row's. They are numbered from 0, by first appearance.
 *
 * It needs one of `k` and `h`, and refuses an `h` where a merge below it comes after one above it.
 *
 * @example
 * cutree(hclust(dist([[0], [9], [1]])), { k: 2 }) // 0, 1, 0
 */
export function cutree(tree: Tree, options: CutreeOptions): Int32Array {
  const { merge, height } = readTree("cutree", tree);
  const size = merge.length + 1;
  const { k, h } = readOptions("cutree", options, {
    k: is.integer({ min: 1, max: size }).optional(),
    h: is.numberOrInfinity().optional(),
  } satisfies Rules<CutreeOptions>);

  let steps: number;
  if (k !== undefined && h === undefined) steps = size - k;
  else if (h !== undefined && k === undefined) steps = stepsUpTo(height, h);
  else {
    throw new EigengeneError(
      "invalid-option",
      "cutree",
      say`give either ${option("k")} or ${option("h")}${inCode(", as in { k: 3 }")}.`,
    );
  }

  // From the last step that is kept back to the first, each node hands its cluster down.
  const clusters = indicesBelow(size + steps);
  for (let step = steps - 1; step >= 0; step--) {
    clusters[merge[step][0]] = clusters[merge[step][1]] = clusters[size + step];
  }
  const labels = clusters.slice(0, size);
  numberByAppearance(labels);
  return labels;
}

function stepsUpTo(height: Float64Array, h: number): number {
  const steps = height.findLastIndex((value) => value <= h) + 1;
  if (height.subarray(0, steps).every((value) => value <= h)) return steps;
  const problem = say`a merge below ${option("h")} = ${{ h }} comes after one above it, as the centroid and median linkages allow.`;
  throw new EigengeneError("degenerate-data", "cutree", problem, [say`cut by ${option("k")} instead`]);
}

/**
 * The height at which each pair of rows first shares a cluster, like R's `cophenetic`. Its correlation with the
 * original distances tells how well the tree keeps them.
 *
 * @example
 * cophenetic(hclust(dist([[0], [9], [1]]))).values // 9, 1, 9
 */
export function cophenetic(tree: Tree, ...extra: []): Distances {
  refuseOptions("cophenetic", extra);
  const { merge, height, labels } = readTree("cophenetic", tree);
  const distances = emptyDistances("cophenetic", merge.length + 1, labels);
  const { size, values } = distances;
  const { order, starts, sizes } = layOut(merge);
  for (const [step, [left, right]] of merge.entries()) {
    const end = starts[right] + sizes[right];
    for (let i = starts[left]; i < starts[right]; i++) {
      for (let j = starts[right]; j < end; j++) {
        values[rowOffset(size, Math.min(order[i], order[j])) + Math.max(order[i], order[j])] = height[step];
      }
    }
  }
  return distances;
}
