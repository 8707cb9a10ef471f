// An inverted file (Sivic and Zisserman 2003, "Video Google"): the points are divided into lists, and a query opens
// only those that could hold one of its neighbours. A list of radius r whose centre is at distance d has its points at
// squared distances of d² + r², give or take a multiple of d r. So it is opened if d² + r² − optimism · d r is within
// the query's reach. The optimism is not guessed: it is the least that finds the exact neighbours of a sample.
import * as kernels from "#generated/kernels";
import { HEAP_BYTES, NEIGHBOR_PANEL } from "#generated/kernels";
import { createRng, indicesBelow, randomIndices, type Shape, type Steps } from "../../core/index.js";
import { type DenseView, engineInfo, type Scope } from "../../engine/index.js";
import { batchFor, type Found, inPanels, packPoints, panelsBytes, reserveFound, searchExactly } from "./exact.js";
import { asTour, divideIntoLists, listCount, type Lists, squaredDistance } from "./lists.js";

/** The share of the sample's neighbours that must be found. It leaves room for chance above the promised 95%. */
const RECALL = 0.965;

/** The sample has this many queries, or as many more as it takes to have this many neighbours. */
const SAMPLE_QUERIES = 400;
const SAMPLE_NEIGHBORS = 2000;

/** This much opens every list that has any radius. */
const MOST_OPTIMISM = 1e6;

/** A list is opened by a fraction of a batch, which should still fill several tiles. */
const BATCH = 128;

/** About what share of the pairs are looked at, for pacing the progress. */
const USUAL_SHARE = 0.1;

function scratchFor({ rows, cols }: Shape, k: number): { batchSize: number; scratchBytes: number } {
  const { size, bytes } = batchFor(cols, k, BATCH);
  return { batchSize: size, scratchBytes: bytes + HEAP_BYTES + 4 * inPanels(listCount(rows)) * (size + 4) };
}

export function approximateBytes(x: Shape, k: number): number {
  const lists = listCount(x.rows);
  const sample = 4 * (SAMPLE_QUERIES * k + SAMPLE_NEIGHBORS);
  const index = panelsBytes({ rows: x.rows + 8 * lists, cols: x.cols }) + 16 * lists * (x.cols + 4) + 4 * x.rows;
  return sample + index + engineInfo().threads * scratchFor(x, k).scratchBytes;
}

/**
 * Writes `k` near others of each point, nearest first, of which 95% or more are among its exact `k` nearest. Returns the
 * points list by list, with near lists together.
 */
export function searchApproximately(
  parent: Scope,
  points: DenseView,
  center: DenseView,
  found: Found,
): Steps<Int32Array> {
  const { k } = found;
  return parent.nestedSteps(function* (scope) {
    const rng = createRng();
    const lists = yield* divideIntoLists(scope, points, center, rng);
    const queries = Math.max(SAMPLE_QUERIES, Math.ceil(SAMPLE_NEIGHBORS / k));
    const rows = randomIndices(rng, points.rows, queries);
    const exact = reserveFound(scope, queries, k);
    yield* searchExactly(scope, "index", { source: points, rows, targets: points, center }, exact);
    const optimism = optimismFor(points, lists, rows, exact.indices.view);

    const { batchSize, scratchBytes } = scratchFor(points, k);
    const { starts, members, listOfPanel, batches, order } = arrange(lists, batchSize);
    const radii = scope.allocate(Float32Array, inPanels(lists.radii.length));
    radii.view.set(lists.radii);
    const job = {
      panels: packPoints(scope, points, members, lists.centers, listOfPanel),
      starts: scope.upload(Int32Array, starts),
      sizes: scope.upload(Int32Array, lists.sizes),
      centers: packPoints(scope, lists.centers, indicesBelow(lists.centers.rows), center),
      radii,
      optimism,
      batches: scope.upload(Int32Array, batches),
      batchSize,
      found,
    };
    const work = (USUAL_SHARE * points.rows ** 2 * (points.cols + 16)) / 4;
    yield* scope.parallelSteps("neighbors", kernels.searchLists, job, {
      items: batches.length / 2,
      grain: 1,
      work,
      scratchBytes,
    });
    return order;
  });
}

/** The least optimism at which `rows` open the lists of nearly all their `exact` neighbours. */
function optimismFor(
  points: DenseView,
  { labels, centers, radii }: Lists,
  rows: Int32Array,
  exact: Int32Array,
): number {
  const k = exact.length / rows.length;
  const [values, means] = [points.data.view, centers.data.view];
  const needed = new Float64Array(exact.length);
  for (const [query, row] of rows.entries()) {
    const reach = squaredDistance(values, row, values, exact[(query + 1) * k - 1], points.cols);
    for (let at = query * k; at < (query + 1) * k; at++) {
      const list = labels[exact[at]];
      const squared = squaredDistance(values, row, means, list, points.cols);
      const excess = squared + radii[list] ** 2 - reach;
      if (list !== labels[row] && excess > 0) needed[at] = excess / (Math.sqrt(squared) * radii[list]);
    }
  }
  return Math.min(needed.sort()[Math.floor(RECALL * needed.length)], MOST_OPTIMISM);
}

/** Lays the lists end to end, each beginning a panel, and cuts them into batches: a list and a first slot for each. */
function arrange(
  { labels, sizes, centers }: Lists,
  batchSize: number,
): { starts: Int32Array; members: Int32Array; listOfPanel: Int32Array; batches: number[]; order: Int32Array } {
  const starts = new Int32Array(sizes.length);
  const batches: number[] = [];
  let slots = 0;
  // Near lists open the same others, whose points are then still in the cache.
  for (const list of asTour(centers, indicesBelow(sizes.length))) {
    const size = sizes[list];
    starts[list] = slots;
    for (let first = 0; first < size; first += batchSize) batches.push(list, slots + first);
    slots += inPanels(size);
  }
  const members = new Int32Array(slots).fill(-1);
  const next = starts.slice();
  for (let row = 0; row < labels.length; row++) members[next[labels[row]]++] = row;
  const listOfPanel = Int32Array.from(
    { length: slots / NEIGHBOR_PANEL },
    (_, at) => labels[members[at * NEIGHBOR_PANEL]],
  );
  const order = members.filter((row) => row >= 0);
  return { starts, members: members.map((row) => Math.max(row, 0)), listOfPanel, batches, order };
}
