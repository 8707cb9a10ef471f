import { TILE_ROWS } from "../blas/tile";
import { squaredDistance } from "../distance/squared";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { Batch } from "./batch";
import { Panels } from "./panels";
import { CHUNK, Found } from "./query";

/** Finds the exact nearest slots of some rows of `source`. Items are those rows. Scratch: a `Batch`. */
@unmanaged
class ExactJob {
  source: DenseView<f64>;
  rows: Pointer<i32>;
  panels: Panels;
  /** The panels hold the rows of `source` itself, in order, and none may be its own neighbour. */
  amongItself: bool;
  found: Found;
}

function chooseAll(batch: Batch, panels: Panels): void {
  for (let at = 0; at < batch.count; at++) {
    const query = batch.query(at);
    const norm = squaredDistance(query.point, panels.origin, panels.points.cols);
    const target = batch.packed.from((at & -TILE_ROWS) * panels.depth + (at % TILE_ROWS));
    panels.round(query.point, panels.origin, norm, target, TILE_ROWS);
    const sizes = target.from(panels.pairs * TILE_ROWS).cast<f32>();
    sizes[0] *= -2.0;
    query.turnTo(norm, sizes[TILE_ROWS]);
  }
}

/** Chunks are taken outwards from the slot `near`: in sorted data the limits then tighten at once. */
function scanAround(batch: Batch, panels: Panels, near: i32): void {
  const chunks = (panels.slots + CHUNK - 1) / CHUNK;
  for (let turn = 0; turn < chunks; turn++) {
    const offset = turn % 2 == 0 ? turn / 2 : chunks - (turn + 1) / 2;
    scanChunk(batch, panels, ((near / CHUNK + offset) % chunks) * CHUNK);
  }
}

function scanChunk(batch: Batch, panels: Panels, first: i32): void {
  const members = panels.members.from(first);
  const count = min(CHUNK, panels.slots - first);
  for (let top = 0; top < batch.count; top += TILE_ROWS) {
    batch.score(top, panels.packed.from(first * panels.depth), count);
    for (let at = top; at < min(top + TILE_ROWS, batch.count); at++) {
      batch.query(at).consider(batch.scoresOf(at), members, count, members[0]);
    }
  }
}

export function searchExactly(job: ExactJob, task: Task): void {
  const batch = Batch.open(task.scratch, job.panels, job.found.k, task.end - task.start);
  for (let item = task.start; item < task.end; item++) {
    const row = job.rows[item];
    batch.place(item - task.start, job.source.row(row), job.amongItself ? row : -1, item);
  }
  chooseAll(batch, job.panels);
  scanAround(batch, job.panels, job.amongItself ? job.rows[task.start] : 0);
  batch.finish(job.found);
}
