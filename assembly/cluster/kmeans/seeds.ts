// A candidate seed is the nearest to few rows, and the screen rules out nearly all the others.
import { TILE_ROWS } from "../../blas/tile";
import { squaredDistance } from "../../distance/squared";
import { pairsOf } from "../../neighbors/panels";
import { scoreTile } from "../../neighbors/tile";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { DenseView } from "../../support/views";
import { RoundedRows } from "./partition";
import { Batch, BATCH, leastSquaredDistance, packRows } from "./screen";

/**
 * Tries up to `TILE_ROWS` rows as the next seed. Row `t` of `trials` gets each row's squared distance to its nearest seed if
 * `candidates[t]` became one, and row `t` of `totals` each task's sum of those. `nearest` may be a row of `trials`.
 */
@unmanaged
class SeedsJob extends RoundedRows {
  /** There are `TILE_ROWS`, of which any that are not tried must still be rows. */
  candidates: Pointer<i32>;
  nearest: Pointer<f64>;
  trials: DenseView<f64>;
  totals: DenseView<f64>;
}

/** Makes a panel of the candidates, and returns their squared distances from the origin, less the slack. */
function packCandidates(job: SeedsJob, panel: Pointer<i32>): Pointer<f32> {
  const units = panel.from(pairsOf(job.x.cols) * TILE_ROWS).cast<f32>();
  for (let line = 0; line < TILE_ROWS; line++) {
    const words = job.rounded.from(job.candidates[line] * job.depth);
    for (let word = 0; word < job.depth; word++) panel[word * TILE_ROWS + line] = words[word];
    // The tile wants a unit times −2.
    units[line] *= -2.0;
  }
  return units.from(TILE_ROWS);
}

/** Tries the candidates on the first `count` rows of a batch, which are consecutive and have been scored. */
function tryBatch(job: SeedsJob, batch: Batch, count: i32, norms: Pointer<f32>, totals: Pointer<f64>): void {
  const x = job.x;
  const first = batch.rows[0];
  const nearest = totals.from(TILE_ROWS);
  for (let slot = 0; slot < count; slot++) nearest[slot] = job.nearest[first + slot];
  for (let trial = 0; trial < job.trials.rows; trial++) {
    const scores = batch.scores(job).from(trial * BATCH);
    const squares = job.trials.row(trial).from(first);
    const norm = norms[trial];
    let total = totals[trial];
    for (let slot = 0; slot < count; slot++) {
      let squared = nearest[slot];
      if (!(leastSquaredDistance(scores[slot], norm) > squared)) {
        squared = min(squared, squaredDistance(x.row(first + slot), x.row(job.candidates[trial]), x.cols));
      }
      squares[slot] = squared;
      total += squared;
    }
    totals[trial] = total;
  }
}

/** Items are rows. Scratch: a float64 for each candidate and each row of a batch, the candidates' panel, and a `Batch`. */
export function trySeeds(job: SeedsJob, task: Task): void {
  const totals = task.scratch.cast<f64>();
  const panel = totals.from(TILE_ROWS + BATCH).cast<i32>();
  const batch = changetype<Batch>(panel.from(TILE_ROWS * job.depth));
  const norms = packCandidates(job, panel);
  totals.clear(TILE_ROWS);
  for (let first = task.start; first < task.end; first += BATCH) {
    for (let slot = 0; slot < BATCH; slot++) batch.rows[slot] = min(first + slot, task.end - 1);
    packRows(job, batch, 0);
    packRows(job, batch, 4);
    scoreTile(panel, batch.panel, pairsOf(job.x.cols), batch.scores(job), BATCH);
    tryBatch(job, batch, min(task.end - first, BATCH), norms, totals);
  }
  for (let trial = 0; trial < job.trials.rows; trial++) job.totals.row(trial)[task.index] = totals[trial];
}
