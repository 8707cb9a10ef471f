// Shapiro and Wilk (1965), with the approximations of Royston (1992), "Approximating the Shapiro-Wilk W-test for
// non-normality". Every constant here is a fitted coefficient from that paper.
import { countOf, EigengeneError, fact, type Numbers, option, refuseOptions, say } from "../../core/index.js";
import { meanOf, sdOf, sortedOf } from "../../describe/index.js";
import { normalCdf, normalQuantile, polynomial } from "../../distributions/index.js";
import { addMultiple, dot, euclideanLength } from "../../linalg/index.js";
import { testResult, type TestWith } from "../common/result.js";
import { constantData, readTestSample, requireMeasurable } from "../common/samples.js";

/** The approximations were checked up to this size. */
const MOST_VALUES = 5000;

/** What is added to the largest weight and to the next, as polynomials in 1 / √n. */
const END_CORRECTIONS = [
  [-2.706056, 4.434685, -2.07119, -0.147981, 0.221157, 0],
  [-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0],
];

/**
 * Tests whether a sample is normal, like R's `shapiro.test`. It takes 3 to 5,000 values that are not all equal.
 *
 * @example
 * shapiroTest([236, 195, 182, 170, 166, 162, 161, 160, 158, 154, 148]).pValue
 */
export function shapiroTest(x: Numbers, ...extra: []): TestWith<"statistic"> {
  refuseOptions("shapiroTest", extra);
  const { values, omitted } = readTestSample("shapiroTest", "x", x, { atLeast: 3 });
  const n = values.length;
  if (n > MOST_VALUES) {
    const problem = say`${option("x")} has ${countOf(n, "value")}, but the test holds for at most ${fact("limit", MOST_VALUES, countOf(MOST_VALUES, "value"))}.`;
    throw new EigengeneError("limit-exceeded", "shapiroTest", problem, ["test a random sample of them"]);
  }
  const mean = meanOf(values);
  const sd = sdOf(values);
  if (sd === 0) throw constantData("shapiroTest", say`${option("x")} is`);

  // W is the squared correlation of the sorted values with the weights. The residuals give 1 − W with all its digits.
  const weights = weightsFor(n);
  const scores = sortedOf(values);
  for (let i = 0; i < n; i++) scores[i] = (scores[i] - mean) / sd;
  requireMeasurable("shapiroTest", sd, scores[0], scores[n - 1]);
  const slope = dot(scores, weights);
  addMultiple(scores, -slope, weights);
  const misfit = dot(scores, scores) / (n - 1);
  return testResult({
    method: "Shapiro-Wilk normality test",
    statistic: 1 - misfit,
    pValue: misfitPValue(misfit, n),
    omitted,
    labels: { statistic: "W" },
  });
}

/** The weight of each order statistic. Their squares sum to 1. */
function weightsFor(n: number): Float64Array {
  const scores = new Float64Array(n);
  for (let i = 0; 2 * i < n; i++) {
    scores[i] = normalQuantile((i + 5 / 8) / (n + 1 / 4));
    scores[n - 1 - i] = -scores[i];
  }
  const length = euclideanLength(scores);
  const corrected = n === 3 ? [] : END_CORRECTIONS.slice(0, n > 5 ? 2 : 1);
  const ends = corrected.map((terms, i) => scores[n - 1 - i] / length + polynomial(terms, n ** -0.5));

  const scale =
    Math.sqrt(1 - 2 * Math.hypot(...ends) ** 2) / euclideanLength(scores.subarray(ends.length, n - ends.length));
  const weights = new Float64Array(n);
  addMultiple(weights, scale, scores);
  for (const [i, end] of ends.entries()) {
    weights[i] = -end;
    weights[n - 1 - i] = end;
  }
  return weights;
}

/** Exact for three values. For more, a transformation of 1 − W is close to normal. */
function misfitPValue(misfit: number, n: number): number {
  if (n === 3) return Math.max(0, 1 - (6 / Math.PI) * Math.asin(Math.sqrt(misfit)));
  if (n <= 11) {
    const transformed = -Math.log(polynomial([0.459, -2.273], n) - Math.log(misfit));
    const mean = polynomial([-0.0006714, 0.025054, -0.39978, 0.544], n);
    const logSd = polynomial([-0.0020322, 0.062767, -0.77857, 1.3822], n);
    return normalCdf((mean - transformed) / Math.exp(logSd));
  }
  const mean = polynomial([0.0038915, -0.083751, -0.31082, -1.5861], Math.log(n));
  const logSd = polynomial([0.0030302, -0.082676, -0.4803], Math.log(n));
  return normalCdf((mean - Math.log(misfit)) / Math.exp(logSd));
}
