import { createRng, type Matrix, type Progress, type Rng, type Steps, zeros } from "../../core/index.js";
import { Chain, type Target } from "./chain.js";

interface Schedule {
  draws: number;
  warmup: number;
  seed: number;
}

/** Short windows of the warm-up find the scales quickly, and the long last ones measure the correlations. */
const FIRST_WINDOW = 20;
const WINDOW_GROWTH = 1.3;

/** The share of the warm-up that comes after the last turn of the axes, and tunes only the widths. */
const SETTLING_SHARE = 0.1;

/** How far the log density may fall, for each parameter, when a chain's start is moved away from the others'. */
const SCATTER_DROP = 10;
const MOST_SCATTER_ATTEMPTS = 60;

/** Fills `kept` with the draws of one chain after another. A chain without a start of its own sets out near the first. */
export function* runChains(
  target: Target,
  starts: Float64Array[],
  kept: Matrix,
  { draws, warmup, seed }: Schedule,
): Steps<void> {
  const rng = createRng(seed);
  const chains = kept.rows / draws;
  let done = 0;
  const advance = (): Progress => ({ step: "mcmc", done: ++done, total: chains * (warmup + draws) });
  for (let index = 0; index < chains; index++) {
    const chain = new Chain(target, starts[index] ?? scatter(target, starts[0], rng), rng);
    const windows = warmupWindows(warmup);
    for (const [window, length] of windows.entries()) {
      const visited = zeros("mcmc", length, kept.cols);
      for (let sweep = 0; sweep < length; sweep++) {
        chain.sweep(1 / Math.sqrt(1 + sweep));
        visited.data.set(chain.coordinates, sweep * kept.cols);
        yield advance();
      }
      if (window < windows.length - 1) chain.turnAxes(visited);
    }
    for (let draw = 0; draw < draws; draw++) {
      chain.sweep(0);
      kept.data.set(chain.position, (index * draws + draw) * kept.cols);
      yield advance();
    }
  }
}

/** Lengths that add up to `warmup`. The axes are turned between one window and the next. */
function warmupWindows(warmup: number): number[] {
  const windows: number[] = [];
  let left = Math.floor(warmup * (1 - SETTLING_SHARE));
  for (let length = FIRST_WINDOW; left >= length; length = Math.round(length * WINDOW_GROWTH)) {
    const window = left < length * (1 + WINDOW_GROWTH) ? left : length;
    windows.push(window);
    left -= window;
  }
  return [...windows, windows.reduce((rest, length) => rest - length, warmup)];
}

/** A point near the start and not much less likely. Chains that set out apart can show that they do not meet. */
function scatter(target: Target, start: Float64Array, rng: Rng): Float64Array {
  const lowest = target(start) - SCATTER_DROP * start.length;
  for (let attempt = 0; attempt < MOST_SCATTER_ATTEMPTS; attempt++) {
    const point = start.map((value) => value + (4 * rng.uniform() - 2) / 2 ** attempt);
    if (target(point) >= lowest) return point;
  }
  return start;
}
