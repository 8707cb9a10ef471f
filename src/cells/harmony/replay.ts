// Corrects cells that Harmony has not seen, as it would have had they been too few to move its clusters.
import * as kernels from "#generated/kernels";
import { type Matrix, pickRows, rowsByCode } from "../../core/index.js";
import { type DenseView, reserveDense, type Scope, uploadDense } from "../../engine/index.js";
import { copyDense, gemm } from "../../linalg/index.js";
import { allocatePartialSums } from "../passes/blocks.js";
import { admissions } from "./balance.js";
import { type HarmonyRound, planFor, SHARPNESS, toDirections } from "./harmony.js";

/** Each round corrects the original points afresh, and the earlier ones only lead a cell to its clusters in the last. */
const REPLAYED: number[] = JSON.parse(process.env.REPLAY ?? "[0,2,9]");

/** It changes the points in place. Those of the batch -1 stay as they are. */
export function correctLike(scope: Scope, rounds: HarmonyRound[], points: Matrix, batchOfPoint: Int32Array): void {
  const replayed = rounds.filter((_, round) => REPLAYED.includes(round));
  if (replayed.length === 0) return;
  const admitted = replayed.map(({ plain }) => admissions(plain));
  const codes = batchOfPoint.map((batch) => batch + 1);
  for (const [batch, rows] of rowsByCode(codes, replayed[0].plain.rows + 1)
    .slice(1)
    .entries()) {
    if (rows.length === 0) continue;
    scope.nested((own) => {
      const original = uploadDense(own, pickRows(points, rows));
      const corrected = reserveDense(own, rows.length, points.cols);
      copyDense(own, original, corrected);
      for (const [at, round] of replayed.entries()) {
        own.nested((temporary) => replay(temporary, round, batch, admitted[at](batch), original, corrected));
      }
      const { cols, data } = corrected;
      const values = data.view;
      rows.forEach((row, at) => points.data.set(values.subarray(at * cols, (at + 1) * cols), row * cols));
    });
  }
}

function replay(
  scope: Scope,
  { centers, bonuses, offsets }: HarmonyRound,
  batch: number,
  admitted: Float64Array,
  original: DenseView,
  corrected: DenseView,
): void {
  const { rows: clusters, cols } = centers;
  const weights = reserveDense(scope, original.rows, clusters);
  toDirections(scope, corrected);
  gemm(scope, corrected, uploadDense(scope, centers).transposed, weights);

  const job = { weights, homes: scope.reserve(Int32Array, weights.rows), sums: allocatePartialSums(scope, clusters) };
  scope.parallel(kernels.assignSoftly, { ...job, sharpness: SHARPNESS }, planFor(weights, 15));
  const drawn = admitted.map((factor, at) => factor * bonuses[batch * clusters + (at % clusters)]);
  const factors = uploadDense(scope, { rows: clusters, cols: clusters, data: drawn });
  scope.parallel(kernels.reweigh, { ...job, factors }, planFor(weights, 3));

  const data = offsets.data.subarray(batch * clusters * cols, (batch + 1) * clusters * cols);
  copyDense(scope, original, corrected);
  gemm(scope, weights, uploadDense(scope, { ...centers, data }), corrected, { alpha: -1, accumulate: true });
}
