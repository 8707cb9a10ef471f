// A query collects the points whose rounded distance is within its reach, and now and then draws its reach in. Only
// those that are left at the end get their distance from float64 differences, so rounding cannot change the answer.
// The reach is the squared distance beyond which no point can be among the query's nearest.
import { Heap } from "../support/heap";
import { sumLanesI32 } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { measureRows } from "./measure";
import { Rounded } from "./panels";

/** Slots that all of a batch's queries meet before the next lot, so that their panels stay in the first cache. */
export const CHUNK = 64;

/** Room for a `Query`. */
export const QUERY_BYTES = 72;

/** A query has room for three times as many candidates as it wants neighbours, and so many more. */
export const SPARE_CANDIDATES = CHUNK + 16;

/** Covers products that underflow in float32. */
const UNDERFLOW: f64 = 1e-30;

const EXPONENT_BITS: u64 = 0x7ff0000000000000;

/** What a search writes: `k` neighbours for each query, nearest first. */
@unmanaged
export class Found {
  k: i32;
  indices: Pointer<i32>;
  /** It writes their squared distances in one of two forms: as they are, or in a unit near the farthest one's. */
  withSquares: bool;
  squares: Pointer<f64>;
  shares: Pointer<f32>;
}

/** A point, and the candidates for its nearest so far. Ties go to the lower index. */
@unmanaged
export class Query {
  rounded: Rounded;
  point: Pointer<f64>;
  /** The row that is the point itself, or -1. */
  self: i32;
  k: i32;
  /** The point's squared distance from the origin of the slots that it is being shown, and the same less the slack. */
  norm: f64;
  leastNorm: f32;
  /** A slot can be among the nearest only if its score is at most this. */
  limit: f32;
  /** `k` candidates are known to lie within this squared distance. */
  reach: f64;
  /** The largest `norm` at which it took in a candidate. */
  largestNorm: f64;
  count: i32;
  /** How many candidates make it worth drawing the reach in. */
  crowd: i32;
  rows: Pointer<i32>;
  /** The least that each candidate's squared distance can be. None is negative, so their bits are in order too. */
  bounds: Pointer<f32>;
  /** Workspace for all the candidates, which a task's queries share. */
  nearest: Heap;
  /** Where its neighbours go among those found. */
  item: i32;

  reset(): void {
    this.count = 0;
    this.crowd = this.k;
    this.reach = Infinity;
    this.largestNorm = 0.0;
  }

  /** Prepares for slots that are measured from an origin at this squared distance. */
  @inline
  turnTo(norm: f64, leastNorm: f32): void {
    this.norm = norm;
    this.leastNorm = leastNorm;
    this.drawIn(Infinity);
  }

  /** No score rules out a duplicate, but once the nearest are all duplicates, no later row can displace one. */
  @inline
  isSettled(nextRow: i32): bool {
    return this.reach == 0.0 && nextRow > this.rows[0];
  }

  /** Takes in those of `count` members, at most a chunk, that may be within reach. None is below `lowestRow`. */
  @inline
  consider(scores: Pointer<f32>, members: Pointer<i32>, count: i32, lowestRow: i32): void {
    const passed = withinLimit(scores, this.limit) & (u64.MAX_VALUE >> (<u64>(CHUNK - count)));
    if (passed != 0 && !this.isSettled(lowestRow)) this.admit(scores, members, passed);
  }

  private admit(scores: Pointer<f32>, members: Pointer<i32>, passed: u64): void {
    const rows = this.rows;
    const bounds = this.bounds.cast<i32>();
    const lastRow = this.reach == 0.0 ? rows[0] : i32.MAX_VALUE;
    let count = this.count;
    for (; passed != 0; passed &= passed - 1) {
      const at = <i32>ctz(passed);
      rows[count] = members[at];
      bounds[count] = max(reinterpret<i32>(scores[at] + this.leastNorm), 0);
      count += (<i32>(members[at] != this.self)) & (<i32>(members[at] < lastRow));
    }
    this.count = count;
    this.largestNorm = max(this.largestNorm, this.norm);
    if (count >= this.crowd) this.tighten();
  }

  private tighten(): void {
    this.drawIn(this.farthestFor(this.boundOfNearest()));
    const most = <f32>(this.reach * (1.0 + <f64>f32.EPSILON) + UNDERFLOW);
    const rows = this.rows;
    const bounds = this.bounds;
    let kept = 0;
    for (let at = 0; at < this.count; at++) {
      const bound = bounds[at];
      rows[kept] = rows[at];
      bounds[kept] = bound;
      kept += <i32>(bound <= most);
    }
    this.count = kept;
    // They tie, or are too close together for the rounding.
    if (kept > 2 * this.k + 8) this.settle();
    this.crowd = this.count + (this.k >> 1) + 2;
  }

  private drawIn(reach: f64): void {
    this.reach = min(this.reach, reach);
    const limit = this.reach - <f64>this.leastNorm;
    this.limit = <f32>(limit + abs(limit) * <f64>f32.EPSILON + UNDERFLOW);
  }

  /** A bound that `k` candidates are within, and hardly more. Counting is so quick that halving beats a selection. */
  private boundOfNearest(): f64 {
    const bounds = this.bounds.cast<i32>();
    const count = this.count;
    let low = bounds[0];
    let high = low;
    for (let at = 1; at < count; at++) {
      low = min(low, bounds[at]);
      high = max(high, bounds[at]);
    }
    bounds.setVector(count, i32x4.splat(i32.MAX_VALUE));
    for (let within = count; low < high && within > this.k + (this.k >> 4);) {
      const middle = low + ((high - low) >> 1);
      const below = countUpTo(bounds, count, middle);
      if (below < this.k) low = middle + 1;
      else {
        high = middle;
        within = below;
      }
    }
    return <f64>reinterpret<f32>(high);
  }

  /** The most that a squared distance can be whose least is `bound`. The other point is no longer than the way to it. */
  private farthestFor(bound: f64): f64 {
    const doubt = 2.0 * this.rounded.slack;
    const norm = this.largestNorm;
    const roughly = (bound + 3.0 * doubt * norm) / (1.0 - 2.0 * doubt);
    const length = sqrt(norm) + sqrt(roughly);
    return bound + doubt * (norm + length * length) + UNDERFLOW;
  }

  /** Keeps just the nearest, by their true distances. The farthest of them comes first. */
  private settle(): void {
    const nearest = this.nearest;
    nearest.size = 0;
    measureRows(this.rounded.points, this.point, this.rows, this.count, nearest.distances);
    for (let at = 0; at < this.k; at++) nearest.push(nearest.distances[at], this.rows[at]);
    for (let at = this.k; at < this.count; at++) nearest.offer(nearest.distances[at], this.rows[at]);
    this.count = this.k;
    for (let at = 0; at < this.k; at++) {
      this.rows[at] = nearest.indices[at];
      this.bounds[at] = <f32>(nearest.distances[at] * (1.0 - <f64>f32.EPSILON));
    }
    this.drawIn(nearest.distances[0]);
  }

  /** Writes the neighbours, nearest first. */
  finish(found: Found): void {
    this.tighten();
    this.settle();
    const first = this.item * this.k;
    // A power of two changes no digit, so the start of a list is the same as a shorter list.
    const unit = max(
      reinterpret<f64>(reinterpret<u64>(this.nearest.distances[0]) & EXPONENT_BITS),
      f64.MIN_NORMAL_VALUE,
    );
    for (let at = first + this.k - 1; at >= first; at--) {
      if (found.withSquares) found.squares[at] = this.nearest.distances[0];
      else found.shares[at] = <f32>(this.nearest.distances[0] / unit);
      found.indices[at] = this.nearest.pop();
    }
  }
}

/** It reads whole vectors. */
function countUpTo(values: Pointer<i32>, count: i32, most: i32): i32 {
  const limit = i32x4.splat(most);
  let above = i32x4.splat(0);
  for (let at = 0; at < count; at += 4) above = i32x4.sub(above, i32x4.gt_s(values.vector(at), limit));
  return ((count + 3) & -4) - sumLanesI32(above);
}

/** A bit for each score of a chunk. */
@inline
function withinLimit(scores: Pointer<f32>, most: f32): u64 {
  const limit = f32x4.splat(most);
  let passed: u64 = 0;
  for (let at = 0; at < CHUNK; at += 16) {
    const low = i16x8.narrow_i32x4_s(f32x4.le(scores.vector(at), limit), f32x4.le(scores.vector(at + 4), limit));
    const high = i16x8.narrow_i32x4_s(f32x4.le(scores.vector(at + 8), limit), f32x4.le(scores.vector(at + 12), limit));
    passed |= (<u64>i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) << (<u64>at);
  }
  return passed;
}
