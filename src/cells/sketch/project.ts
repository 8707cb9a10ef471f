// Gives every cell a cluster and a place on each map, from the cells of the sketch that are nearest to it.
import { type AsyncSteps, type Matrix, zeros } from "../../core/index.js";
import { sdOf } from "../../describe/index.js";
import { type Catalog, catalogSteps, lookUpSteps } from "../../explore/index.js";
import { joined, type Pass } from "../passes/pass.js";
import { asPart } from "../progress.js";
import type { Context } from "../step.js";
import { type Coordinates, coordinatesOf } from "./coordinates.js";

/** More would outvote a type of which the sketch has only a few cells. */
const VOTERS = 7;

/** What is known of some cells. Each map has two columns. */
export interface Placed {
  cluster: Int32Array;
  maps: Matrix[];
}

interface Projecting {
  coordinates: Coordinates;
  catalog: Catalog;
  sketch: Placed;
  /** For each map, how far a cell may lie from its nearest. */
  reaches: number[];
}

export const PLACES: Pass<Projecting, Placed[]> = {
  name: "places",
  *map(scope, shard, { coordinates, catalog, sketch, reaches }) {
    const points = yield* asPart(coordinatesOf(scope, shard, coordinates), "places", 0, 1, 2);
    const found = yield* asPart(lookUpSteps(scope, catalog, points, VOTERS), "places", 1, 0, 2);
    const cluster = new Int32Array(shard.cells);
    const maps = sketch.maps.map(() => zeros(scope.caller, shard.cells, 2));
    const fellows: number[] = [];
    for (let row = 0; row < shard.cells; row++) {
      cluster[row] = voteOnCluster(found.subarray(row * VOTERS, (row + 1) * VOTERS), sketch.cluster, fellows);
      for (let map = 0; map < maps.length; map++) {
        placeOnMap(sketch.maps[map].data, fellows, reaches[map], maps[map].data, row);
      }
    }
    return [{ cluster, maps }];
  },
  merge: (a, b) => [...a, ...b],
};

/** The cluster of most voters, or of the nearest among those that tie. `fellows` become its voters, nearest first. */
function voteOnCluster(voters: Int32Array, clusterOf: Int32Array, fellows: number[]): number {
  let [winner, most] = [0, 0];
  for (let at = 0; at < voters.length - most; at++) {
    const cluster = clusterOf[voters[at]];
    let votes = 0;
    for (let other = at; other < voters.length; other++) votes += Number(clusterOf[voters[other]] === cluster);
    if (votes > most) [winner, most] = [cluster, votes];
  }
  fellows.length = 0;
  for (const voter of voters) if (clusterOf[voter] === winner) fellows.push(voter);
  return winner;
}

/**
 * A cell's neighbours may lie all over their island, so their mean would crowd its middle. The cell starts at the nearest
 * instead, and moves towards the mean by less than the `reach`.
 */
function placeOnMap(map: Float64Array, fellows: number[], reach: number, places: Float64Array, row: number): void {
  const [x, y] = [map[2 * fellows[0]], map[2 * fellows[0] + 1]];
  let [across, up] = [0, 0];
  for (const fellow of fellows) {
    across += (map[2 * fellow] - x) / fellows.length;
    up += (map[2 * fellow + 1] - y) / fellows.length;
  }
  const length = Math.sqrt(across * across + up * up);
  const share = length > 0 ? reach / (reach + length) : 0;
  places[2 * row] = x + share * across;
  places[2 * row + 1] = y + share * up;
}

/** Points that fill a square evenly lie √12 of their deviations over the root of their number apart. This is three such gaps. */
function reachOn({ rows, data }: Matrix): number {
  return 3 * sdOf(data) * Math.sqrt(12 / rows);
}

export interface SketchedCells extends Placed {
  /** Among those of the view. */
  rows: Int32Array;
  points: Matrix;
}

/** The cells of the sketch keep what they have. */
export async function* projectOntoSketch(
  context: Context,
  coordinates: Coordinates,
  { rows, points, ...sketch }: SketchedCells,
  seed: number,
): AsyncSteps<Placed> {
  const catalog = yield* catalogSteps(context.caller, points, VOTERS, seed);
  const parts = yield* context.pass(PLACES, { coordinates, catalog, sketch, reaches: sketch.maps.map(reachOn) });
  const cluster = joined(
    Int32Array,
    parts.map((part) => part.cluster),
  );
  rows.forEach((row, at) => (cluster[row] = sketch.cluster[at]));
  const maps = sketch.maps.map((own, map) => {
    const data = joined(
      Float64Array,
      parts.map((part) => part.maps[map].data),
    );
    rows.forEach((row, at) => data.set(own.data.subarray(2 * at, 2 * at + 2), 2 * row));
    return { ...own, rows: cluster.length, data };
  });
  return { cluster, maps };
}
