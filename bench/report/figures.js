// How the tables and the chart write their figures.
import { meets } from "../targets.js";

const rounded = (value, digits) => value.toLocaleString("en-US", { maximumSignificantDigits: digits });

/** A ratio to two digits, which is all that repeats agree on. */
export const times = (ratio) => rounded(ratio, 2);

export const figure = (value, unit = "") => `${rounded(value, 3)}${unit}`;

export function duration(seconds) {
  if (seconds < 1e-3) return `${rounded(1e6 * seconds, 2)} µs`;
  if (seconds < 1) return `${rounded(1e3 * seconds, 2)} ms`;
  return `${rounded(seconds, seconds < 100 ? 2 : 3)} s`;
}

/** A miss is marked in words, since a figure may round to its target. */
export function judged(value, target, text = times(value)) {
  return !target || meets(value, target) ? text : `**${text}, a miss**`;
}

/** The fastest peer of a row of `race`, and how many times faster eigengene is: on one thread each, and on all that each can use. */
export function standing({ seconds, onAllThreads, peers }) {
  const [fastest, ...slower] = peers.toSorted((a, b) => a.seconds - b.seconds);
  const bestOnAll = Math.min(...peers.map((peer) => peer.onAllThreads ?? peer.seconds));
  return { fastest, slower, onOne: fastest.seconds / seconds, onAll: bestOnAll / onAllThreads };
}
