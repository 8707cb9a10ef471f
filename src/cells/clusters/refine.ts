// From Leiden's clusters to those that the data support. Modularity cuts noise into clusters, and cannot see a type that is
// small beside the whole. So small groups that stand well apart are first split off, and then weak splits are undone.
// Last, a type that was joined to another only by way of shallow cells is parted from it again.
import {
  type AsyncSteps,
  countsOf,
  type Matrix,
  numberBySize,
  pickNumbers,
  rowsByCode,
  type Steps,
} from "../../core/index.js";
import { quantilesOf } from "../../describe/index.js";
import { joined } from "../passes/pass.js";
import { SURVEY } from "../passes/survey.js";
import type { Context } from "../step.js";
import { evidence, type ClusterTally, tallyClusters, unionOf } from "./evidence.js";
import { centerOf, separation } from "./separation.js";

/** A group is split off if it lies so many deviations from the rest of its cluster. A tail of that seldom does. */
const ISLAND_SEPARATION = 5;
const LEAST_ISLAND_CELLS = 5;

/** That of the halves of an even gradient. Clusters that lie nearer have no gap between them. */
const LEAST_SEPARATION = Math.sqrt(12);

/** Beside a cluster so many times its size, a type needs no gap: the tail of the large one would fill it. */
const RARE_RATIO = 8;

/** Leiden is far from the best of all splits: in simulated noise of any depth and dispersion it reaches about 0.35. */
const LEAST_EVIDENCE = 0.6;

/** Shallow cells are much alike whatever their types, so they fill the gaps. This share of a cluster counts as shallow. */
const SHALLOW_SHARE = 0.25;

/** Without them, a piece must lie this far from the rest to leave it. The end of an even gradient lies at √12. */
const PARTING_SEPARATION = 4;

/** A cluster is compared with so many of its nearest. */
const NEAREST = 3;

interface Cluster {
  rows: Int32Array;
  center: Float64Array;
  tally: ClusterTally;
  /** Those that were joined to make it, if any. */
  pieces: Cluster[];
  /** For each that it has been compared with, how well the split is supported. Below 1, it is not. */
  support: Map<Cluster, number>;
}

export function countOfLabels(labels: Int32Array): number {
  return 1 + labels.reduce((most, label) => Math.max(most, label), 0);
}

/** `coarse` are Leiden's clusters, and `fine` those at a far higher resolution. The tests are on the counts of the `genes`. */
export async function* refineClusters(
  context: Context,
  points: Matrix,
  { coarse, fine }: { coarse: Int32Array; fine: Int32Array },
  genes: number[],
): AsyncSteps<Int32Array> {
  const labels = withIslands(points, coarse, fine);
  const count = countOfLabels(labels);
  const tallies = yield* tallyClusters(context, labels, count, genes);
  const clusterOf = (rows: Int32Array, tally: ClusterTally, pieces: Cluster[] = []): Cluster => ({
    rows,
    tally,
    pieces,
    center: centerOf(points, rows),
    support: new Map(),
  });
  let clusters = rowsByCode(labels, count).map((rows, label) => clusterOf(rows, tallies[label]));
  while (clusters.length > 1) {
    const [first, second] = yield* weakestSplit(points, clusters, count);
    if (!first) break;
    const pieces = [first, second].flatMap((one) => (one.pieces.length > 0 ? one.pieces : one));
    const union = clusterOf(rowsOfAll([first, second]), unionOf(first.tally, second.tally), pieces);
    clusters = [...clusters.filter((other) => other !== first && other !== second), union];
  }
  // The parted pieces come last, so their labels stand over those of their former clusters.
  clusters.push(...(yield* partedPieces(context, points, clusters)));
  for (const [label, { rows }] of clusters.entries()) for (const row of rows) labels[row] = label;
  return numberBySize(labels);
}

function rowsOfAll(clusters: Cluster[]): Int32Array {
  const rows = clusters.map((cluster) => cluster.rows);
  return joined(Int32Array, rows).sort();
}

/** The pieces of deep cells that stand apart from the other deep cells of their cluster. It takes a third piece to bridge two. */
async function* partedPieces(context: Context, points: Matrix, clusters: Cluster[]): AsyncSteps<Cluster[]> {
  const chains = clusters.filter(({ pieces }) => pieces.length > 2);
  if (chains.length === 0) return [];
  // The shallower a cell is, the more it is scaled up.
  const scales = joined(Float64Array, (yield* context.pass(SURVEY, undefined)).scales);
  return chains.flatMap(({ rows, pieces }) => {
    const [limit] = quantilesOf(pickNumbers(scales, rows), [1 - SHALLOW_SHARE]);
    const isDeep = (row: number): boolean => scales[row] <= limit;
    return pieces.filter((piece) => {
      const others = pieces.filter((other) => other !== piece);
      const [own, rest] = [piece.rows, rowsOfAll(others)].map((some) => some.filter(isDeep));
      if (2 * own.length < piece.rows.length || rest.length < own.length) return false;
      if (separation(points, own, rest) < PARTING_SEPARATION) return false;
      return evidence(piece.tally, others.map(({ tally }) => tally).reduce(unionOf)) >= LEAST_EVIDENCE;
    });
  });
}

function withIslands(points: Matrix, coarse: Int32Array, fine: Int32Array): Int32Array {
  const labels = coarse.slice();
  const members = rowsByCode(coarse, countOfLabels(coarse));
  for (const [piece, rows] of rowsByCode(fine, countOfLabels(fine)).entries()) {
    if (rows.length < LEAST_ISLAND_CELLS) continue;
    const shares = countsOf(
      rows.map((row) => coarse[row]),
      members.length,
    );
    const rest = members[shares.indexOf(Math.max(...shares))].filter((row) => fine[row] !== piece);
    if (rest.length < rows.length || separation(points, rows, rest) < ISLAND_SEPARATION) continue;
    for (const row of rows) labels[row] = members.length + piece;
  }
  return numberBySize(labels);
}

function nearestTo(cluster: Cluster, all: Cluster[]): Cluster[] {
  const distanceOf = ({ center }: Cluster): number =>
    center.reduce((sum, value, col) => sum + (value - cluster.center[col]) ** 2, 0);
  const others = all.filter((other) => other !== cluster).map((other) => ({ other, distance: distanceOf(other) }));
  return others
    .sort((a, b) => a.distance - b.distance)
    .slice(0, NEAREST)
    .map(({ other }) => other);
}

function supportOf(points: Matrix, a: Cluster, b: Cluster): number {
  const ofCounts = evidence(a.tally, b.tally) / LEAST_EVIDENCE;
  const isRare = RARE_RATIO * Math.min(a.rows.length, b.rows.length) < Math.max(a.rows.length, b.rows.length);
  return isRare ? ofCounts : Math.min(ofCounts, separation(points, a.rows, b.rows) / LEAST_SEPARATION);
}

/** The two clusters whose split has the least support, or none if all have enough. There were `total` at first. */
function* weakestSplit(points: Matrix, clusters: Cluster[], total: number): Steps<Cluster[]> {
  let [weakest, least]: [Cluster[], number] = [[], 1];
  for (const cluster of clusters) {
    for (const other of nearestTo(cluster, clusters)) {
      const support = cluster.support.get(other) ?? other.support.get(cluster) ?? supportOf(points, cluster, other);
      cluster.support.set(other, support);
      if (support < least) [weakest, least] = [[cluster, other], support];
    }
    yield { step: "join", done: total - clusters.length, total };
  }
  return weakest;
}
