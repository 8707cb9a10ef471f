// A first guess at a logistic curve. Given its middle and its slope the plateaus are a linear regression, so a coarse
// grid of those two is searched.
import { orderOf } from "../../describe/index.js";

/** The curve is `bottom + (top - bottom) / (1 + exp(hill * (logEc50 - log(dose))))`, with the bottom below the top. */
export interface Logistic {
  bottom: number;
  top: number;
  logEc50: number;
  hill: number;
}

/** The distinct doses in rising order, with the total weight and the mean response of each. */
export interface DoseMeans {
  doses: number[];
  weights: number[];
  means: number[];
}

/** Slopes, as the logits that the curve climbs over the range of the doses. */
const CLIMBS = [2, 4, 8, 16, 32];

/** The middles that are tried, from the least dose above 0 to the largest. */
const MIDDLES = 25;

export function meansByDose(dose: Float64Array, response: Float64Array, weights?: Float64Array): DoseMeans {
  const found: DoseMeans = { doses: [], weights: [], means: [] };
  for (const row of orderOf(dose).order) {
    const weight = weights?.[row] ?? 1;
    if (weight === 0) continue;
    if (dose[row] !== found.doses.at(-1)) {
      found.doses.push(dose[row]);
      found.weights.push(0);
      found.means.push(0);
    }
    const last = found.doses.length - 1;
    found.weights[last] += weight;
    found.means[last] += (weight / found.weights[last]) * (response[row] - found.means[last]);
  }
  return found;
}

/** How far the curve is from its bottom towards its top. */
export function shareAt({ logEc50, hill }: Pick<Logistic, "logEc50" | "hill">, dose: number): number {
  return 1 / (1 + Math.exp(hill * (logEc50 - Math.log(dose))));
}

/** The plateaus that fit best, but for any that is held, and the sum of squares that they leave. */
function fitPlateaus(
  { weights, means }: DoseMeans,
  shares: number[],
  held: Partial<Logistic>,
): Pick<Logistic, "bottom" | "top"> & { squares: number } {
  const sum = (term: (share: number, mean: number) => number): number =>
    shares.reduce((total, share, at) => total + weights[at] * term(share, means[at]), 0);
  // The line goes through a plateau that is held, or else through the centre.
  const total = sum(() => 1);
  const centre = [sum((share) => share) / total, sum((_, mean) => mean) / total];
  const [x, y] = held.bottom !== undefined ? [0, held.bottom] : held.top !== undefined ? [1, held.top] : centre;
  const best = sum((share, mean) => (share - x) * (mean - y)) / sum((share) => (share - x) ** 2);
  const span = held.bottom !== undefined && held.top !== undefined ? held.top - held.bottom : best;
  const bottom = y - x * span;
  return { bottom, top: bottom + span, squares: sum((share, mean) => (mean - bottom - span * share) ** 2) };
}

/** There are at least two doses above 0. It gives nothing where no curve has its top above its bottom. */
export function guessLogistic(data: DoseMeans, held: Partial<Logistic>): Logistic | undefined {
  const [low, high] = [Math.log(data.doses[0] || data.doses[1]), Math.log(data.doses[data.doses.length - 1])];
  const hills =
    held.hill === undefined ? CLIMBS.flatMap((climb) => [climb, -climb].map((own) => own / (high - low))) : [held.hill];
  let best: (Logistic & { squares: number }) | undefined;
  for (const hill of hills) {
    for (let step = 0; step < MIDDLES; step++) {
      const shape = { hill, logEc50: low + ((high - low) * step) / (MIDDLES - 1) };
      const shares = data.doses.map((dose) => shareAt(shape, dose));
      const own = fitPlateaus(data, shares, held);
      if (own.top > own.bottom && own.squares < (best?.squares ?? Infinity)) best = { ...shape, ...own };
    }
  }
  return best;
}
