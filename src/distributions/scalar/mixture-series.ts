// Poisson mixtures of gamma or beta distributions whose shape rises by 1 from each to the next, summed by recurrence:
// Ding (1992), "Algorithm AS 275: Computing the non-central χ² distribution function". Either tail is a sum of positive
// terms. They are plain numbers, so the result is NaN where those might underflow, and logarithms must take over.
import { MOST_TERMS, NEGLIGIBLE } from "../special/incomplete-beta.js";

/** Past this Poisson mean the series is no quicker than an integral. */
const LARGEST_MEAN = 300;

/** A sum above this has lost nothing to terms that underflowed. */
const SMALLEST_SUM = 1e-200;

export interface Mixture {
  /** The weight of component j is `firstWeight` · meanʲ / ((offset + 1) … (offset + j)). */
  mean: number;
  offset: number;
  firstWeight: number;
  /** The first component's shape, and its kernel: xᵃ e⁻ˣ / Γ(a), or xᵃ (1 − x)ᵇ / B(a, b). */
  shape: number;
  kernel: number;
  /** The kernel of component j + 1 is that of j times (`base` + j · `rise`) / (shape + j). */
  base: number;
  rise: number;
  /** A tail of component j. */
  cdf(j: number, lowerTail: boolean): number;
}

/** The mixture's lower or upper tail, or its kernel. */
export function sumMixture(mixture: Mixture, part: "lower" | "upper" | "kernel"): number {
  const { mean, offset, shape, base, rise } = mixture;
  let { firstWeight: weight, kernel } = mixture;
  if (!(mean <= LARGEST_MEAN && kernel > SMALLEST_SUM)) return NaN;
  let upper = part === "upper" ? mixture.cdf(0, false) : 0;
  let weights = 0;
  let sum = 0;
  for (let j = 0; j < MOST_TERMS; j++) {
    // What the lower tail of this component exceeds that of the next by.
    const drop = kernel / (shape + j);
    weights += weight;
    if (part === "lower") sum += weights * drop;
    else sum += weight * (part === "upper" ? upper : kernel);
    upper += drop;
    kernel *= (base + j * rise) / (shape + j);
    weight *= mean / (offset + j + 1);
    if (j > mean && weight <= NEGLIGIBLE * (part === "lower" ? weights : sum / (shape + j + 1))) {
      // The drops that are left add up to the next component's lower tail, and shrink at least so fast.
      const shrinking = Math.max(rise, (base + (j + 1) * rise) / (shape + j + 2));
      const isSpent = kernel / (shape + j + 1) < NEGLIGIBLE * (1 - shrinking) * sum;
      if (part === "lower" && !isSpent) sum += weights * mixture.cdf(j + 1, true);
      return sum > SMALLEST_SUM ? sum : NaN;
    }
  }
  return NaN;
}
