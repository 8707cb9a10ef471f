// Corrects cells that Harmony has not seen, by the clusters and offsets that it ended with. The idea is that of Kang et al.
// (2021), "Efficient and precise single-cell reference atlas mapping with Symphony".
import * as kernels from "#generated/kernels";
import { type Matrix, pickRows } from "../../core/index.js";
import { type DenseView, reserveDense, type Scope, uploadDense } from "../../engine/index.js";
import { copyDense, gemm } from "../../linalg/index.js";
import { allocatePartialSums } from "../passes/blocks.js";
import { rowsOfGroups } from "../questions/groups.js";
import { admissions } from "./balance.js";
import { type HarmonyModel, planByRows, SHARPNESS, toDirections } from "./harmony.js";

/** The first round finds a cell's clusters from its uncorrected place. The second halves the error of that, to about a tenth. */
const ROUNDS = 2;

/** It changes the points in place. Those of the batch -1 stay as they are. */
export function correctOthers(scope: Scope, model: HarmonyModel, points: Matrix, batchOfPoint: Int32Array): void {
  const { centers, plain, bonuses, offsets } = model;
  const { rows: clusters, cols } = centers;
  const admitted = admissions(plain);
  for (const [batch, rows] of rowsOfGroups(batchOfPoint, plain.rows).entries()) {
    if (rows.length === 0) continue;
    const factors = admitted(batch).map((factor, at) => factor * bonuses[batch * clusters + (at % clusters)]);
    const own = offsets.data.subarray(batch * clusters * cols, (batch + 1) * clusters * cols);
    scope.nested((temporary) => {
      const corrected = correctBatch(temporary, uploadDense(temporary, pickRows(points, rows)), {
        centers: uploadDense(temporary, centers),
        factors: uploadDense(temporary, { rows: clusters, cols: clusters, data: factors }),
        offsets: uploadDense(temporary, { ...centers, data: own }),
      }).data.view;
      rows.forEach((row, at) => points.data.set(corrected.subarray(at * cols, (at + 1) * cols), row * cols));
    });
  }
}

function correctBatch(
  scope: Scope,
  original: DenseView,
  { centers, factors, offsets }: Record<"centers" | "factors" | "offsets", DenseView>,
): DenseView {
  const { rows, cols } = original;
  const [corrected, weights] = [reserveDense(scope, rows, cols), reserveDense(scope, rows, centers.rows)];
  const job = { weights, homes: scope.reserve(Int32Array, rows), sums: allocatePartialSums(scope, centers.rows) };
  copyDense(scope, original, corrected);
  for (let round = 0; round < ROUNDS; round++) {
    toDirections(scope, corrected);
    gemm(scope, corrected, centers.transposed, weights);
    scope.parallel(kernels.assignSoftly, { ...job, sharpness: SHARPNESS }, planByRows(weights, 15));
    scope.parallel(kernels.reweigh, { ...job, factors }, planByRows(weights, 3));
    copyDense(scope, original, corrected);
    gemm(scope, weights, offsets, corrected, { alpha: -1, accumulate: true });
  }
  return corrected;
}
