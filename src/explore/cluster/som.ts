// The batch map of Kohonen (2013), "Essentials of the self-organizing map": a Lloyd step whose means are then blended
// with those of nearby units.
import {
  createRng,
  EigengeneError,
  is,
  type Matrix,
  type MatrixLike,
  option,
  type ProgressListener,
  randomIndex,
  readFiniteMatrix,
  readOptions,
  type Rules,
  runSteps,
  say,
  type Settings,
  type Steps,
  withNames,
} from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import { type Scope, withScopeSteps } from "../../engine/index.js";
import { multiplyInPlace } from "../distance/scale.js";
import { Partition } from "./kmeans/partition.js";
import { ClusteredRows } from "./kmeans/points.js";

export interface SomOptions {
  /**
   * The rows and columns of the rectangular map. By default `[6, 8]`. More units show finer structure, and more stay
   * empty.
   */
  grid?: readonly [number, number];
  /**
   * Passes over the data, during which the neighbourhood narrows from half the longer side to 0.4 units. By default 50.
   * More take longer, and leave the map less often twisted.
   */
  epochs?: number;
  /** Decides the rows at which the units start. By default 1. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface SomResult {
  kind: "som";
  /** Each row's nearest unit. Unit `u` is in row `Math.floor(u / grid[1])` and column `u % grid[1]` of the map. */
  cluster: Int32Array;
  /** Units × columns: the point in the data that each unit stands for. */
  codes: Matrix;
  /** How many rows each unit has, which may be none. */
  size: Int32Array;
  grid: [number, number];
  /** The mean Euclidean distance from a row to its unit's code. */
  quantizationError: number;
}

const SOM_OPTIONS = {
  grid: is.arrayOf(is.integer({ min: 1, max: 1000 })).or([6, 8]),
  epochs: is.integer({ min: 1, max: 100_000 }).or(50),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<SomOptions>;

/** The last width of the Gaussian neighbourhood, in units. A row then counts a twentieth as much next door. */
const FINAL_WIDTH = 0.4;

/**
 * A self-organising map: clusters of the rows on a grid, on which neighbours are alike. It is the batch map of R's
 * `kohonen::som`, but does not repeat its numbers. It refuses a value that is missing or infinite.
 *
 * @example
 * som([[0, 0], [0, 1], [5, 5], [5, 6], [9, 0], [9, 1]], { grid: [2, 2] }).cluster
 */
export function som(x: MatrixLike, options?: SomOptions): SomResult {
  const settings = readOptions("som", options, SOM_OPTIONS);
  if (settings.grid.length !== 2) {
    const problem = say`${option("grid")} must be two numbers, the map's rows and columns, such as [4, 3].`;
    throw new EigengeneError("invalid-option", "som", problem);
  }
  const data = readFiniteMatrix("som", "x", x);
  return runSteps(
    withScopeSteps("som", (scope) => train(scope, data, settings)),
    settings.onProgress,
  );
}

function* train(scope: Scope, data: Matrix, { grid, epochs, seed }: Settings<typeof SOM_OPTIONS>): Steps<SomResult> {
  const { rows, cols, colNames } = data;
  const [height, width] = grid;
  const units = height * width;
  scope.require(ClusteredRows.bytesFor(rows, cols) + Partition.bytesFor(rows, cols, units));
  const points = new ClusteredRows(scope, data);
  const partition = new Partition(scope, points, units);
  const rng = createRng(seed);
  partition.restart(points.pick(Array.from({ length: units }, () => randomIndex(rng, rows))).data);

  // The neighbourhood starts wide, to put the map in order, and narrows evenly on a logarithmic scale.
  const firstWidth = Math.max(height, width) / 2;
  for (let epoch = 1; epoch <= epochs; epoch++) {
    partition.pass("lloyd");
    blendMeans(partition, height, width, firstWidth * (FINAL_WIDTH / firstWidth) ** (epoch / epochs));
    yield { step: "som", done: epoch, total: epochs };
  }

  const codes = withNames(partition.centers.download(), { colNames });
  partition.pass("lloyd");
  partition.centers.data.view.set(codes.data);
  multiplyInPlace(codes.data, 1 / points.scale);
  return {
    kind: "som",
    cluster: partition.labels.download(),
    codes,
    size: partition.sizes.download(),
    grid: [height, width],
    quantizationError: meanOf(partition.residuals().map(Math.sqrt)) / points.scale,
  };
}

/** Moves each centre from the mean of its own rows to that of all rows, weighted by how near their units are. */
function blendMeans({ centers, sizes }: Partition, height: number, width: number, spread: number): void {
  const { cols } = centers;
  const codes = centers.data.view;
  const counts = Float64Array.from(sizes.view);
  const blurBoth = (values: Float64Array): Float64Array =>
    blur(blur(values, height, values.length / height, spread), width, values.length / height / width, spread);
  const sums = blurBoth(codes.map((mean, at) => mean * counts[Math.floor(at / cols)]));
  for (const [unit, weight] of blurBoth(counts).entries()) {
    if (weight > 0) for (let at = unit * cols; at < (unit + 1) * cols; at++) codes[at] = sums[at] / weight;
  }
}

/** A Gaussian blur along one axis of the map, which has `length` places, `stride` values apart. */
function blur(values: Float64Array, length: number, stride: number, spread: number): Float64Array {
  const blurred = new Float64Array(values.length);
  // Weights beyond this are below 1e-13, and would end in underflow.
  const reach = Math.ceil(8 * spread);
  for (let start = 0; start < values.length; start += stride) {
    const place = (start / stride) % length;
    for (let shift = -Math.min(reach, place); shift <= Math.min(reach, length - 1 - place); shift++) {
      const weight = Math.exp(-0.5 * (shift / spread) ** 2);
      for (let at = start; at < start + stride; at++) blurred[at] += weight * values[at + shift * stride];
    }
  }
  return blurred;
}
