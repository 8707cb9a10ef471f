// A typed array's own sort gives no indices, is slow with a callback, and does more than a median needs.

/** Runs this long are sorted by insertion before they are merged, and parts this short are not partitioned. */
const SHORT_RUN = 12;

/** Values with the places that they came from. */
export interface Ordered {
  sorted: Float64Array;
  order: Int32Array;
}

/** The values that are not missing, from the smallest up, and their indices. Equal values keep their order. */
export function orderOf(values: Float64Array): Ordered {
  const sorted = new Float64Array(values.length);
  const order = new Int32Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    const runStart = count - (count % SHORT_RUN);
    let at = count++;
    for (; at > runStart && sorted[at - 1] > values[i]; at--) {
      sorted[at] = sorted[at - 1];
      order[at] = order[at - 1];
    }
    sorted[at] = values[i];
    order[at] = i;
  }

  let source: Ordered = { sorted: sorted.subarray(0, count), order: order.subarray(0, count) };
  let target: Ordered = { sorted: new Float64Array(count), order: new Int32Array(count) };
  for (let run = SHORT_RUN; run < count; run *= 2) {
    for (let start = 0; start < count; start += 2 * run) {
      merge(source, target, start, Math.min(start + run, count), Math.min(start + 2 * run, count));
    }
    [source, target] = [target, source];
  }
  return source;
}

function merge({ sorted, order }: Ordered, target: Ordered, start: number, middle: number, end: number): void {
  const { sorted: values, order: indices } = target;
  let left = start;
  let right = middle;
  let at = start;
  for (; left < middle && right < end; at++) {
    // Arithmetic in place of a branch that would be guessed wrong half of the time.
    const fromRight = +(sorted[right] < sorted[left]);
    const from = left + ((right - left) & -fromRight);
    values[at] = sorted[from];
    indices[at] = order[from];
    left += 1 - fromRight;
    right += fromRight;
  }
  for (let from = left < middle ? left : right; at < end; at++, from++) {
    values[at] = sorted[from];
    indices[at] = order[from];
  }
}

/**
 * Moves values, of which none is missing, until each of `places` holds what it would after a sort: Hoare (1961),
 * "Algorithm 65: Find". A part that keeps splitting badly is sorted instead, so no input takes quadratic time.
 */
export function sortPartly(values: Float64Array, places: readonly number[]): void {
  const settle = (low: number, high: number, wanted: readonly number[], splitsLeft: number): void => {
    if (wanted.length === 0) return;
    if (high - low < SHORT_RUN * wanted.length || splitsLeft === 0) {
      values.subarray(low, high + 1).sort();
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
