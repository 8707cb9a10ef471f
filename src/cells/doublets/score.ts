// A doublet lies among simulated doublets, and a single cell among real cells: Wolock, Lopez and Klein (2019), "Scrublet:
// computational identification of cell doublets in single-cell transcriptomic data". That doublets of two like cells are best
// left out of the simulation, and that depth adds to the evidence, is from Germain et al. (2021), "Doublet identification in
// single-cell sequencing data using scDblFinder".
import { type AsyncSteps, indicesBelow, type Matrix, pickNumbers, pickRows, randomIndex, type Rng, type Steps } from "../../core/index.js";
import { meanOf, medianOf, orderOf, quantilesOf, sdOf } from "../../describe/index.js";
import { nearestAmongSteps } from "../../explore/index.js";
import { joined } from "../passes/pass.js";
import { someRows } from "../some-rows.js";
import type { Context } from "../step.js";
import type { View } from "../view.js";
import { type Call, callDoublets } from "./call.js";
import { placeDoublets, type Simulation, type Space } from "./space.js";

/** Doublets are simulated from at most so many cells, among which a type of a thousandth still has twenty. */
const MOST_PARENTS = 20_000;
const LEAST_PAIRS = 4000;

/** The share of the pairs, those of the cells that are most alike, that is left out. */
const ALIKE_SHARE = 0.4;

/** Every point is compared with at most so many cells, and as many doublets. */
const MOST_COMPARED = 3000;

/** A point has this many neighbours, times the root of the number of cells that it is compared with. */
const NEIGHBORS_PER_ROOT = 2.2;

/** What a standard deviation of log depth adds to the log odds, where doublets are as deep as two cells. */
const DEPTH_WEIGHT = 0.5;
const SUSPECT_SHARE = 0.05;

/** A small type lies among the doublets that it is part of. But its cells' very nearest neighbours are each other. */
const NEAREST = 12;
const LEAST_NEAR_ODDS = 1.5;

export interface Scored extends Call {
  /** From 0 to 1: about the share of simulated doublets around each cell, were they as many as the cells. */
  scores: Float64Array;
}

/** Scores the cells of one sample, whose total counts are `depths`. */
export async function* scoreDoublets(
  context: Context,
  view: View,
  depths: Float64Array,
  rng: Rng,
  rate?: number,
): AsyncSteps<Scored | undefined> {
  const { caller } = context;
  const parents = someRows(rng, view.cells, MOST_PARENTS);
  const count = Math.max(LEAST_PAIRS, Math.min(2 * parents.length, MOST_PARENTS));
  const simulation = { parents, pairs: Int32Array.from({ length: 2 * count }, () => randomIndex(rng, parents.length)) };
  const space = yield* placeDoublets(context, view, depths, simulation, rng);
  if (!space) return undefined;
  const { cells } = space;
  const { doublets, doubletDepths } = ofUnlikeCells(space, simulation, depths);

  const compared = someRows(rng, cells.rows, MOST_COMPARED);
  const tried = indicesBelow(Math.min(doublets.rows, Math.round(1.2 * MOST_COMPARED)));
  const all = stacked(cells, pickRows(doublets, tried));
  const reference = joined(Int32Array, [compared, tried.map((pair) => cells.rows + pair)]);
  const k = Math.round((NEIGHBORS_PER_ROOT * reference.length) / (2 * Math.sqrt(compared.length)));
  const odds = yield* logOdds(caller, all, indicesBelow(all.rows), { reference, real: compared.length, k });
  addDepth(odds, joined(Float64Array, [depths, pickNumbers(doubletDepths, tried)]), cells.rows);

  const [ofCells, ofDoublets] = [odds.subarray(0, cells.rows), odds.subarray(cells.rows)];
  const call = callDoublets(ofCells, ofDoublets, rate);
  const everyone = joined(Int32Array, [parents, indicesBelow(doublets.rows).map((pair) => cells.rows + pair)]);
  const near = yield* logOdds(caller, stacked(cells, doublets), call.rows, { reference: everyone, real: parents.length, k: NEAREST });
  const rows = call.rows.filter((_, at) => near[at] > Math.log(LEAST_NEAR_ODDS));
  return { ...call, rows, scores: ofCells.map((value) => 1 / (1 + Math.exp(-value))) };
}

function ofUnlikeCells(
  { cells, doublets }: Space,
  { parents, pairs }: Simulation,
  depths: Float64Array,
): { doublets: Matrix; doubletDepths: Float64Array } {
  const { cols, data } = cells;
  const parentsOf = (pair: number): number[] => [parents[pairs[2 * pair]], parents[pairs[2 * pair + 1]]];
  const distances = Float64Array.from({ length: doublets.rows }, (_, pair) => {
    const [first, second] = parentsOf(pair);
    let square = 0;
    for (let col = 0; col < cols; col++) square += (data[first * cols + col] - data[second * cols + col]) ** 2;
    return square;
  });
  const kept = orderOf(distances)
    .order.slice(Math.floor(ALIKE_SHARE * doublets.rows))
    .sort();
  const doubletDepths = Float64Array.from(kept, (pair) => parentsOf(pair).reduce((sum, cell) => sum + depths[cell], 0));
  return { doublets: pickRows(doublets, kept), doubletDepths };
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
function* logOdds(caller: string, points: Matrix, rows: Int32Array, { reference, real, k }: Reference): Steps<Float64Array> {
  if (rows.length === 0) return new Float64Array();
  // One more, since a point that is in the reference finds itself.
  const found = yield* nearestAmongSteps(caller, pickRows(points, rows), pickRows(points, reference), k + 1);
  const evenOdds = (reference.length - real) / real;
  return Float64Array.from(rows, (row, at) => {
    let [simulated, counted] = [0, 0];
    for (let place = at * (k + 1); counted < k; place++) {
      if (reference[found[place]] === row) continue;
      counted++;
      if (found[place] >= real) simulated++;
    }
    return Math.log((simulated + 1) / (k - simulated + 1) / evenOdds);
  });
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
  for (let at = 0; at < odds.length; at++) odds[at] += (DEPTH_WEIGHT * Math.min(trust, 1) * (logs[at] - middle)) / spread;
}
