// Products of rounded points, widened by their worst error, rule out nearly every pair of a query and a point.
import { TILE_ROWS } from "../blas/tile";
import { Heap, HEAP_BYTES } from "../support/heap";
import { Pointer } from "../support/pointer";
import { PANEL, Rounded } from "./panels";
import { CHUNK, Found, Query, QUERY_BYTES, SPARE_CANDIDATES } from "./query";
import { scoreTile } from "./tile";

/** Room for a `Batch`. */
const BATCH_BYTES = 64;

/** The scratch that does not grow with the queries: a `Batch`, its scores and the header of its heap. */
export const BATCH_HEADER_BYTES = BATCH_BYTES + TILE_ROWS * CHUNK * sizeof<f32>() + HEAP_BYTES;

/** The queries of a task, in its scratch. */
@unmanaged
export class Batch {
  rounded: Rounded;
  k: i32;
  count: i32;
  queries: Pointer<u8>;
  /** The rows and the bounds of each query's candidates. */
  candidates: Pointer<i32>;
  nearest: Heap;
  /** A tile's rows of scores, for one chunk. */
  scores: Pointer<f32>;
  /** The queries that are chosen to be shown points, rounded, in panels. Their units are times −2. */
  packed: Pointer<i32>;
  /** The scratch that is left. */
  spare: Pointer<u8>;

  /** src/explore/neighbors/exact.ts adds up the scratch that this takes. */
  static open(scratch: Pointer<u8>, rounded: Rounded, k: i32, count: i32): Batch {
    const room = (count + TILE_ROWS - 1) & -TILE_ROWS;
    const batch = changetype<Batch>(scratch);
    batch.rounded = rounded;
    batch.k = k;
    batch.count = count;
    batch.queries = scratch.from(BATCH_BYTES);
    batch.nearest = Heap.at(batch.queries.from(room * QUERY_BYTES), batch.mostCandidates);
    batch.scores = batch.nearest.distances.from(2 * batch.mostCandidates).cast<f32>();
    batch.candidates = batch.scores.from(TILE_ROWS * CHUNK).cast<i32>();
    batch.packed = batch.candidates.from(room * 2 * batch.mostCandidates);
    batch.spare = batch.packed.from(room * rounded.depth).cast<u8>();
    // The unused rows of a last tile are multiplied too, and stray bits there could be slow subnormal numbers.
    batch.packed.clear(room * rounded.depth);
    return batch;
  }


  @inline
  get mostCandidates(): i32 {
    return 3 * this.k + SPARE_CANDIDATES;
  }


  @inline
  query(at: i32): Query {
    return changetype<Query>(this.queries.from(at * QUERY_BYTES));
  }

  /** Sets a query up. `item` is its place among those found. */
  place(at: i32, point: Pointer<f64>, self: i32, item: i32): void {
    const query = this.query(at);
    query.rounded = this.rounded;
    query.point = point;
    query.self = self;
    query.k = this.k;
    query.rows = this.candidates.from(at * 2 * this.mostCandidates);
    query.bounds = query.rows.from(this.mostCandidates).cast<f32>();
    query.nearest = this.nearest;
    query.item = item;
    query.reset();
  }

  /** Scores a tile's rows of chosen queries, from `top` on, against `count` points in `panels`: at most a chunk. */
  @inline
  score(top: i32, panels: Pointer<i32>, count: i32): void {
    const depth = this.rounded.depth;
    const pairs = this.rounded.pairs;
    const queries = this.packed.from(top * depth);
    for (let col = 0; col < count; col += PANEL) {
      scoreTile(queries, panels.from(col * depth), pairs, this.scores.from(col), CHUNK);
    }
  }

  /** Those of the chosen query at a place in the tile that was scored last. */
  @inline
  scoresOf(place: i32): Pointer<f32> {
    return this.scores.from((place & (TILE_ROWS - 1)) * CHUNK);
  }

  finish(found: Found): void {
    for (let at = 0; at < this.count; at++) this.query(at).finish(found);
  }
}
