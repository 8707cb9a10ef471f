// A target is `{ atLeast }` or `{ atMost }`.

/** Times faster than the fastest JavaScript or WebAssembly library, on one thread each. */
export const OVER_PEERS = { atLeast: 2 };

/** Times faster than the same algorithm in tuned JavaScript, on one thread each. */
export const OVER_PLAIN = { atLeast: 3 };

/** Times faster than R, on one thread each: in every call, and in the median of them all. */
export const OVER_R = { atLeast: 1 };
export const OVER_R_IN_MEDIAN = { atLeast: 3 };

export const meets = (value, { atLeast = -Infinity, atMost = Infinity }) => value >= atLeast && value <= atMost;

export function describeTarget({ atLeast, atMost }, unit = "") {
  return atMost === undefined ? `at least ${atLeast}${unit}` : `at most ${atMost}${unit}`;
}
