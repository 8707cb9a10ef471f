// Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), "Rank-normalization, folding, and localization: an improved
// R-hat for assessing convergence of MCMC".
import { meanOf, quantilesOf, ranksOf, varianceOf } from "../../describe/index.js";
import { normalQuantile } from "../../distributions/index.js";

export interface Mixing {
  rHat: number;
  effectiveSize: number;
  tailEffectiveSize: number;
}

/** Chains that still remember after this many lags are thinned, which loses little and keeps the time linear. */
const MOST_LAGS = 500;
const THINNING = 10;

/** The diagnostics of one parameter from its draws, chain after chain. Draws that never change have not mixed at all. */
export function mixingOf(draws: Float64Array, chains: number): Mixing {
  const [least, low, median, high, greatest] = quantilesOf(draws, [0, 0.05, 0.5, 0.95, 1]);
  if (least === greatest) return { rHat: Infinity, effectiveSize: 1, tailEffectiveSize: 1 };
  const bulk = halves(normalScores(draws), chains);
  const folded = halves(normalScores(draws.map((draw) => Math.abs(draw - median))), chains);
  const tails = [low, high].map((limit) =>
    halves(
      draws.map((draw) => Number(draw <= limit)),
      chains,
    ),
  );
  return {
    rHat: Math.max(splitRHat(bulk), splitRHat(folded) || 0),
    effectiveSize: effectiveSize(bulk),
    tailEffectiveSize: Math.min(...tails.map(effectiveSize)),
  };
}

function normalScores(values: Float64Array): Float64Array {
  return ranksOf(values).ranks.map((rank) => normalQuantile((rank - 3 / 8) / (values.length + 1 / 4)));
}

/** Each chain as two, so that one which drifts disagrees with itself. The middle of an odd number is left out. */
function halves(values: Float64Array, chains: number): Float64Array[] {
  const length = values.length / chains;
  const half = Math.floor(length / 2);
  return Array.from({ length: chains }, (_, chain) => values.subarray(chain * length, (chain + 1) * length)).flatMap(
    (chain) => [chain.subarray(0, half), chain.subarray(length - half)],
  );
}

/** The mean variance within chains, and the estimate of the target's variance that adds their disagreement. */
function variances(chains: Float64Array[]): { within: number; total: number } {
  const n = chains[0].length;
  const within = meanOf(Float64Array.from(chains, varianceOf));
  return { within, total: (within * (n - 1)) / n + varianceOf(Float64Array.from(chains, meanOf)) };
}

function splitRHat(chains: Float64Array[]): number {
  const { within, total } = variances(chains);
  return Math.sqrt(total / within);
}

/** Adds autocorrelations in pairs while the pairs stay positive, and lets none rise (Geyer's monotone sequence). */
function effectiveSize(chains: Float64Array[]): number {
  const n = chains[0].length;
  const count = n * chains.length;
  const { within, total } = variances(chains);
  if (total === 0) return 1;
  const deviations = chains.map((chain) => {
    const mean = meanOf(chain);
    return chain.map((value) => value - mean);
  });
  const correlation = (lag: number): number => {
    let sum = 0;
    for (const chain of deviations) {
      for (let i = lag; i < n; i++) sum += chain[i] * chain[i - lag];
    }
    return lag === 0 ? 1 : 1 - (within - sum / count) / total;
  };

  let time = -1;
  for (let lag = 0, previous = Infinity; lag + 1 < n; lag += 2) {
    if (lag >= MOST_LAGS) return effectiveSize(chains.map((chain) => chain.filter((_, i) => i % THINNING === 0)));
    previous = Math.min(previous, correlation(lag) + correlation(lag + 1));
    if (previous <= 0) break;
    time += 2 * previous;
  }
  return count / Math.max(time, 1 / Math.log10(count));
}
