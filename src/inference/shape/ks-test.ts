// Kolmogorov (1933) and Smirnov (1939). With ties, two samples are compared only where a run of equal values ends:
// Schröer and Trenkler (1995), "Exact and randomization distributions of Kolmogorov-Smirnov tests".
import {
  diagnosed,
  type Diagnostic,
  EigengeneError,
  inCode,
  is,
  type Numbers,
  option,
  readOptions,
  type Rules,
  say,
  set,
  type Settings,
  show,
  warning,
} from "../../core/index.js";
import { sortedOf } from "../../describe/index.js";
import { type AlternativeOption, alternativeRule } from "../common/options.js";
import { type Alternative, testResult, type TestWith } from "../common/result.js";
import { readTestSample } from "../common/samples.js";
import { requireExactWithin } from "../exact/limit.js";
import { kolmogorovLimit, oneSidedExact, shareOfExtremePaths, twoSidedExact } from "../exact/smirnov.js";

/** `"greater"` means that the distribution function of `x` lies above the other, so that its values are smaller. */
export interface KsTestOptions extends AlternativeOption {
  /**
   * Whether the p-value is exact, which takes longer. By default it is for one sample under 100 without ties, and for
   * two whose sizes multiply to under 10,000 or that have at most 20 different values, as scores do. With ties the
   * asymptotic p-value is too large, and has a warning.
   */
  exact?: boolean;
}

/** The probability of a value at most `q`. */
export type DistributionFunction = (q: number) => number;

const KS_TEST_OPTIONS = {
  alternative: alternativeRule(),
  exact: is.boolean().optional(),
} satisfies Rules<KsTestOptions>;

type KsSettings = Settings<typeof KS_TEST_OPTIONS>;

// The sizes at which R changes its method.
const EXACT_BELOW_PAIRS = 10_000;
const EXACT_BELOW_VALUES = 100;

/** With no more distinct values than this, as scores have, the asymptotic p-value is about twice too large or worse. */
const FEW_DISTINCT = 20;

const MOST_EXACT_PAIRS = 1e8;
const MOST_EXACT_VALUES = 2000;

/** A distribution function may fall by this much between close values, through its own error. */
const ROUNDING = 1e-6;

const PROBABILITY = is.number({ min: 0, max: 1 });

const PASS_A_FUNCTION = "pass one such as (q) => pnorm(q, { mean, sd })";

interface Comparison {
  samples: "one-sample" | "two-sample";
  statistic: number;
  /** The size that scales the statistic in its limiting distribution. */
  size: number;
  exactPValue?: number;
  omitted: number;
  warnings: Diagnostic[];
}

/**
 * The Kolmogorov-Smirnov test of whether `x` comes from the same distribution as the sample `y`, or from the continuous
 * distribution whose distribution function is `y`, like R's `ks.test`. That function's parameters must not be estimated
 * from `x`: for a normal of unknown mean, use `shapiroTest`.
 *
 * @example
 * ksTest([0.61, 0.29, 0.06, 0.59, -1.73, -0.74], (q) => pnorm(q)).pValue
 */
export function ksTest(x: Numbers, y: Numbers | DistributionFunction, options?: KsTestOptions): TestWith<"statistic"> {
  const settings = readOptions("ksTest", options, KS_TEST_OPTIONS);
  const { alternative } = settings;
  if (typeof y === "string") {
    const problem = say`${option("y")} must be a sample or a function, not the name ${show(y)}.`;
    throw new EigengeneError("invalid-argument", "ksTest", problem, [inCode(PASS_A_FUNCTION)]);
  }
  const first = readTestSample("ksTest", "x", x, { atLeast: 1, infinite: true });
  const sorted = sortedOf(first.values);
  const { samples, statistic, size, exactPValue, omitted, warnings } =
    typeof y === "function" ? withFunction(sorted, y, settings) : withSample(sorted, y, settings);

  const scaled = Math.sqrt(size) * statistic;
  return testResult({
    method: `${exactPValue === undefined ? "Asymptotic" : "Exact"} ${samples} Kolmogorov-Smirnov test`,
    statistic,
    pValue: exactPValue ?? (alternative === "two.sided" ? kolmogorovLimit(scaled) : Math.exp(-2 * scaled ** 2)),
    nullValue: 0,
    alternative,
    omitted: first.omitted + omitted,
    ...diagnosed(warnings),
    labels: {
      statistic: { "two.sided": "D", less: "D^-", greater: "D^+" }[alternative],
      parameter: "difference in distribution functions",
    },
  });
}

/** How far a gap between the two distribution functions counts towards the alternative. */
function directed(gap: number, alternative: Alternative): number {
  if (alternative === "two.sided") return Math.abs(gap);
  return alternative === "greater" ? gap : -gap;
}

function withFunction(x: Float64Array, cdf: DistributionFunction, { alternative, exact }: KsSettings): Comparison {
  const n = x.length;
  const statistic = largestGap(x, cdf, alternative);
  let hasTies = false;
  for (let i = 1; i < n; i++) hasTies ||= x[i] === x[i - 1];

  const warnings = hasTies
    ? [
        warning(
          "ties",
          say`${option("x")} has ties, which a continuous distribution does not give. The p-value is rough.`,
        ),
      ]
    : [];
  const comparison: Comparison = { samples: "one-sample", statistic, size: n, omitted: 0, warnings };
  if (!(exact ?? (n < EXACT_BELOW_VALUES && !hasTies))) return comparison;
  requireExactWithin("ksTest", n, MOST_EXACT_VALUES, "values");
  return { ...comparison, exactPValue: (alternative === "two.sided" ? twoSidedExact : oneSidedExact)(statistic, n) };
}

/**
 * A distribution function rises, so its values at the ends of a stretch of `x` bound the gaps within. A stretch is halved
 * only while it may hold the largest gap, which spares most calls of `cdf`.
 */
function largestGap(x: Float64Array, cdf: DistributionFunction, alternative: Alternative): number {
  const n = x.length;
  let largest = 0;
  const gap = (least: number, most: number): number =>
    Math.max(directed(least, alternative), directed(most, alternative));
  const visit = (i: number, atLeast: number, atMost: number): number => {
    const p = cdf(x[i]);
    if (!PROBABILITY.accept(p) || p < atLeast - ROUNDING || p > atMost + ROUNDING) throw notDistribution(x[i], p);
    largest = Math.max(largest, gap(i / n - p, (i + 1) / n - p));
    return p;
  };
  const search = (first: number, last: number, low: number, high: number): void => {
    if (last - first < 2 || gap((first + 1) / n - high, last / n - low) < largest - ROUNDING) return;
    const middle = (first + last) >>> 1;
    const p = visit(middle, low, high);
    search(first, middle, low, p);
    search(middle, last, p, high);
  };
  const lowest = visit(0, 0, 1);
  search(0, n - 1, lowest, visit(n - 1, lowest, 1));
  return largest;
}

function notDistribution(value: number, p: unknown): EigengeneError {
  const problem = say`${option("y")}(${value}) is ${show(p)}, but a distribution function rises from 0 to 1.`;
  return new EigengeneError("invalid-argument", "ksTest", problem, [inCode(PASS_A_FUNCTION)]);
}

function withSample(x: Float64Array, other: unknown, { alternative, exact }: KsSettings): Comparison {
  const { values, omitted } = readTestSample("ksTest", "y", other, { atLeast: 1, infinite: true });
  const y = sortedOf(values);
  const [m, n] = [x.length, y.length];
  // Counted in steps of 1 / (m n), every gap is a whole number, and equal gaps compare as equal.
  const gapAt = (i: number, j: number): number => directed(i * n - j * m, alternative);
  const endsRun = new Uint8Array(m + n + 1);
  let largest = 0;
  let runs = 0;
  for (let i = 0, j = 0; i + j < m + n; runs++) {
    const value = Math.min(i < m ? x[i] : Infinity, j < n ? y[j] : Infinity);
    while (i < m && x[i] === value) i++;
    while (j < n && y[j] === value) j++;
    endsRun[i + j] = 1;
    largest = Math.max(largest, gapAt(i, j));
  }

  const statistic = largest / (m * n);
  const comparison: Comparison = { samples: "two-sample", statistic, size: (m * n) / (m + n), omitted, warnings: [] };
  if (!(exact ?? (m * n < EXACT_BELOW_PAIRS || (runs <= FEW_DISTINCT && m * n <= MOST_EXACT_PAIRS)))) {
    if (runs < m + n) {
      const remedies = m * n <= MOST_EXACT_PAIRS ? [set("exact", true)] : [];
      comparison.warnings.push(warning("ties", "There are ties, so the asymptotic p-value is too large.", ...remedies));
    }
    return comparison;
  }
  requireExactWithin("ksTest", m * n, MOST_EXACT_PAIRS, "pairs of a value from each sample");
  return {
    ...comparison,
    exactPValue: shareOfExtremePaths(m, n, (i, j) => endsRun[i + j] === 1 && gapAt(i, j) >= largest),
  };
}
