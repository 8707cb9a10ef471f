// The interval is that of Clopper and Pearson (1934), "The use of confidence or fiducial limits illustrated in the
// case of the binomial".
import { is, readArgument, readOptions, type Rules } from "../../core/index.js";
import { betaQuantile, binomialCdf, binomialDensity } from "../../distributions/index.js";
import { type AlternativeOption, alternativeRule, type ConfLevelOption, confLevelRule } from "../common/options.js";
import { testResult, type TestWith } from "../common/result.js";
import { firstWhere } from "../common/search.js";
import { intervalOf, pValueOf, tailArea, type Tails } from "../common/sides.js";
import { TIE_TOLERANCE } from "./tables.js";

export interface BinomTestOptions extends AlternativeOption, ConfLevelOption {
  /** The probability of success under the null hypothesis. By default 0.5. */
  p?: number;
}

const BINOM_TEST_OPTIONS = {
  p: is.number({ min: 0, max: 1 }).or(0.5),
  alternative: alternativeRule(),
  confLevel: confLevelRule(),
} satisfies Rules<BinomTestOptions>;

/** Above this, the sum of two counts is no longer exact. */
const MOST_TRIALS = 1e15;

/**
 * Tests a probability of success exactly, with Clopper and Pearson's interval, like R's `binom.test`. `n` is a whole
 * number of trials from 1, and `successes` one from 0 to `n`.
 *
 * @example
 * binomTest(14, 20, { alternative: "greater" }).pValue
 */
export function binomTest(
  successes: number,
  n: number,
  options?: BinomTestOptions,
): TestWith<"statistic" | "confInt" | "estimate"> {
  readArgument("binomTest", "n", n, is.integer({ min: 1, max: MOST_TRIALS }));
  readArgument("binomTest", "successes", successes, is.integer({ min: 0, max: n }));
  const { p, alternative, confLevel } = readOptions("binomTest", options, BINOM_TEST_OPTIONS);
  const failures = n - successes;
  const area = tailArea(alternative, confLevel);

  return testResult({
    method: "Exact binomial test",
    statistic: successes,
    pValue:
      alternative === "two.sided"
        ? probabilityOfRarerCounts(successes, n, p)
        : pValueOf(binomialTails(successes, successes, n, p), alternative),
    confInt: intervalOf(
      alternative,
      () => (successes === 0 ? 0 : betaQuantile(area, successes, failures + 1)),
      () => (failures === 0 ? 1 : betaQuantile(area, successes + 1, failures, false)),
      [0, 1],
    ),
    confLevel,
    estimate: successes / n,
    nullValue: p,
    alternative,
    labels: { statistic: "successes", parameter: "probability of success", estimate: ["probability of success"] },
  });
}

function binomialTails(atMost: number, atLeast: number, n: number, p: number): Tails {
  return { lower: binomialCdf(atMost, n, p), upper: binomialCdf(atLeast - 1, n, p, false) };
}

/** The observed tail, and as much of the one on the other side of the mean as is no more probable. */
function probabilityOfRarerCounts(successes: number, n: number, p: number): number {
  const mean = n * p;
  if (successes === mean) return 1;
  const threshold = binomialDensity(successes, n, p, true) + TIE_TOLERANCE;
  const isRarer = (count: number): boolean => binomialDensity(count, n, p, true) <= threshold;
  const { lower, upper } =
    successes < mean
      ? binomialTails(successes, firstWhere(Math.ceil(mean), n + 1, isRarer), n, p)
      : binomialTails(firstWhere(0, Math.floor(mean) + 1, (count) => !isRarer(count)) - 1, successes, n, p);
  return Math.min(1, lower + upper);
}
