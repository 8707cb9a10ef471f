// A sketch is a sample of the cells in which the rare ones are far likelier to be. As in the sensitivity sampling of Bachem,
// Lucic and Krause (2017), "Practical coreset constructions for machine learning", a cell's chance is high in a small region of
// the components, and far from the middle of any region. It is high in a small batch too, which has to be integrated.
import { type AsyncSteps, countsOf, createRng, type Matrix, rowsByCode, type Steps } from "../../core/index.js";
import { countBelow, sumOf } from "../../describe/index.js";
import { nearestAmongSteps, neighborListsSteps, squaredDistance } from "../../explore/index.js";
import { countOfLabels } from "../clusters/refine.js";
import { centerOf } from "../clusters/separation.js";
import { type Projection, SCORES } from "../components/passes.js";
import { joined, type Pass } from "../passes/pass.js";
import { asAsyncPart, asPart } from "../progress.js";
import { someRows } from "../some-rows.js";
import type { Context } from "../step.js";
import { communitiesOf } from "../steps/cluster.js";
import { keepCellsAt } from "../view.js";
import { coordinatesOf, projectionOfRows } from "./coordinates.js";
import { drawEvenly, toChances } from "./draw.js";

/** A type is a community of the pilot sample once about so many of its cells are in that. */
const NEIGHBORS = 7;

/** Higher, it cuts the common types into more pieces, each of which weighs as much as a rare type. */
const RESOLUTION = 1;

/** So many cells show how the distances are spread. */
const CELLS_TO_RANK = 2 ** 14;

/** The cells that are this share of all, and lie the farthest out, count about alike. */
const FARTHEST_SHARE = 0.001;

/** Each cell's nearest centre, and its squared distance from that. */
export const REGIONS: Pass<
  { projection: Projection; centers: Matrix },
  { homes: Int32Array[]; squares: Float64Array[] }
> = {
  name: "regions",
  *map(scope, shard, { projection, centers }) {
    const points = yield* asPart(coordinatesOf(scope, shard, { projection }), "regions", 0, 1, 2);
    const homes = yield* asPart(nearestAmongSteps(scope.caller, points, centers, 1), "regions", 1, 1, 2);
    const squares = new Float64Array(points.rows).map((_, row) =>
      squaredDistance(points.data, row, centers.data, homes[row], points.cols),
    );
    return { homes: [homes], squares: [squares] };
  },
  merge: (a, b) => ({ homes: [...a.homes, ...b.homes], squares: [...a.squares, ...b.squares] }),
};

/** The centres of the communities. Those of k-means would nearly all go to the noise within the common types. */
function* centersOf(caller: string, points: Matrix, seed: number): Steps<Matrix> {
  const graph = { points, k: NEIGHBORS, lists: yield* neighborListsSteps(caller, points, NEIGHBORS) };
  const { cluster } = yield* communitiesOf(caller, graph, { resolution: RESOLUTION, seed });
  const centers = rowsByCode(cluster, countOfLabels(cluster)).map((rows) => centerOf(points, rows));
  return { rows: centers.length, cols: points.cols, data: joined(Float64Array, centers) };
}

/** The rows of about `size` of the kept cells, rising, and their components. Each of the `batches` lists its rows. */
export async function* chooseSketch(
  context: Context,
  projection: Projection,
  batches: Int32Array[],
  { size, seed }: { size: number; seed: number },
): AsyncSteps<{ rows: Int32Array; scores: Matrix }> {
  const view = context.view();
  async function* scoresOf(rows: Int32Array, step: string): AsyncSteps<Matrix> {
    const parameters = { ...projectionOfRows(projection, rows), cells: rows.length };
    const { scores } = yield* asAsyncPart(context.pass(SCORES, parameters, keepCellsAt(view, rows)), step, 0, 1, 1);
    return { rows: rows.length, cols: projection.weights.cols, data: scores };
  }
  const rng = createRng(seed);
  const centers = yield* centersOf(context.caller, yield* scoresOf(someRows(rng, view.cells, size), "pilot"), seed);
  const { homes, squares } = yield* context.pass(REGIONS, { projection, centers });
  const strangeness = toStrangeness(joined(Float64Array, squares));
  const chances = toChances(toWeights(strangeness, joined(Int32Array, homes), centers.rows, batches), size);
  const rows = drawEvenly(chances, batches, rng.uniform());
  return { rows, scores: yield* scoresOf(rows, "scores") };
}

/**
 * In fifty dimensions the noise makes up most of a distance, so that of a strange cell is hardly twice the usual. What tells is
 * how few cells lie farther out. It overwrites the `squares`.
 */
function toStrangeness(squares: Float64Array): Float64Array {
  const count = Math.min(CELLS_TO_RANK, squares.length);
  const sorted = new Float64Array(count).map((_, at) => squares[Math.floor((at * squares.length) / count)]).sort();
  for (let row = 0; row < squares.length; row++) {
    squares[row] = 1 / (1 - countBelow(sorted, squares[row]) / count + FARTHEST_SHARE);
  }
  return squares;
}

/** The regions, the strangeness and the batches each weigh 1 in all. It overwrites the `strangeness`. */
function toWeights(strangeness: Float64Array, homes: Int32Array, regions: number, batches: Int32Array[]): Float64Array {
  const sizes = countsOf(homes, regions);
  const all = sumOf(strangeness);
  for (const rows of batches) {
    const ofBatch = 1 / (batches.length * rows.length);
    for (const row of rows) strangeness[row] = 1 / (regions * sizes[homes[row]]) + strangeness[row] / all + ofBatch;
  }
  return strangeness;
}
