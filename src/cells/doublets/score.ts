// A doublet lies among simulated doublets, and a single cell among real cells: Wolock, Lopez and Klein (2019), "Scrublet:
// computational identification of cell doublets in single-cell transcriptomic data". That doublets of two like cells are best
// left out of the simulation, and that depth adds to the evidence, is from Germain et al. (2021), "Doublet identification in
// single-cell sequencing data using scDblFinder".
import {
  type AsyncSteps,
  createRng,
  indicesBelow,
  type Matrix,
  pickRows,
  randomIndex,
  type Rng,
  type Steps,
} from "../../core/index.js";
import { meanOf, medianOf, orderOf, quantilesOf, sdOf } from "../../describe/index.js";
import { nearestAmongSteps } from "../../explore/index.js";
import { joined, type Passes, type SampleWork } from "../passes/pass.js";
import { asPart } from "../progress.js";
import { someRows } from "../some-rows.js";
import type { Cells } from "../view.js";
import { callDoublets } from "./call.js";
import { placeDoublets } from "./space.js";
import { canBeTold, squaredDistances } from "./unlike.js";

/** Doublets are simulated from at most so many cells, among which a type of a thousandth still has twenty. */
const MOST_PARENTS = 20_000;
const LEAST_PAIRS = 4000;

/** The share of the pairs, those of the cells that are most alike, that is left out. */
const ALIKE_SHARE = 0.4;

/** Every point is compared with at most so many cells and doublets. */
const MOST_COMPARED_CELLS = 3000;
const MOST_COMPARED_DOUBLETS = 3600;

/** A point's neighbourhood is wide enough to hold so many cells, times the root of the number that it is compared with. */
const NEIGHBORS_PER_ROOT = 1.1;

/** What a standard deviation of log depth adds to the log odds, where doublets are as deep as two cells. */
const DEPTH_WEIGHT = 0.5;
const SUSPECT_SHARE = 0.05;

/** A small type lies among the doublets that it is part of. But its cells' very nearest neighbours are each other. */
const NEAREST = 12;
const LEAST_NEAR_ODDS = 1.5;

/** Their neighbours take two megabytes, which fits wherever the later steps do. */
const QUERIES_AT_ONCE = 2 ** 11;

interface Scored {
  /** From 0 to 1: about the share of simulated doublets around each cell, were they as many as the cells. */
  scores: Float64Array;
  /** The cells that are taken for doublets. */
  rows: Int32Array;
}

/** Fewer cells do not show what the types are. */
export const LEAST_SCORED_CELLS = 100;

/** `depths` are the cells' total counts. */
export const SCORE_DOUBLETS: SampleWork<{ depths: Float64Array; seed: number; rate?: number }, Scored | undefined> = {
  name: "samples",
  async *run(passes, view, { depths, seed, rate }) {
    if (view.cells < LEAST_SCORED_CELLS) return undefined;
    return yield* scoreDoublets(passes, view, depths, createRng(seed), rate);
  },
};

async function* scoreDoublets(
  passes: Passes,
  view: Cells,
  depths: Float64Array,
  rng: Rng,
  rate?: number,
): AsyncSteps<Scored | undefined> {
  const { caller } = passes;
  const parents = someRows(rng, view.cells, MOST_PARENTS);
  const count = Math.max(LEAST_PAIRS, Math.min(2 * parents.length, MOST_PARENTS));
  const places = Int32Array.from({ length: 2 * count }, () => randomIndex(rng, parents.length));
  const space = yield* placeDoublets(passes, view, depths, { parents, pairs: places }, rng);
  if (!space) return undefined;

  const { cells } = space;
  const pairs = places.map((place) => parents[place]);
  const kept = orderOf(squaredDistances(cells, pairs))
    .order.slice(Math.floor(ALIKE_SHARE * count))
    .sort();
  const points = stacked(cells, pickRows(space.doublets, kept));
  const among = (real: Int32Array, simulated: Int32Array): Omit<Reference, "k"> => ({
    reference: joined(Int32Array, [real, simulated.map((place) => cells.rows + place)]),
    real: real.length,
  });

  const tried = kept.subarray(0, MOST_COMPARED_DOUBLETS);
  const wide = among(someRows(rng, cells.rows, MOST_COMPARED_CELLS), indicesBelow(tried.length));
  const k = Math.round((NEIGHBORS_PER_ROOT * wide.reference.length) / Math.sqrt(wide.real));
  const odds = yield* neighborLogOdds(caller, points, indicesBelow(cells.rows + tried.length), { ...wide, k });
  const ofPairs = Float64Array.from(tried, (pair) => depths[pairs[2 * pair]] + depths[pairs[2 * pair + 1]]);
  addDepth(odds, joined(Float64Array, [depths, ofPairs]), cells.rows);

  const isTold = canBeTold(cells, depths, pairs);
  const ofCells = odds.subarray(0, cells.rows);
  const ofTold = odds.subarray(cells.rows).filter((_, at) => isTold[tried[at]]);
  const called = callDoublets(ofCells, ofTold, meanOf(isTold), rate);
  const told = indicesBelow(kept.length).filter((place) => isTold[kept[place]]);
  const near = yield* neighborLogOdds(caller, points, called, { ...among(parents, told), k: NEAREST });
  // Few pairs that can be told would otherwise make any one of them weigh like many.
  const least = Math.log((LEAST_NEAR_ODDS * kept.length) / told.length);
  return {
    scores: ofCells.map((value) => 1 / (1 + Math.exp(-value))),
    rows: called.filter((_, at) => near[at] > least),
  };
}

function stacked(top: Matrix, bottom: Matrix): Matrix {
  return { rows: top.rows + bottom.rows, cols: top.cols, data: joined(Float64Array, [top.data, bottom.data]) };
}

/** The rows of the points among which neighbours are looked for. The first so many are `real`, and the others simulated. */
interface Reference {
  reference: Int32Array;
  real: number;
  k: number;
}

/** For each of some rows, the log of how much denser the simulated points are around it than the real ones. */
function* neighborLogOdds(
  caller: string,
  points: Matrix,
  rows: Int32Array,
  { reference, real, k }: Reference,
): Steps<Float64Array> {
  const targets = pickRows(points, reference);
  const evenOdds = (reference.length - real) / real;
  const odds = new Float64Array(rows.length);
  for (let first = 0; first < rows.length; first += QUERIES_AT_ONCE) {
    const queries = rows.subarray(first, first + QUERIES_AT_ONCE);
    // One more, since a point that is in the reference finds itself.
    const search = nearestAmongSteps(caller, pickRows(points, queries), targets, k + 1);
    const found = yield* asPart(search, "neighbors", first, queries.length, rows.length);
    for (const [at, row] of queries.entries()) {
      let [simulated, counted] = [0, 0];
      for (let place = at * (k + 1); counted < k; place++) {
        if (reference[found[place]] === row) continue;
        counted++;
        if (found[place] >= real) simulated++;
      }
      odds[first + at] = Math.log((simulated + 1) / (k - simulated + 1) / evenOdds);
    }
  }
  return odds;
}

/**
 * Two cells in a droplet give the counts of both, but a plate's wells are amplified to one level. So depth counts only as far
 * as the cells that are suspect for their genes alone are as deep as the simulated doublets, which follow the `cells`.
 */
function addDepth(odds: Float64Array, depths: Float64Array, cells: number): void {
  const logs = depths.map(Math.log1p);
  const ofCells = logs.subarray(0, cells);
  const [middle, spread] = [medianOf(ofCells), sdOf(ofCells)];
  const [least] = quantilesOf(odds.subarray(0, cells), [1 - SUSPECT_SHARE]);
  const ofSuspects = meanOf(ofCells.filter((_, cell) => odds[cell] >= least));
  const trust = (ofSuspects - middle) / (meanOf(logs.subarray(cells)) - middle);
  if (!(trust > 0 && spread > 0)) return;
  for (let at = 0; at < odds.length; at++) {
    odds[at] += (DEPTH_WEIGHT * Math.min(trust, 1) * (logs[at] - middle)) / spread;
  }
}
