// The components of ten million cells would take four gigabytes. So they are never stored: whoever needs those of a
// shard works them out from its counts.
import { type Matrix, pickRows, runSteps, type Steps, zeros } from "../../core/index.js";
import { type Scope, withScopeSteps } from "../../engine/index.js";
import type { StreamedMatrix } from "../../io/index.js";
import { type Projection, SCORES } from "../components/passes.js";
import type { HarmonyModel } from "../harmony/harmony.js";
import { correctOthers } from "../harmony/others.js";
import { ofShard, rowsOfShard, type Shard, shardsOf } from "../passes/pass.js";
import type { Cells } from "../view.js";

/** How a sketch was integrated, and the batch of each of the view's cells. It is -1 where the sketch lacks that batch. */
export interface Correction {
  model?: HarmonyModel;
  batchOfCell: Int32Array;
}

/** How to find the coordinates of any of a view's cells: from its counts, or in an embedding that the source holds. */
export type Coordinates = { projection: Projection; correction?: Correction } | { points: Matrix };

export function* coordinatesOf(scope: Scope, shard: Shard, coordinates: Coordinates): Steps<Matrix> {
  if ("points" in coordinates) return rowsOfShard(coordinates.points, shard);
  const rows = shard.cells;
  const { projection, correction } = coordinates;
  const { scores } = yield* scope.nestedSteps((own) => SCORES.map(own, shard, { ...projection, cells: rows }));
  const points = { rows, cols: projection.weights.cols, data: scores };
  if (correction?.model) correctOthers(scope, correction.model, points, ofShard(correction.batchOfCell, shard));
  return points;
}

/** A regression has a row for each cell, so the projection of some rows is not that of all. */
export function projectionOfRows(projection: Projection, rows: Int32Array): Projection {
  const { adjustment } = projection;
  return { ...projection, adjustment: adjustment && { ...adjustment, basis: pickRows(adjustment.basis, rows) } };
}

/** The counts must stay open for as long as it is read. */
export function streamed(caller: string, view: Cells, projection: Projection, correction?: Correction): StreamedMatrix {
  function* pieces(): Generator<Matrix> {
    for (const shard of shardsOf(view)) {
      yield runSteps(withScopeSteps(caller, (scope) => coordinatesOf(scope, shard, { projection, correction })));
    }
  }
  return { rows: view.cells, cols: projection.weights.cols, pieces };
}

export function* gathered(caller: string, { rows, cols, pieces }: StreamedMatrix): Steps<Matrix> {
  const whole = zeros(caller, rows, cols);
  let top = 0;
  for (const piece of pieces()) {
    whole.data.set(piece.data, top * cols);
    yield { step: "gather", done: (top += piece.rows), total: rows };
  }
  return whole;
}
