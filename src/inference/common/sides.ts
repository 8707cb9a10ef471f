// From the two tails of a null distribution to the p-value and the interval of an alternative.
import type { Alternative, Interval } from "./result.js";

/** The chances of a statistic at most, and at least, the one observed. Each is computed directly. */
export interface Tails {
  lower: number;
  upper: number;
}

export function pValueOf({ lower, upper }: Tails, alternative: Alternative): number {
  if (alternative === "two.sided") return Math.min(1, 2 * Math.min(lower, upper));
  return alternative === "less" ? lower : upper;
}

/** The chance that an interval may miss on each side where it has a limit. */
export function tailArea(alternative: Alternative, confLevel: number): number {
  return (1 - confLevel) / (alternative === "two.sided" ? 2 : 1);
}

/** The interval that goes with an alternative. A one-sided one runs to the end of the parameter's `range`. */
export function intervalOf(
  alternative: Alternative,
  lower: () => number,
  upper: () => number,
  range: Interval = [-Infinity, Infinity],
): Interval {
  return [alternative === "less" ? range[0] : lower(), alternative === "greater" ? range[1] : upper()];
}

/** The interval that reaches `margin` from `center`, on each side where it has a limit. */
export function intervalAround(center: number, margin: number, alternative: Alternative): Interval {
  return [alternative === "less" ? -Infinity : center - margin, alternative === "greater" ? Infinity : center + margin];
}
