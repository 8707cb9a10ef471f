// An inverted file (Sivic and Zisserman 2003, "Video Google") that is selective on both sides. The points are divided
// into lists. Take a query with the residual q from its list's centre, a point with the residual p from its own, and the
// shift s between the centres. Their squared distance is
//
//   (q + s)² + (p − s)² − s² − 2 q·p,
//
// and only the last term needs both of them. It is at most q² + p², and in many dimensions it is seldom half of that.
// So a pair is measured only if it would be within the query's reach with optimism · (q² + p²) in that term's place.
// (What a residual has beyond the usual length counts in full.)
// The optimism is not guessed: it is about the least with which a sample finds its exact neighbours.
import * as kernels from "#generated/kernels";
import { NEIGHBOR_PANEL, type ParallelJobs, VISIT_HEADER_BYTES, VISIT_SLOT_BYTES } from "#generated/kernels";
import { createRng, type Rng, type Shape, type Steps } from "../../core/index.js";
import { allocateDense, type DenseView, engineInfo, type Scope } from "../../engine/index.js";
import {
  batchFor,
  depthOf,
  type Found,
  inPanels,
  panelsBytes,
  reserveFound,
  searchExactly,
  slackFor,
} from "./exact.js";
import { divideIntoLists, type InvertedLists, longestList, mostLists, squaredDistance } from "./lists.js";

/** The share of the sample's neighbours that may be missed. The most leaves room for chance below the promised 5%. */
const MOST_MISSED = 0.035;
const LEAST_MISSED = 0.027;

/** The sample is so many runs of one list's points, each of this many or of enough to have this many neighbours. */
const SAMPLE_RUNS = 50;
const RUN_QUERIES = 8;
const RUN_NEIGHBORS = 40;

/** On cells, about this optimism is enough, and the logarithm of the share missed falls about this steeply with it. */
const USUAL_OPTIMISM = 0.43;
const USUAL_SLOPE = 22;
const MOST_TRIALS = 8;

/** What the queries of a batch may take up. A whole list is best, since each batch sorts the others anew. */
const BATCH_BYTES = 2 ** 22;

/** About how many pairs are measured for each query, as a multiple of a list's length. It paces the progress. */
const USUAL_LISTS = 10;

/** A list, a first slot and a number of slots. */
type Batch = [number, number, number];

function scratchFor({ rows, cols }: Shape, k: number): { batchSize: number; room: number; scratchBytes: number } {
  const room = inPanels(longestList(rows)) + 2 * NEIGHBOR_PANEL;
  const { size, bytes } = batchFor(cols, k, room, BATCH_BYTES);
  const visiting = VISIT_HEADER_BYTES + 12 * mostLists(rows) + room * (VISIT_SLOT_BYTES + 4 * depthOf(cols));
  return { batchSize: size, room, scratchBytes: bytes + visiting };
}

export function approximateBytes(x: Shape, k: number): number {
  const sample = 8 * SAMPLE_RUNS * (RUN_QUERIES * (k + 1) + 2 * RUN_NEIGHBORS);
  const index = panelsBytes({ rows: x.rows + 3, cols: x.cols }) + 8 * mostLists(x.rows) * (x.cols + 4);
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
  const { batchSize, room, scratchBytes } = scratchFor(points, k);
  return parent.nestedSteps(function* (scope) {
    const rng = createRng();
    const lists = yield* divideIntoLists(scope, points, center, rng);
    const sample = sampleOf(lists, Math.min(Math.max(RUN_QUERIES, Math.ceil(RUN_NEIGHBORS / k)), batchSize), rng);
    const rows = Int32Array.from(
      sample.flatMap(([, first, count]) => [...lists.members.subarray(first, first + count)]),
    );
    const exact = reserveFound(scope, rows.length, k);
    yield* searchExactly(scope, "index", { source: points, rows, targets: points, center }, exact);

    const job = { lists: roundLists(scope, points, lists), room, found };
    function* search(step: string, batches: Batch[], optimism: number): Steps<void> {
      const work = (batches.length * USUAL_LISTS * room ** 2 * (points.cols + 16)) / 16;
      const listed = scope.upload(Int32Array, batches.flat());
      const plan = { items: batches.length, grain: 1, work, scratchBytes };
      yield* scope.parallelSteps(step, kernels.searchLists, { ...job, batches: listed, optimism }, plan);
      scope.free(listed);
    }

    const optimism = yield* leastOptimism(function* (tried) {
      yield* search("index", sample, tried);
      return shareMissed(points, rows, exact.indices.view, found.indices.view);
    });
    yield* search("neighbors", batchesOf(lists, batchSize), optimism);
    return lists.members;
  });
}

/** About the least optimism that misses few enough. With 1, none is ruled out. */
function* leastOptimism(tryOut: (optimism: number) => Steps<number>): Steps<number> {
  let [tooLow, optimism, enough] = [0, USUAL_OPTIMISM, 1];
  for (let trial = 0; trial < MOST_TRIALS; trial++) {
    const missed = yield* tryOut(optimism);
    if (missed > MOST_MISSED) tooLow = optimism;
    else enough = optimism;
    if (missed <= MOST_MISSED && missed >= LEAST_MISSED) break;
    const next = optimism + Math.log((2 * missed) / (LEAST_MISSED + MOST_MISSED)) / USUAL_SLOPE;
    optimism = next > tooLow && next < enough ? next : (tooLow + enough) / 2;
  }
  return enough;
}

function roundLists(scope: Scope, points: DenseView, { members, starts }: InvertedLists): ParallelJobs["roundLists"] {
  const { rows, cols } = points;
  const lists = {
    points,
    // A distance is made of three products.
    slack: 2 * slackFor(cols),
    members: scope.upload(Int32Array, members),
    packed: scope.allocate(Int32Array, (rows + 3) * depthOf(cols)),
    centers: allocateDense(scope, starts.length - 1, cols),
    starts: scope.upload(Int32Array, starts),
    spreads: scope.reserve(Float32Array, starts.length - 1),
  };
  scope.parallel(kernels.roundLists, lists, { items: starts.length - 1, grain: 1, work: 8 * rows * cols });
  return lists;
}

function batchesOf({ starts }: InvertedLists, size: number): Batch[] {
  const batches: Batch[] = [];
  for (let list = 0; list + 1 < starts.length; list++) {
    const end = starts[list + 1];
    for (let first = starts[list]; first < end; first += size) batches.push([list, first, Math.min(size, end - first)]);
  }
  return batches;
}

/** Runs of points that do not overlap, spread evenly over the slots and so over the clusters. */
function sampleOf({ members, starts }: InvertedLists, length: number, rng: Rng): Batch[] {
  const stretch = Math.floor(members.length / SAMPLE_RUNS);
  return Array.from({ length: SAMPLE_RUNS }, (_, run) => {
    const first = run * stretch + Math.floor(rng.uniform() * (stretch - length));
    const next = starts.findIndex((start) => start > first);
    return [next - 1, first, Math.min(length, starts[next] - first)];
  });
}

/** The share of those `found` for the given rows that are farther than the last `exact` one. So a tie is no miss. */
function shareMissed({ cols, data }: DenseView, rows: Int32Array, exact: Int32Array, found: Int32Array): number {
  const k = exact.length / rows.length;
  const values = data.view;
  let hits = 0;
  for (const [query, row] of rows.entries()) {
    const reach = squaredDistance(values, row, values, exact[(query + 1) * k - 1], cols);
    let within = k;
    while (within > 0 && squaredDistance(values, row, values, found[row * k + within - 1], cols) > reach) within--;
    hits += within;
  }
  return 1 - hits / exact.length;
}
