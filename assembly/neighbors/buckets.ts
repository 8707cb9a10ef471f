import { Pointer } from "../support/pointer";

/** Enough that rounding a key up to the end of its bucket lets few more pairs through. */
export const BUCKETS = 128;

/** Room for a `Buckets` and its ends, which have one more for the keys that are left out. */
export const BUCKETS_BYTES = 16 + 4 * (BUCKETS + 4);

/** A rough sort: a stable one into equal intervals. */
@unmanaged
export class Buckets {
  /** Each key's bucket. */
  labels: Pointer<i32>;
  /** The places of the keys that were kept, rising with the keys, and then a panel of zeros. */
  order: Pointer<i32>;
  /** How many keys lie in each bucket and the ones before. */
  ends: Pointer<i32>;

  /** One for `room` keys at the start of a workspace, of which it takes `BUCKETS_BYTES + 8 * room`. */
  static at(workspace: Pointer<u8>, room: i32): Buckets {
    const buckets = changetype<Buckets>(workspace);
    buckets.ends = workspace.from(16).cast<i32>();
    buckets.labels = workspace.from(BUCKETS_BYTES).cast<i32>();
    buckets.order = buckets.labels.from(room);
    return buckets;
  }

  /** Sorts the keys from `low` to `high`, and returns how many those are. It reads whole vectors. */
  sort(keys: Pointer<f32>, count: i32, low: f32, high: f32): i32 {
    const labels = this.labels;
    const order = this.order;
    const ends = this.ends;
    const lows = f32x4.splat(low);
    const highs = f32x4.splat(high);
    const scale = f32x4.splat(<f32>(BUCKETS - 1) / max(high - low, <f32>1e-30));
    const leftOut = i32x4.splat(BUCKETS);
    for (let at = 0; at < count; at += 4) {
      const key = keys.vector(at);
      const bucket = i32x4.trunc_sat_f32x4_s(f32x4.mul(f32x4.sub(key, lows), scale));
      labels.setVector(at, v128.bitselect(bucket, leftOut, v128.and(f32x4.ge(key, lows), f32x4.le(key, highs))));
    }

    ends.clear(BUCKETS + 2);
    for (let at = 0; at < count; at++) ends[labels[at] + 1] += 1;
    for (let bucket = 1, total = 0; bucket <= BUCKETS; bucket++) ends[bucket] = total += ends[bucket];
    for (let at = 0; at < count; at++) {
      const place = ends[labels[at]];
      ends[labels[at]] = place + 1;
      order[place] = at;
    }
    const kept = ends[BUCKETS - 1];
    order.setVector(kept, i32x4.splat(0));
    order.setVector(kept + 4, i32x4.splat(0));
    return kept;
  }
}
