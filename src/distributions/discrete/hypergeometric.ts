import { EigengeneError, is, option, type Rules, say } from "../../core/index.js";
import { CountSampler } from "../draw-counts.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { hypergeometricCdf, hypergeometricDensity } from "../scalar/hypergeometric.js";
import { onCounts } from "./counts.js";

export interface HypergeometricParameters {
  /** The white balls in the urn. The variable counts those that are drawn. */
  m: number;
  /** The black balls in the urn. */
  n: number;
  /** The balls drawn. */
  k: number;
}

/** A tail is summed term by term, which takes some milliseconds at this limit. */
const BALLS = is.integer({ min: 0, max: 1e12 });

const PARAMETERS = { m: BALLS, n: BALLS, k: BALLS } satisfies Rules<HypergeometricParameters>;

const HYPERGEOMETRIC = family(PARAMETERS, ({ m, n, k }, caller) => {
  if (k > m + n) {
    const problem = say`${option("k")} must be at most ${option("m")} + ${option("n")}, ${{ limit: m + n }}, but is ${k}.`;
    throw new EigengeneError("invalid-option", caller, problem);
  }
  const total = Math.max(m + n, 1);
  const mean = (k * m) / total;
  return onCounts({
    density: (x, log) => hypergeometricDensity(x, m, n, k, log),
    cdf: (x, lowerTail, log) => hypergeometricCdf(x, m, n, k, lowerTail, log),
    range: { min: Math.max(0, k - n), max: Math.min(k, m), mean, sd: Math.sqrt(mean * (n / total) * (1 - k / total)) },
    draw: (rng, values) => new CountSampler().hypergeometric(m, n, k).fill(rng, values),
  });
});

/**
 * The probability of each count under the hypergeometric distribution, like R's `dhyper`.
 *
 * @example
 * dhyper(12, { m: 300, n: 19700, k: 500 })
 */
export function dhyper<X extends Values>(x: X, options: HypergeometricParameters & LogOption): Mapped<X> {
  return HYPERGEOMETRIC.density("dhyper", x, options);
}

/**
 * The distribution function of the hypergeometric distribution, like R's `phyper`.
 *
 * @example
 * phyper(12, { m: 300, n: 19700, k: 500 })
 */
export function phyper<X extends Values>(q: X, options: HypergeometricParameters & TailOptions): Mapped<X> {
  return HYPERGEOMETRIC.cdf("phyper", q, options);
}

/**
 * The quantiles of the hypergeometric distribution, like R's `qhyper`.
 *
 * @example
 * qhyper(0.95, { m: 300, n: 19700, k: 500 })
 */
export function qhyper<X extends Values>(p: X, options: HypergeometricParameters & TailOptions): Mapped<X> {
  return HYPERGEOMETRIC.quantile("qhyper", p, options);
}

/**
 * Random values from the hypergeometric distribution.
 *
 * @example
 * rhyper(5, { m: 300, n: 19700, k: 500, rng: createRng(1) })
 */
export function rhyper(n: number, options: HypergeometricParameters & RandomOptions): Float64Array {
  return HYPERGEOMETRIC.random("rhyper", n, options);
}
