// Korsunsky et al. (2019), "Fast, sensitive and accurate integration of single-cell data with Harmony". Cells are put in soft
// clusters that are drawn to hold all samples, and each is moved by its sample's offsets in its clusters. The bounded bonus and
// the ridge that grows with a cluster are from Patikas et al. (2026), the paper of Harmony2. A bonus draws a sample's cells to a
// cluster that has too few of them. Harmony updates the cells block by block. Here all are updated at once, so that threads
// can share the work, and the bonus is damped to make up for that.
import * as kernels from "#generated/kernels";
import { TASKS_PER_BATCH } from "#generated/kernels";
import { createRng, type Matrix, pickRows, type Shape, type Steps, zeros } from "../../core/index.js";
import {
  allocateDense,
  DenseView,
  type Plan,
  reserveDense,
  type Scope,
  type Span,
  uploadDense,
  withScopeSteps,
} from "../../engine/index.js";
import { countDistinctRows, kmeansSteps } from "../../explore/index.js";
import { copyDense, gemm } from "../../linalg/index.js";
import { allocatePartialSums, sumOverTasks } from "../passes/blocks.js";
import { joined } from "../passes/pass.js";
import { someRows } from "../some-rows.js";
import { admissions, bonusSteps, toOffsets } from "./balance.js";

const MOST_CLUSTERS = 100;
const CELLS_PER_CLUSTER = 30;

/** Two over the paper's σ of 0.1. */
export const SHARPNESS = 20;

const ROUNDS = 10;

/** The first centres need only be spread over the cells. */
const CELLS_FOR_CENTERS = 10_000;
const LLOYD_STEPS = 10;

export function harmonyBytes({ rows, cols }: Shape): number {
  return 8 * rows * (2 * cols + MOST_CLUSTERS + 1);
}

/** One sample's rows of the matrices that cover all cells. */
interface BatchViews {
  original: DenseView;
  corrected: DenseView;
  weights: DenseView;
  homes: Span<Int32Array>;
}

/** What the last round did to every cell. The tables have a row for each sample. */
export interface HarmonyModel {
  centers: Matrix;
  /** How many cells each cluster had, before any were drawn to it. */
  plain: Matrix;
  bonuses: Float64Array;
  /** A row for each sample and cluster. */
  offsets: Matrix;
}

/** The points, with the differences between the `samples` taken out. Each sample lists its rows. There is no model where all lie in one direction. */
export function harmonySteps(
  caller: string,
  points: Matrix,
  samples: Int32Array[],
  { diversity, seed }: { diversity: number; seed: number },
): Steps<{ scores: Matrix; model?: HarmonyModel }> {
  const { rows, cols } = points;
  return withScopeSteps(caller, function* (scope) {
    scope.require(harmonyBytes(points));
    const order = joined(Int32Array, samples);
    const [original, corrected] = [reserveDense(scope, rows, cols), reserveDense(scope, rows, cols)];
    moveRows(order, cols, (from, to) => original.data.view.set(points.data.subarray(from, from + cols), to));
    copyDense(scope, original, corrected);
    toDirections(scope, corrected);
    const centers = yield* firstCenters(scope, corrected, seed);
    if (!centers) return { scores: { ...points, data: points.data.slice() } };

    const weights = reserveDense(scope, rows, centers.rows);
    const homes = scope.reserve(Int32Array, rows);
    let top = 0;
    const batches = samples.map(({ length }): BatchViews => {
      const own = (all: DenseView): DenseView => all.block(top, 0, length);
      const batch = {
        original: own(original),
        corrected: own(corrected),
        weights: own(weights),
        homes: homes.part(top, length),
      };
      top += length;
      return batch;
    });
    const bonuses = new Float64Array(samples.length * centers.rows).fill(1);
    let model: HarmonyModel | undefined;
    for (let round = 0; round < ROUNDS; round++) {
      if (round > 0) {
        toDirections(scope, corrected);
        gemm(scope, weights.transposed, corrected, centers);
      }
      toDirections(scope, centers);
      gemm(scope, corrected, centers.transposed, weights);
      yield { step: "harmony", done: round + 0.4, total: ROUNDS };
      const { plain, observed } = weigh(scope, batches, bonuses, diversity);
      yield { step: "harmony", done: round + 0.6, total: ROUNDS };
      scope.nested((temporary) => {
        const offsets = correct(temporary, batches, observed);
        if (round === ROUNDS - 1) model = { centers: centers.download(), plain, bonuses, offsets: offsets.download() };
      });
      yield { step: "harmony", done: round + 1, total: ROUNDS };
    }

    const result = zeros(caller, rows, cols);
    const values = corrected.data.view;
    moveRows(order, cols, (from, to) => result.data.set(values.subarray(to, to + cols), from));
    return { scores: { ...result, colNames: points.colNames }, model };
  });
}

/** Calls `move` with where each row starts among the points, and where it starts once they are sorted by sample. */
function moveRows(order: Int32Array, cols: number, move: (from: number, to: number) => void): void {
  for (let place = 0; place < order.length; place++) move(order[place] * cols, place * cols);
}

export function planByRows({ rows, cols }: Shape, workPerEntry: number): Plan {
  return { items: rows, grain: Math.ceil(rows / TASKS_PER_BATCH), work: workPerEntry * rows * cols };
}

export function toDirections(scope: Scope, points: DenseView): void {
  scope.parallel(kernels.toDirections, { points }, planByRows(points, 3));
}

/** An even number of them, as the kernels need. There are none where all cells lie in one direction. */
function* firstCenters(scope: Scope, directions: DenseView, seed: number): Steps<DenseView | undefined> {
  const { rows, cols } = directions;
  const some = pickRows({ rows, cols, data: directions.data.view }, someRows(createRng(seed), rows, CELLS_FOR_CENTERS));
  const wanted = Math.min(MOST_CLUSTERS, Math.max(2, Math.round(rows / CELLS_PER_CLUSTER)));
  const count = 2 * Math.floor(countDistinctRows(some, wanted) / 2);
  if (count === 0) return undefined;
  const { centers } = yield* kmeansSteps(some, count, { nstart: 1, algorithm: "lloyd", iterMax: LLOYD_STEPS, seed });
  return uploadDense(scope, centers);
}

/** Turns the cosines into weights, and updates the bonuses. Gives how many cells each sample has in each cluster, before and after. */
function weigh(
  scope: Scope,
  batches: BatchViews[],
  bonuses: Float64Array,
  diversity: number,
): { plain: Matrix; observed: Matrix } {
  const clusters = batches[0].weights.cols;
  const ofSample = (table: Float64Array, sample: number): Float64Array =>
    table.subarray(sample * clusters, (sample + 1) * clusters);
  function observe(update: (scope: Scope, job: BatchViews & { sums: DenseView }, sample: number) => void): Matrix {
    const counts = batches.map((batch, sample) =>
      scope.nested((temporary) => {
        const sums = allocatePartialSums(temporary, clusters);
        update(temporary, { ...batch, sums }, sample);
        return sumOverTasks(sums.data.view);
      }),
    );
    return { rows: batches.length, cols: clusters, data: joined(Float64Array, counts) };
  }
  /** The factors have a row for each home, or one for all. */
  function reweigh(factorsOf: (sample: number) => Float64Array): Matrix {
    return observe((temporary, job, sample) => {
      const values = temporary.upload(Float64Array, factorsOf(sample));
      const factors = new DenseView(values, clusters, clusters, values.length > clusters ? clusters : 0);
      temporary.parallel(kernels.reweigh, { ...job, factors }, planByRows(job.weights, 3));
    });
  }

  const plain = observe((temporary, job) =>
    temporary.parallel(kernels.assignSoftly, { ...job, sharpness: SHARPNESS }, planByRows(job.weights, 15)),
  );
  const admitted = admissions(plain);
  const drawn = reweigh((sample) =>
    admitted(sample).map((factor, at) => factor * bonuses[sample * clusters + (at % clusters)]),
  );
  const steps = bonusSteps(drawn, bonuses, diversity);
  for (const [at, factor] of steps.entries()) bonuses[at] *= factor;
  return { plain, observed: reweigh((sample) => ofSample(steps, sample)) };
}

/** Each round corrects the original points afresh, so that errors do not add up. */
function correct(scope: Scope, batches: BatchViews[], observed: Matrix): DenseView {
  const clusters = observed.cols;
  const offsets = allocateDense(scope, batches.length * clusters, batches[0].original.cols);
  const ofSample = (sample: number): DenseView => offsets.block(sample * clusters, 0, clusters);
  for (const [sample, { weights, original }] of batches.entries()) {
    gemm(scope, weights.transposed, original, ofSample(sample));
  }
  toOffsets(observed, offsets.data.view);
  for (const [sample, { weights, original, corrected }] of batches.entries()) {
    copyDense(scope, original, corrected);
    gemm(scope, weights, ofSample(sample), corrected, { alpha: -1, accumulate: true });
  }
  return offsets;
}
