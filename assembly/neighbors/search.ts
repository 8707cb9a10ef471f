// Exact nearest neighbours. Float32 products, widened by their worst rounding error, rule out nearly every pair;
// the few that remain get their distance from float64 differences, so cancellation cannot change the answer.
import { multiplyTile, TILE_ROWS } from "../blas/tile";
import { squaredDistance } from "../distance/squared";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { Nearest } from "./heap";

/** Points in a packed panel: the width of a float32 tile. */
const PANEL = 8;

/** Points that all of a task's queries meet before the next lot, so that their panels stay in the first cache. */
const CHUNK = 64;

/** Covers products that underflow in float32. */
const UNDERFLOW: f64 = 1e-30;


@unmanaged
class SearchJob {
  /** Contiguous rows, with no entry larger than 2. */
  points: DenseView<f64>;
  center: Pointer<f64>;
  /** Each centred point and then its `discountedNorm`, in panels. Padded with zeros to a whole number of chunks. */
  panels: Pointer<f32>;
  k: i32;
  /** `k` for each point, nearest first. */
  indices: Pointer<i32>;
}

/** The squared length of a centred point, less its share of the most that rounding can add to a squared distance. */
function discountedNorm(job: SearchJob, point: i32): f64 {
  const cols = job.points.cols;
  return squaredDistance(job.points.row(point), job.center, cols) * (1.0 - <f64>(cols + 8) * <f64>f32.EPSILON);
}


@inline
function packedPoint(job: SearchJob, point: i32): Pointer<f32> {
  return job.panels.from((point & -PANEL) * (job.points.cols + 1) + (point % PANEL));
}

/** Items are points. */
export function packPoints(job: SearchJob, task: Task): void {
  const cols = job.points.cols;
  for (let point = task.start; point < task.end; point++) {
    const source = job.points.row(point);
    const target = packedPoint(job, point);
    for (let col = 0; col < cols; col++) target[col * PANEL] = <f32>(source[col] - job.center[col]);
    target[cols * PANEL] = <f32>discountedNorm(job, point);
  }
}


@unmanaged
class Query extends Nearest {
  point: i32;
  norm: f64;
  /** A point can be among the nearest only if its score, `|b|² − 2 a·b`, is at most this. */
  limit: f32;
}

/** Room for a `Query`. */
const QUERY_BYTES = 32;

/** Offers a query each point of a chunk whose score is within its limit. */
function considerChunk(job: SearchJob, query: Query, scores: Pointer<f32>, first: i32): void {
  const limit = f32x4.splat(query.limit);
  let passed: u64 = 0;
  for (let at = 0; at < CHUNK; at += 16) {
    const low = i16x8.narrow_i32x4_s(f32x4.le(scores.vector(at), limit), f32x4.le(scores.vector(at + 4), limit));
    const high = i16x8.narrow_i32x4_s(f32x4.le(scores.vector(at + 8), limit), f32x4.le(scores.vector(at + 12), limit));
    passed |= (<u64>i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) << (<u64>at);
  }
  if (passed == 0) return;

  const points = job.points;
  for (; passed != 0; passed &= passed - 1) {
    const other = first + <i32>ctz(passed);
    if (other == query.point || other >= points.rows) continue;
    query.offer(squaredDistance(points.row(query.point), points.row(other), points.cols), other);
  }
  const limitNow = query.distances[0] - query.norm;
  query.limit = <f32>(limitNow + abs(limitNow) * <f64>f32.EPSILON + UNDERFLOW);
}

/**
 * Items are points, and the grain is a multiple of 4.
 * Scratch: `grain * (32 + 8 * k + 4 * (cols + 1)) + 1024` bytes.
 */
export function searchNeighbors(job: SearchJob, task: Task): void {
  const depth = job.points.cols + 1;
  const count = task.end - task.start;
  const queries = task.scratch;
  const distances = queries.from(count * QUERY_BYTES).cast<f64>();
  const scores = distances.from(count * job.k).cast<f32>();
  const packed = scores.from(TILE_ROWS * CHUNK);

  packed.clear(((count + TILE_ROWS - 1) & -TILE_ROWS) * depth);
  for (let at = 0; at < count; at++) {
    const query = changetype<Query>(queries.from(at * QUERY_BYTES));
    query.point = task.start + at;
    query.norm = discountedNorm(job, query.point);
    query.limit = Infinity;
    query.size = job.k;
    query.distances = distances.from(at * job.k);
    query.indices = job.indices.from(query.point * job.k);
    query.reset();

    const source = packedPoint(job, query.point);
    const target = packed.from((at & -TILE_ROWS) * depth + (at % TILE_ROWS));
    for (let step = 0; step < depth - 1; step++) target[step * TILE_ROWS] = source[step * PANEL] * -2.0;
    target[(depth - 1) * TILE_ROWS] = 1.0;
  }

  // Chunks are taken outwards from the queries' own: in sorted data the limits then tighten at once.
  const chunks = (job.points.rows + CHUNK - 1) / CHUNK;
  for (let turn = 0; turn < chunks; turn++) {
    const offset = turn % 2 == 0 ? turn / 2 : chunks - (turn + 1) / 2;
    const first = ((task.start / CHUNK + offset) % chunks) * CHUNK;
    for (let top = 0; top < count; top += TILE_ROWS) {
      for (let col = 0; col < CHUNK; col += PANEL) {
        const panel = job.panels.from((first + col) * depth);
        multiplyTile<f32>(packed.from(top * depth), panel, depth, scores.from(col), CHUNK, 1.0, false);
      }
      for (let at = top; at < min(top + TILE_ROWS, count); at++) {
        considerChunk(job, changetype<Query>(queries.from(at * QUERY_BYTES)), scores.from((at - top) * CHUNK), first);
      }
    }
  }
  for (let at = 0; at < count; at++) changetype<Query>(queries.from(at * QUERY_BYTES)).sort();
}
