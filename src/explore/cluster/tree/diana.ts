// Kaufman and Rousseeuw (1990), "Finding Groups in Data", chapter 6.
import {
  indicesBelow,
  is,
  type ProgressListener,
  readOptions,
  type Rules,
  runSteps,
  type Steps,
} from "../../../core/index.js";
import { meanOf } from "../../../describe/index.js";
import { summable } from "../../distance/scale.js";
import {
  distanceBetween,
  copyLabels,
  type Distances,
  type DistancesLike,
  readFiniteDistances,
  rowOffset,
} from "../../distance/triangle.js";
import { Forest, type Tree } from "./tree.js";

export interface DianaOptions {
  onProgress?: ProgressListener;
}

export interface DianaResult extends Tree {
  kind: "diana";
  /** The divisive coefficient, from 0 to 1: how small, on average, a row's last cluster is beside the whole. */
  coefficient: number;
}

const DIANA_OPTIONS = { onProgress: is.progress() } satisfies Rules<DianaOptions>;

/**
 * Splits clusters in two until each row is alone, like `diana` in R's cluster package. The height of a split is the
 * diameter of the cluster that it divides.
 *
 * It needs two rows or more and finite distances. Its time is the square of the rows times the depth of the tree.
 *
 * @example
 * diana(dist([[0], [9], [1]])).height // 1, 9
 */
export function diana(d: DistancesLike, options?: DianaOptions): DianaResult {
  const { onProgress } = readOptions("diana", options, DIANA_OPTIONS);
  const distances = summable(readFiniteDistances("diana", d, 2));
  const { order, gaps } = runSteps(divide(distances), onProgress);

  const places = Array.from(gaps.keys()).sort((a, b) => gaps[a] - gaps[b] || b - a);
  const forest = new Forest(distances.size);
  const merge = places.map((place) => forest.join(order[place], order[place + 1]));
  const height = Float64Array.from(places, (place) => gaps[place] / distances.scale);

  const diameter = gaps[places[places.length - 1]];
  const lastDiameters = Float64Array.from(order, (_, at) => Math.min(gaps[at - 1] ?? diameter, gaps[at] ?? diameter));
  const coefficient = diameter > 0 ? 1 - meanOf(lastDiameters) / diameter : 0;
  return { kind: "diana", merge, height, order, ...copyLabels(distances.labels), coefficient };
}

/** The rows from left to right, and the height of the split between each and the next. */
function* divide(distances: Distances): Steps<{ order: Int32Array; gaps: Float64Array }> {
  const order = indicesBelow(distances.size);
  const gaps = new Float64Array(distances.size - 1);
  const waiting = [[0, distances.size]];
  let done = 0;
  for (const [start, end] of waiting) {
    const rows = order.subarray(start, end);
    const { sums, diameter } = measureCluster(distances, rows);
    // Identical rows would leave in their order, each at the cost of measuring the rest again.
    done += diameter === 0 ? rows.length - 1 : 1;
    yield { step: "diana", done, total: gaps.length };
    if (diameter === 0) continue;

    const splintered = splinter(distances, rows, sums);
    const left = rows.filter((_, at) => splintered[at] === splintered[0]);
    const right = rows.filter((_, at) => splintered[at] !== splintered[0]);
    const middle = start + left.length;
    order.set(left, start);
    order.set(right, middle);
    gaps[middle - 1] = diameter;
    if (left.length > 1) waiting.push([start, middle]);
    if (right.length > 1) waiting.push([middle, end]);
  }
  return { order, gaps };
}

/** Each row's sum of distances to the others, and the largest distance. The rows are in rising order. */
function measureCluster({ size, values }: Distances, rows: Int32Array): { sums: Float64Array; diameter: number } {
  const sums = new Float64Array(rows.length);
  let diameter = -Infinity;
  for (let i = 0; i < rows.length; i++) {
    const offset = rowOffset(size, rows[i]);
    let sum = sums[i];
    for (let j = i + 1; j < rows.length; j++) {
      const distance = values[offset + rows[j]];
      sum += distance;
      sums[j] += distance;
      if (distance > diameter) diameter = distance;
    }
    sums[i] = sum;
  }
  return { sums, diameter };
}

/** Marks the most remote row, and then one by one those that are nearer on average to the marked than to the rest. */
function splinter(distances: Distances, rows: Int32Array, sums: Float64Array): Uint8Array {
  const splintered = new Uint8Array(rows.length);
  const toSplinter = new Float64Array(rows.length);
  let next = sums.reduce((remotest, sum, at) => (sum > sums[remotest] ? at : remotest), 0);
  for (let gone = 1; next >= 0 && gone < rows.length; gone++) {
    const leaver = rows[next];
    splintered[next] = 1;
    next = -1;
    let strongest = 0;
    for (let at = 0; at < rows.length; at++) {
      if (splintered[at]) continue;
      toSplinter[at] += distanceBetween(distances, leaver, rows[at]);
      const pull = (sums[at] - toSplinter[at]) / (rows.length - gone - 1) - toSplinter[at] / gone;
      if (pull > strongest) [next, strongest] = [at, pull];
    }
  }
  return splintered;
}
