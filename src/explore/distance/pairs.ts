import * as kernels from "#generated/kernels";
import { DISTANCE_TILE_SIDE, MetricCode } from "#generated/kernels";
import { diagnosed, type Matrix, type Steps, warning } from "../../core/index.js";
import { uploadDense, withScopeSteps } from "../../engine/index.js";
import { type Distances, emptyDistances, pairCount } from "./triangle.js";

const METRIC_CODES = {
  euclidean: MetricCode.Euclidean,
  maximum: MetricCode.Maximum,
  manhattan: MetricCode.Manhattan,
  halfSquared: MetricCode.HalfSquared,
  canberra: MetricCode.Canberra,
  binary: MetricCode.Binary,
  minkowski: MetricCode.Minkowski,
};

export type Metric = keyof typeof METRIC_CODES;

/** Four tiles, which share each later row that is fetched from memory. */
const ROWS_PER_TASK = 16;

/** The triangle leaves the engine in bands of this many rows, so that it never exists twice. */
const ROWS_PER_BAND = 256;

/** The distances among the rows of a matrix with at least one entry. Only Minkowski's metric reads `p`. */
export function measurePairs(caller: string, data: Matrix, metric: Metric, p = 2): Steps<Distances> {
  const { rows, cols } = data;
  const distances = emptyDistances(caller, rows, data.rowNames);
  const pairsBefore = (row: number): number => pairCount(rows) - pairCount(rows - Math.min(row, rows));
  const panelEntries = Math.ceil(rows / 4) * 4 * cols;

  return withScopeSteps(caller, function* (scope) {
    scope.require(8 * (rows * cols + panelEntries + pairsBefore(ROWS_PER_BAND)));
    const x = uploadDense(scope, data);
    const panels = scope.allocate(Float64Array, panelEntries);
    const values = scope.allocate(Float64Array, pairsBefore(ROWS_PER_BAND));
    const anyMissing = scope.allocate(Int32Array, 1);
    scope.call(kernels.packRowPanels, { x, panels });

    for (let firstRow = 0; firstRow < rows; firstRow += ROWS_PER_BAND) {
      const done = pairsBefore(firstRow);
      const pairs = pairsBefore(firstRow + ROWS_PER_BAND) - done;
      const job = { x, panels, metric: METRIC_CODES[metric], p, firstRow, values, anyMissing };
      // A power costs as much as dozens of additions.
      const work = pairs * cols * (metric === "minkowski" ? 50 : 1);
      const plan = {
        items: Math.min(ROWS_PER_BAND, rows - firstRow),
        grain: ROWS_PER_TASK,
        work,
        scratchBytes: 8 * DISTANCE_TILE_SIDE ** 2,
      };
      for (const band of scope.parallelSteps("dist", kernels.measurePairs, job, plan)) {
        yield { ...band, done: done + Math.floor((pairs * band.done) / band.total), total: pairCount(rows) };
      }
      distances.values.set(values.part(0, pairs).view, done);
    }
    if (!anyMissing.view[0]) return distances;
    const problem = "Some rows have no column that can be compared, so their distance is NaN.";
    return { ...distances, ...diagnosed([warning("incomparable-rows", problem)]) };
  });
}
