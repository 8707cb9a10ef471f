// Shows the queries of one list the hopeful points of the others: src/explore/neighbors/approximate.ts says which those
// are. Each point has a key and each query an allowance, and a pair is hopeful if the key is within the allowance. With
// both sides sorted, the hopeful pairs form a staircase, which tiles cover. A query's stair is its run of hopeful points.
import { TILE_ROWS } from "../blas/tile";
import { squaredDistance } from "../distance/squared";
import { Heap, HEAP_BYTES } from "../support/heap";
import { addProduct, largestLaneF32 } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { Batch } from "./batch";
import { Buckets, BUCKETS_BYTES } from "./buckets";
import { Lists } from "./lists";
import { PANEL } from "./panels";
import { CHUNK, Found } from "./query";

/** Lists are visited from the nearest centre outwards, until so many in a row have had no hopeful pair. */
const PATIENCE = 16;

/**
 * Up to this multiple of its list's mean, a residual's squared length is taken for noise. The rest may well point where
 * its neighbours' residuals do, as in a small group that has no list of its own.
 */
const USUAL_NORM: f32 = 1.25;

/** Room for a `Side`. */
const SIDE_BYTES = 32;

/** A task's scratch is a `Batch`, and then so much, 12 bytes for each list, and a row and this for each unit of `room`. */
export const VISIT_HEADER_BYTES = HEAP_BYTES + 2 * (SIDE_BYTES + BUCKETS_BYTES);
export const VISIT_SLOT_BYTES = 2 * 20 + 4;

/** Finds near neighbours. An item is a batch of one list's points. */
@unmanaged
class ListsJob {
  lists: Lists;
  /** From 0 to 1, at which no neighbour is ruled out. */
  optimism: f32;
  /** For each item: its list, its first slot and its number of slots. */
  batches: Pointer<i32>;
  /** The longest list's length in whole panels, and two panels more. */
  room: i32;
  found: Found;
}

/** The queries, or the points that they visit. */
@unmanaged
class Side {
  first: i32;
  count: i32;
  /** The largest squared length of a residual that is taken for noise. */
  usualNorm: f32;
  /** As `Lists.project` writes them. */
  norms: Pointer<f32>;
  sums: Pointer<f32>;
  keys: Pointer<f32>;
  buckets: Buckets;
  /** The scratch that is left. */
  spare: Pointer<u8>;

  static at(workspace: Pointer<u8>, room: i32): Side {
    const side = changetype<Side>(workspace);
    side.norms = workspace.from(SIDE_BYTES).cast<f32>();
    side.sums = side.norms.from(room);
    side.keys = side.sums.from(room);
    side.buckets = Buckets.at(side.keys.from(room).cast<u8>(), room);
    side.spare = side.buckets.order.from(room).cast<u8>();
    return side;
  }

  /** What four of them add to a squared distance, at best. */
  @inline
  hopesAt(at: i32, optimism: f32): v128 {
    const norms = this.norms.vector(at);
    const noise = f32x4.pmin(norms, f32x4.splat(this.usualNorm));
    return addProduct<f32>(f32x4.sub(this.sums.vector(at), norms), noise, f32x4.splat(1.0 - optimism));
  }
}

/** The largest of `sign · value`. It overwrites the rest of the last vector. */
function extremeOf(values: Pointer<f32>, count: i32, sign: f32): f32 {
  values.setVector(count, values.splat(0));
  let largest = f32x4.splat(-Infinity);
  for (let at = 0; at < count; at += 4) largest = f32x4.pmax(largest, f32x4.mul(values.vector(at), f32x4.splat(sign)));
  return largestLaneF32(largest);
}

/** Writes the keys of the points and the allowances of the queries, whose centre is at a squared distance of `gap`. */
function weigh(job: ListsJob, batch: Batch, queries: Side, points: Side, gap: f32): void {
  for (let at = 0; at < points.count; at += 4) {
    points.keys.setVector(at, points.hopesAt(at, job.optimism));
  }
  for (let at = 0; at < queries.count; at += 4) queries.keys.setVector(at, queries.hopesAt(at, job.optimism));
  const lowestRow = job.lists.members[points.first];
  for (let at = 0; at < queries.count; at++) {
    const query = batch.query(at);
    const allowance = <f32>query.reach - (queries.keys[at] + gap);
    queries.keys[at] = query.isSettled(lowestRow) ? -Infinity : allowance;
  }
}

/** Packs the first `count` points in the order of their keys. Their squared lengths are from the queries' centre. */
function packPanels(lists: Lists, points: Side, count: i32, panels: Pointer<i32>, members: Pointer<i32>): void {
  const order = points.buckets.order;
  for (let at = 0; at < count; at += 4) {
    const target = panels.from((at & -PANEL) * lists.depth + (at % PANEL));
    lists.interleave(points.first, order.from(at), target, PANEL);
    const norms = target.from((lists.pairs + 1) * PANEL).cast<f32>();
    for (let lane = 0; lane < 4; lane++) {
      norms[lane] = points.sums[order[at + lane]];
      members[at + lane] = lists.members[points.first + order[at + lane]];
    }
  }
}

/** Makes the first `count` queries, in the order of their allowances, the batch's chosen ones. */
function chooseQueries(lists: Lists, batch: Batch, queries: Side, count: i32, gap: f32): void {
  const order = queries.buckets.order;
  for (let top = 0; top < count; top += TILE_ROWS) {
    const target = batch.packed.from(top * lists.depth);
    lists.interleave(queries.first, order.from(top), target, TILE_ROWS);
    const units = target.from(lists.pairs * TILE_ROWS);
    units.setVector(0, f32x4.mul(units.vector(0), f32x4.splat(-2.0)));
  }
  for (let place = 0; place < count; place++) {
    const at = order[place];
    // Rounding errs as if the query were as long as its residual and the gap end to end.
    batch.query(at).turnTo((2.0 * <f64>(queries.norms[at] + gap)) / (1.0 - lists.slack), queries.sums[at] + gap);
  }
}

/** Shows the sorted points from `first` on to those of the `chosen` queries whose stairs reach so far. */
function showChunk(
  batch: Batch,
  queries: Side,
  chosen: i32,
  points: Side,
  first: i32,
  panels: Pointer<i32>,
  members: Pointer<i32>,
): void {
  const order = queries.buckets.order;
  const labels = queries.buckets.labels;
  const ends = points.buckets.ends;
  const lowestRow = batch.rounded.members[points.first];
  for (let place = chosen - 1; place >= 0; place--) {
    const count = min(CHUNK, ends[labels[order[place]]] - first);
    if (count <= 0) return;
    // The last query of a tile has the longest stair.
    if (place == chosen - 1 || (place + 1) % TILE_ROWS == 0) batch.score(place & -TILE_ROWS, panels, count);
    batch.query(order[place]).consider(batch.scoresOf(place), members, count, lowestRow);
  }
}

/** Shows the queries the hopeful points of a list, and says whether there were any. */
function visit(job: ListsJob, batch: Batch, queries: Side, points: Side, own: i32, list: i32): bool {
  const lists = job.lists;
  points.first = lists.starts[list];
  points.count = lists.starts[list + 1] - points.first;
  points.usualNorm = USUAL_NORM * lists.spreads[list];

  const members = points.spare.cast<i32>();
  const panels = members.from(job.room);
  const shift = panels;
  const center = lists.centers.row(own);
  const other = lists.centers.row(list);
  lists.round(center, other, squaredDistance(center, other, lists.points.cols), shift, 1);
  const unit = shift.cast<f32>()[lists.pairs];
  const gap = shift.cast<f32>()[lists.pairs + 1];
  shift.setVector(lists.pairs, i32x4.splat(0));
  lists.project(queries.first, queries.count, shift, 2.0 * unit, queries.norms, queries.sums);
  lists.project(points.first, points.count, shift, -2.0 * unit, points.norms, points.sums);
  weigh(job, batch, queries, points, gap);

  const low = -extremeOf(points.keys, points.count, -1.0);
  const high = min(extremeOf(points.keys, points.count, 1.0), extremeOf(queries.keys, queries.count, 1.0));
  if (high < low) return false;
  for (let at = 0; at < queries.count; at += 4) {
    queries.keys.setVector(at, f32x4.pmin(queries.keys.vector(at), f32x4.splat(high)));
  }
  const hopeful = points.buckets.sort(points.keys, points.count, low, high);
  packPanels(lists, points, hopeful, panels, members);
  const chosen = queries.buckets.sort(queries.keys, queries.count, low, high);
  chooseQueries(lists, batch, queries, chosen, gap);
  for (let first = 0; first < hopeful; first += CHUNK) {
    showChunk(batch, queries, chosen, points, first, panels.from(first * lists.depth), members.from(first));
  }
  return true;
}

function searchBatch(job: ListsJob, own: i32, first: i32, count: i32, scratch: Pointer<u8>): void {
  const lists = job.lists;
  const centers = lists.centers;
  const batch = Batch.open(scratch, lists, job.found.k, count);
  for (let at = 0; at < count; at++) {
    const row = lists.members[first + at];
    batch.place(at, lists.points.row(row), row, row);
  }

  // Of lists with one centre, which duplicates make, the first has the lowest rows.
  const waiting = Heap.at(batch.spare, centers.rows);
  for (let list = 0; list < centers.rows; list++) {
    if (list != own) waiting.push(-squaredDistance(centers.row(own), centers.row(list), centers.cols), -list);
  }
  const queries = Side.at(waiting.indices.from(centers.rows).cast<u8>(), job.room);
  const points = Side.at(queries.spare, job.room);
  queries.first = first;
  queries.count = count;
  queries.usualNorm = USUAL_NORM * lists.spreads[own];

  visit(job, batch, queries, points, own, own);
  for (let idle = 0; idle < PATIENCE && waiting.size > 0;) {
    idle = visit(job, batch, queries, points, own, -waiting.pop()) ? 0 : idle + 1;
  }
  batch.finish(job.found);
}

export function searchLists(job: ListsJob, task: Task): void {
  for (let item = task.start; item < task.end; item++) {
    const batch = job.batches.from(item * 3);
    searchBatch(job, batch[0], batch[1], batch[2], task.scratch);
  }
}
