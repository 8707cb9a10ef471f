// Hypergeometric counts whose parameters change with every draw, as those of a random table's cells do. The masses are
// subtracted from a uniform value, from the mode outwards: Kemp (1986), "A modal method for generating binomial variables".
import type { Rng } from "../core/index.js";
import { quickExp } from "./special/exp.js";
import { logFactorial } from "./special/log-gamma.js";

/** Draws the white balls among k from m white and n black ones, where m + n is at most `mostBalls`. */
export function smallUrns(mostBalls: number): (rng: Rng, m: number, n: number, k: number) => number {
  const logs = new Float64Array(mostBalls + 1).map((_, count) => logFactorial(count));
  return (rng, m, n, k) => searchFromMode(logs, rng.uniform(), m | 0, n | 0, k | 0);
}

function searchFromMode(logs: Float64Array, chance: number, m: number, n: number, k: number): number {
  const mode = (((k + 1) * (m + 1)) / (m + n + 2)) | 0;
  const blackLeft = n - k;
  const logMargins = logs[m] + logs[n] + logs[k] + logs[m + blackLeft] - logs[m + n];
  let above = quickExp(logMargins - (logs[mode] + logs[m - mode] + logs[k - mode] + logs[blackLeft + mode]));
  let below = above;
  let rest = chance - above;
  // Past either end of the range, a factor of 0 has made the masses 0.
  for (let up = mode, down = mode; rest > 0 && above + below > 0; up++, down--) {
    above *= ((m - up) * (k - up)) / ((up + 1) * (blackLeft + up + 1));
    below *= (down * (blackLeft + down)) / ((m - down + 1) * (k - down + 1));
    rest -= above + below;
    if (rest <= 0) return rest + below <= 0 ? up + 1 : down - 1;
  }
  return mode;
}
