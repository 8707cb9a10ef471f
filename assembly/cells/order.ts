// Sorts a gene's entries. Their keys lie close together and many are equal, so two passes over the leading bits of their
// range leave nearly all in order, and `sortKeys` is needed only for the few runs that are not.
import { Pointer } from "../support/pointer";
import { HISTOGRAMS_LENGTH, sortKeys } from "../support/sort";

/** Two histograms of digits of this size fill the workspace of `sortKeys` as far as they can. */
const MOST_DIGIT_BITS = 31 - clz(HISTOGRAMS_LENGTH / 2);

/** The two digits have this many bits more than the count of the entries, so that few different keys share them. */
const SPARE_BITS = 8;


@inline
export function keyOf(entry: u64): u32 {
  return <u32>(entry >> 32);
}

/** Moves entries into the order of a digit of their keys less `least`. `places` starts as the histogram of that digit. */
function distribute(
  from: Pointer<u64>,
  to: Pointer<u64>,
  count: i32,
  places: Pointer<i32>,
  least: u32,
  shift: u32,
  mask: u32,
): void {
  for (let digit = 0, total = 0; digit <= <i32>mask; digit++) {
    const entries = places[digit];
    places[digit] = total;
    total += entries;
  }
  for (let at = 0; at < count; at++) {
    const entry = from[at];
    const next = places.from(((keyOf(entry) - least) >> shift) & mask);
    const place = next[0];
    next[0] = place + 1;
    to[place] = entry;
  }
}

/** Sorts by the upper halves, in place. `spare` is as long as `entries`, and `histograms` is as for `sortKeys`. */
export function sortCloseKeys(entries: Pointer<u64>, spare: Pointer<u64>, count: i32, histograms: Pointer<i32>): void {
  if (count < 2) return;
  let lowest = entries.splat(0);
  let highest = lowest;
  for (let at = count & 1; at < count; at += 2) {
    lowest = i32x4.min_u(lowest, entries.vector(at));
    highest = i32x4.max_u(highest, entries.vector(at));
  }
  const least = min<u32>(i32x4.extract_lane(lowest, 1), i32x4.extract_lane(lowest, 3));
  const range = max<u32>(i32x4.extract_lane(highest, 1), i32x4.extract_lane(highest, 3)) - least;
  const bits = <u32>min((32 - clz(count) + SPARE_BITS) >> 1, MOST_DIGIT_BITS);
  const shift = <u32>max<i32>(32 - clz(range) - 2 * bits, 0);
  const mask = ((<u32>1) << bits) - 1;

  const upper = histograms.from(mask + 1);
  histograms.clear(2 * (mask + 1));
  for (let at = 0; at < count; at++) {
    const digits = (keyOf(entries[at]) - least) >> shift;
    histograms[digits & mask] += 1;
    upper[digits >> bits] += 1;
  }
  distribute(entries, spare, count, histograms, least, shift, mask);
  distribute(spare, entries, count, upper, least, shift + bits, mask);

  // Entries that share both digits may still be out of order.
  for (let at = 1; at < count; at++) {
    if (keyOf(entries[at]) >= keyOf(entries[at - 1])) continue;
    const digits = (keyOf(entries[at]) - least) >> shift;
    let first = at - 1;
    while (first > 0 && (keyOf(entries[first - 1]) - least) >> shift == digits) first--;
    while (at + 1 < count && (keyOf(entries[at + 1]) - least) >> shift == digits) at++;
    spare.copyFrom(entries.from(first), at + 1 - first);
    sortKeys(spare, entries.from(first), at + 1 - first, histograms);
  }
}
