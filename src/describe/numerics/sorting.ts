// A typed array's own sort gives no indices, takes several times as long, and does more than a median needs.
import { pickNumbers } from "../../core/index.js";

/** Runs this short are sorted by insertion, and parts this short are not partitioned. */
const SHORT_RUN = 48;

/** From this length on, three passes over digits of 11 bits are quicker than four over digits of 8. */
const LONG_RUN = 4096;

/** To settle more places than this, sorting is quicker than partitioning. */
const MANY_PLACES = 16;

/** The two 32-bit words of a float64, in memory. The high one has the sign, the exponent and 20 bits of the fraction. */
const LOW_WORD = 0;
const HIGH_WORD = 1;

/** Values with the places that they came from. */
export interface Ordered {
  sorted: Float64Array;
  order: Int32Array;
}

/**
 * The values that are not missing, from the smallest up, and their indices. Equal values keep their order. It takes
 * linear time: a radix sort by the high words, then by the low words in any long run that is left, and then insertion.
 */
export function orderOf(values: Float64Array): Ordered {
  const order = presentIndices(values);
  if (order.length > SHORT_RUN) {
    const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
    const keys = sortByKeys(order, keysOf(values, words, order, HIGH_WORD));
    for (let start = 0, end = 0; start < keys.length; start = end) {
      while (end < keys.length && keys[end] === keys[start]) end++;
      if (end - start <= SHORT_RUN) continue;
      const run = order.subarray(start, end);
      sortByKeys(run, keysOf(values, words, run, LOW_WORD));
    }
  }
  const sorted = pickNumbers(values, order);
  sortByInsertion(sorted, order);
  return { sorted, order };
}

/** The values that are not missing, from the smallest up. */
export function sortedOf(values: Float64Array): Float64Array {
  return orderOf(values).sorted;
}

function presentIndices(values: Float64Array): Int32Array {
  const indices = new Int32Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    if (!Number.isNaN(values[i])) indices[count++] = i;
  }
  return count < values.length ? indices.subarray(0, count) : indices;
}

/** One word of each value, changed so that as an unsigned number it rises with the value. −0 counts as 0. */
function keysOf(values: Float64Array, words: Int32Array, order: Int32Array, word: number): Int32Array {
  const keys = new Int32Array(order.length);
  const signBit = word << 31;
  for (let i = 0; i < order.length; i++) {
    const at = order[i];
    const flip = words[2 * at + HIGH_WORD] >> 31;
    keys[i] = values[at] === 0 ? signBit : words[2 * at + word] ^ (flip | signBit);
  }
  return keys;
}

/** Sorts `order` in place by its keys, from their last digit to their first, and gives them in that order. */
function sortByKeys(order: Int32Array, keys: Int32Array): Int32Array {
  let differing = 0;
  for (let i = 1; i < keys.length; i++) differing |= keys[i] ^ keys[0];
  if (differing === 0) return keys;

  const bits = keys.length < LONG_RUN ? 8 : 11;
  const starts = new Int32Array(1 << bits);
  let source: Keyed = { keys, order };
  let target: Keyed = { keys: new Int32Array(keys.length), order: new Int32Array(keys.length) };
  for (let shift = 0; shift < 32; shift += bits) {
    if (((differing >>> shift) & (starts.length - 1)) === 0) continue;
    sortByDigit(source, target, shift, starts);
    [source, target] = [target, source];
  }
  if (source.order !== order) order.set(source.order);
  return source.keys;
}

interface Keyed {
  keys: Int32Array;
  order: Int32Array;
}

/** A counting sort, with an entry of `starts` for each value of the digit. */
function sortByDigit({ keys, order }: Keyed, target: Keyed, shift: number, starts: Int32Array): void {
  const { keys: movedKeys, order: movedOrder } = target;
  const mask = starts.length - 1;
  starts.fill(0);
  for (let i = 0; i < keys.length; i++) starts[(keys[i] >>> shift) & mask]++;
  for (let digit = 0, total = 0; digit <= mask; digit++) {
    const count = starts[digit];
    starts[digit] = total;
    total += count;
  }
  for (let i = 0; i < keys.length; i++) {
    const at = starts[(keys[i] >>> shift) & mask]++;
    movedKeys[at] = keys[i];
    movedOrder[at] = order[i];
  }
}

function sortByInsertion(values: Float64Array, order: Int32Array): void {
  for (let i = 1; i < values.length; i++) {
    const value = values[i];
    const index = order[i];
    let at = i;
    for (; at > 0 && values[at - 1] > value; at--) {
      values[at] = values[at - 1];
      order[at] = order[at - 1];
    }
    values[at] = value;
    order[at] = index;
  }
}

/**
 * Moves values, of which none is missing, until each of `places` holds what it would after a sort: Hoare (1961),
 * "Algorithm 65: Find". A part that keeps splitting badly is sorted instead, so no input takes quadratic time.
 */
export function sortPartly(values: Float64Array, places: readonly number[]): void {
  const settle = (low: number, high: number, wanted: readonly number[], splitsLeft: number): void => {
    if (wanted.length === 0) return;
    if (high - low < SHORT_RUN || wanted.length > MANY_PLACES || splitsLeft === 0) {
      values.set(sortedOf(values.subarray(low, high + 1)), low);
      return;
    }
    const split = partition(values, low, high);
    settle(
      low,
      split,
      wanted.filter((place) => place <= split),
      splitsLeft - 1,
    );
    settle(
      split + 1,
      high,
      wanted.filter((place) => place > split),
      splitsLeft - 1,
    );
  };
  settle(0, values.length - 1, places, 2 * (32 - Math.clz32(values.length)));
}

/** Returns a place below `high`, up to which no value is larger than any after it. */
function partition(values: Float64Array, low: number, high: number): number {
  const pivot = values[(low + high) >>> 1];
  let left = low - 1;
  let right = high + 1;
  while (left < right) {
    do left++;
    while (values[left] < pivot);
    do right--;
    while (values[right] > pivot);
    if (left >= right) break;
    const value = values[left];
    values[left] = values[right];
    values[right] = value;
  }
  return right;
}
