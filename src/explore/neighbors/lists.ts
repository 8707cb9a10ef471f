// Points in lists of near ones, by a few steps of Lloyd's algorithm on a sample.
import { countsOf, indicesBelow, randomIndices, type Rng, type Steps } from "../../core/index.js";
import { allocateDense, type DenseView, type Scope } from "../../engine/index.js";
import { reserveFound, searchExactly } from "./exact.js";

export interface InvertedLists {
  /** The points, list after list, with near lists together. The rows of each list rise. */
  members: Int32Array;
  /** Where each list begins among them, and where the last ends. None is empty. */
  starts: number[];
}

/** More of either makes the lists hardly any tighter. */
const SAMPLES_PER_LIST = 32;
const LLOYD_STEPS = 4;

/** Smaller lists are more selective, but each visit to one has its cost, and so has finding a point's own. */
function listCount(rows: number): number {
  return Math.ceil(Math.sqrt(rows));
}

/** A list of more points, such as duplicates make, is cut into several. */
export function longestList(rows: number): number {
  return 2 * Math.ceil(rows / listCount(rows));
}

export function mostLists(rows: number): number {
  return listCount(rows) + Math.ceil(rows / longestList(rows));
}

export function squaredDistance(a: Float64Array, aRow: number, b: Float64Array, bRow: number, cols: number): number {
  let sum = 0;
  for (let col = 0; col < cols; col++) sum += (a[aRow * cols + col] - b[bRow * cols + col]) ** 2;
  return sum;
}

/** Reorders some rows, in place, so that each is followed by the nearest of the rest. */
function asTour({ cols, data }: DenseView, rows: Int32Array): Int32Array {
  const values = data.view;
  for (let next = 1; next < rows.length; next++) {
    let [nearest, least] = [next, Infinity];
    for (let other = next; other < rows.length; other++) {
      const squared = squaredDistance(values, rows[other], values, rows[next - 1], cols);
      if (squared < least) [nearest, least] = [other, squared];
    }
    const row = rows[nearest];
    rows.copyWithin(next + 1, next, nearest);
    rows[next] = row;
  }
  return rows;
}

export function* divideIntoLists(scope: Scope, points: DenseView, center: DenseView, rng: Rng): Steps<InvertedLists> {
  const { rows, cols } = points;
  const count = listCount(rows);
  const centers = allocateDense(scope, count, cols);
  const found = reserveFound(scope, rows, 1);
  const sample = randomIndices(rng, rows, Math.min(SAMPLES_PER_LIST * count, rows));
  moveCenters(points, sample.subarray(0, count), indicesBelow(count), centers);

  const assign = (members: Int32Array): Steps<void> =>
    searchExactly(scope, "index", { source: points, rows: members, targets: centers, center }, found);
  for (let step = 0; step < LLOYD_STEPS; step++) {
    yield* assign(sample);
    moveCenters(points, sample, found.indices.view, centers);
  }
  yield* assign(indicesBelow(rows));
  const lists = arrange(found.indices.view, asTour(centers, indicesBelow(count)));
  scope.free(found.indices, found.squares, found.shares, centers.data);
  return lists;
}

/** Sorts the points by their labels, taken in the order of a tour. */
function arrange(labels: Int32Array, tour: Int32Array): InvertedLists {
  const sizes = countsOf(labels, tour.length);
  const next = new Int32Array(tour.length);
  const starts = [0];
  for (const label of tour) {
    const start = starts[starts.length - 1];
    const pieces = Math.ceil(sizes[label] / longestList(labels.length));
    for (let piece = 1; piece <= pieces; piece++) starts.push(start + Math.floor((piece * sizes[label]) / pieces));
    next[label] = start;
  }
  const members = new Int32Array(labels.length);
  for (let row = 0; row < labels.length; row++) members[next[labels[row]]++] = row;
  return { members, starts };
}

/** Moves each centre that has members to their mean. */
function moveCenters(points: DenseView, members: Int32Array, labels: Int32Array, centers: DenseView): void {
  const { cols } = points;
  const [values, means] = [points.data.view, centers.data.view];
  const sizes = new Int32Array(centers.rows);
  for (let at = 0; at < members.length; at++) {
    const [from, to] = [members[at] * cols, labels[at] * cols];
    const share = 1 / ++sizes[labels[at]];
    for (let col = 0; col < cols; col++) means[to + col] += share * (values[from + col] - means[to + col]);
  }
}
