// A radix sort of indices, least significant digit first. Numbers that are not negative are in the order of their bits.

/** Three digits cover a word of 32 bits, and their counters stay in the fastest cache. */
const DIGIT_BITS = 11;
const DIGIT_MASK = 2 ** DIGIT_BITS - 1;

/** Below this many values, clearing the counters takes longer than sorting by comparison. */
const RADIX_FROM = 256;

/** The indices of probabilities from the smallest up, with the missing ones last. */
export function ascendingOrder(probabilities: Float64Array): Uint32Array {
  const n = probabilities.length;
  let order = new Uint32Array(n);
  const keys = new Float64Array(n);
  for (let i = 0; i < n; i++) {
    order[i] = i;
    keys[i] = Number.isNaN(probabilities[i]) ? 2 : Math.abs(probabilities[i]);
  }
  if (n < RADIX_FROM) return order.sort((a, b) => keys[a] - keys[b]);

  // The high words hold the exponent and six decimal digits, which settle nearly every comparison.
  const halves = new Uint32Array(keys.buffer);
  let [words, spareWords, spareOrder] = [new Uint32Array(n), new Uint32Array(n), new Uint32Array(n)];
  for (let i = 0; i < n; i++) words[i] = halves[2 * i + 1];
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    distribute(words, order, shift, spareWords, spareOrder);
    [words, spareWords, order, spareOrder] = [spareWords, words, spareOrder, order];
  }
  sortRuns(words, order, keys);
  return order;
}

/** Sorts by their keys the indices in each run of equal words, unless they are in order already. */
function sortRuns(words: Uint32Array, order: Uint32Array, keys: Float64Array): void {
  const byKey = (a: number, b: number): number => keys[a] - keys[b];
  for (let start = 0, end = 1; start < words.length; start = end++) {
    let isSorted = true;
    for (; end < words.length && words[end] === words[start]; end++)
      isSorted &&= byKey(order[end - 1], order[end]) <= 0;
    if (!isSorted) order.subarray(start, end).sort(byKey);
  }
}

/** Copies the words and their indices into the order of one digit, keeping the order of those where it is equal. */
function distribute(
  words: Uint32Array,
  order: Uint32Array,
  shift: number,
  toWords: Uint32Array,
  toOrder: Uint32Array,
): void {
  const starts = new Uint32Array(DIGIT_MASK + 2);
  for (let i = 0; i < words.length; i++) starts[((words[i] >>> shift) & DIGIT_MASK) + 1]++;
  for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
  for (let i = 0; i < words.length; i++) {
    const to = starts[(words[i] >>> shift) & DIGIT_MASK]++;
    toWords[to] = words[i];
    toOrder[to] = order[i];
  }
}
