// Holm (1979), Hochberg (1988), Benjamini and Hochberg (1995) and Benjamini and Yekutieli (2001), as adjusted p-values
// after Wright (1992), "Adjusted p-values for simultaneous inference".
import {
  EigengeneError,
  is,
  type Numbers,
  option,
  readOptions,
  readVector,
  type Rule,
  type Rules,
  say,
} from "../../core/index.js";

import { orderOf } from "../../describe/index.js";
import { digamma } from "../../distributions/index.js";
import { hommel } from "./hommel.js";

/**
 * How p-values are adjusted. `"bonferroni"`, `"holm"`, `"hochberg"` and `"hommel"` bound the chance of any false
 * positive, with rising power; the last two need tests that are independent or positively related. `"BH"`, or `"fdr"`,
 * bounds the expected share of false ones among the discoveries, and so finds far more among many tests. `"BY"` does
 * that under any dependence, at a cost in power.
 */
export type PAdjustMethod = "holm" | "hochberg" | "hommel" | "bonferroni" | "BH" | "BY" | "fdr" | "none";

export interface PAdjustOptions {
  /** By default `"holm"`, as in R, which suits a few tests. For thousands of genes, `"BH"` is usual. */
  method?: PAdjustMethod;
  /** The number of tests, if more were made than are given. By default those that are not missing. */
  n?: number;
}

export function pAdjustMethodRule(): Rule<PAdjustMethod> {
  return is.oneOf("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none").or("holm");
}

const P_ADJUST_OPTIONS = {
  method: pAdjustMethodRule(),
  n: is.integer({ min: 0 }).optional(),
} satisfies Rules<PAdjustOptions>;

/** From ascending p-values out of `n` to their adjusted values, which may still be above 1. */
type Stepwise = (sorted: Float64Array, n: number) => Float64Array;

const falseDiscoveryRate: Stepwise = (sorted, n) => {
  for (let i = 0; i < sorted.length; i++) sorted[i] *= n / (i + 1);
  return stepUp(sorted);
};

const STEPWISE: Record<Exclude<PAdjustMethod, "bonferroni" | "none">, Stepwise> = {
  holm: (sorted, n) => stepDown(timesRemaining(sorted, n)),
  hochberg: (sorted, n) => stepUp(timesRemaining(sorted, n)),
  hommel: (sorted, n) => hommel(sorted, n - sorted.length),
  BH: falseDiscoveryRate,
  fdr: falseDiscoveryRate,
  BY: (sorted, n) => falseDiscoveryRate(sorted, n * harmonicNumber(n)),
};

/**
 * Adjusts p-values for multiple testing, like R's `p.adjust`, and gives them in their order. A missing one stays
 * missing and is not counted, and one outside 0 to 1 is an error. Every method takes one sort and linear time after it.
 *
 * @example
 * pAdjust([0.01, 0.04, 0.03, NaN], { method: "BH" })
 */
export function pAdjust(p: Numbers, options?: PAdjustOptions): Float64Array {
  const settings = readOptions("pAdjust", options, P_ADJUST_OPTIONS);
  const values = readVector("pAdjust", "p", p);
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < 0 || values[i] > 1) {
      const problem = say`${option("p")}[${{ index: i }}] is ${values[i]}, but a p-value is from 0 to 1.`;
      throw new EigengeneError("invalid-argument", "pAdjust", problem);
    }
    if (!Number.isNaN(values[i])) count++;
  }
  const { method, n = count } = settings;
  if (n < count) {
    const problem = say`${option("n")} is ${{ n }}, but must be at least the ${{ count }} p-values given.`;
    throw new EigengeneError("invalid-option", "pAdjust", problem);
  }
  const adjusted = values.slice();
  if (method === "bonferroni") for (let i = 0; i < values.length; i++) adjusted[i] = Math.min(1, n * values[i]);
  if (method === "bonferroni" || method === "none") return adjusted;

  const { sorted, order } = orderOf(values);
  const ranked = STEPWISE[method](sorted, n);
  for (let i = 0; i < count; i++) adjusted[order[i]] = Math.min(1, ranked[i]);
  return adjusted;
}

/** Multiplies each p-value, in place, by the number of tests that are not before it. */
function timesRemaining(sorted: Float64Array, n: number): Float64Array {
  for (let i = 0; i < sorted.length; i++) sorted[i] *= n - i;
  return sorted;
}

/** Raises each value, in place, to the largest of those before it. */
function stepDown(values: Float64Array): Float64Array {
  for (let i = 1; i < values.length; i++) values[i] = Math.max(values[i - 1], values[i]);
  return values;
}

/** Lowers each value, in place, to the least of those after it. */
function stepUp(values: Float64Array): Float64Array {
  for (let i = values.length - 2; i >= 0; i--) values[i] = Math.min(values[i], values[i + 1]);
  return values;
}

/** 1 + 1/2 + … + 1/n. */
function harmonicNumber(n: number): number {
  return digamma(n + 1) - digamma(1);
}
