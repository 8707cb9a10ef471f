// A sketch is a sample of the cells in which the rare ones are far likelier to be. A cell's chance is its sensitivity, as in
// Bachem, Lucic and Krause (2017), "Practical coreset constructions for machine learning": it is high in a small region of
// the components, and far from the middle of any region. It is high in a small batch too, which has to be integrated.
import { type AsyncSteps, countsOf, createRng, type Matrix, type Steps } from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import { countDistinctRows, kmeansSteps, nearestAmongSteps, squaredDistance } from "../../explore/index.js";
import { type Projection, SCORES } from "../components/passes.js";
import { joined, type Pass } from "../passes/pass.js";
import { asAsyncPart, asPart } from "../progress.js";
import { someRows } from "../some-rows.js";
import type { Context } from "../step.js";
import { keepRows } from "../view.js";
import { coordinatesOf, projectionOfRows } from "./coordinates.js";

/** A type with a region of its own gets at least a six-hundredth of the sketch. */
const MOST_REGIONS = 256;
const LEAST_CELLS_PER_REGION = 50;

/** The centres need only be spread over the cells. */
const LLOYD_STEPS = 5;

/** With each, the chances that are above 1 are handed on to the other cells. Next to nothing is left after a few. */
const CAPPING_ROUNDS = 8;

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

export function* centersOf(points: Matrix, seed: number): Steps<Matrix> {
  const count = countDistinctRows(points, Math.min(MOST_REGIONS, Math.ceil(points.rows / LEAST_CELLS_PER_REGION)));
  return (yield* kmeansSteps(points, count, { nstart: 1, algorithm: "lloyd", iterMax: LLOYD_STEPS, seed })).centers;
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
    const { scores } = yield* asAsyncPart(context.pass(SCORES, parameters, keepRows(view, rows)), step, 0, 1, 1);
    return { rows: rows.length, cols: projection.weights.cols, data: scores };
  }
  const rng = createRng(seed);
  const centers = yield* centersOf(yield* scoresOf(someRows(rng, view.cells, size), "pilot"), seed);
  const { homes, squares } = yield* context.pass(REGIONS, { projection, centers });
  const weights = sensitivities(joined(Int32Array, homes), joined(Float64Array, squares), centers.rows, batches);
  const rows = drawEvenly(toChances(weights, size), batches, rng.uniform());
  return { rows, scores: yield* scoresOf(rows, "scores") };
}

/** The regions, the distances and the batches each weigh 1 in all. The `squares` are overwritten. */
function sensitivities(homes: Int32Array, squares: Float64Array, regions: number, batches: Int32Array[]): Float64Array {
  const sizes = countsOf(homes, regions);
  const allSquares = sumOf(squares) || 1;
  for (const rows of batches) {
    const ofBatch = 1 / (batches.length * rows.length);
    for (const row of rows) squares[row] = 1 / (regions * sizes[homes[row]]) + squares[row] / allSquares + ofBatch;
  }
  return squares;
}

/** Scales the weights, in place, so that they add up to `size` and none is above 1. */
function toChances(weights: Float64Array, size: number): Float64Array {
  let [certain, others] = [0, sumOf(weights)];
  for (let round = 0; round < CAPPING_ROUNDS && others > 0; round++) {
    const factor = (size - certain) / others;
    [certain, others] = [0, 0];
    for (let row = 0; row < weights.length; row++) {
      if (round === 0 || weights[row] < 1) weights[row] = Math.min(weights[row] * factor, 1);
      if (weights[row] === 1) certain++;
      else others += weights[row];
    }
  }
  return weights;
}

/** Madow's systematic sampling. Going batch by batch gives each its share to within one cell. */
function drawEvenly(chances: Float64Array, batches: Int32Array[], start: number): Int32Array {
  const drawn: number[] = [];
  let due = start;
  for (const rows of batches) {
    for (const row of rows) {
      due += chances[row];
      if (due < 1) continue;
      drawn.push(row);
      due--;
    }
  }
  return Int32Array.from(drawn).sort();
}
