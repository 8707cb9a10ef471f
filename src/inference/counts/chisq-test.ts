// Pearson (1900), with the correction of Yates (1934) and the standardised residuals of Haberman (1973).
import {
  diagnosed,
  EigengeneError,
  is,
  leaveOut,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readOptions,
  requireSameLength,
  type Rules,
  say,
  set,
  withNames,
} from "../../core/index.js";
import { multinomialSampler } from "../../distributions/index.js";
import { unitOf } from "../../linalg/index.js";
import { testResult, type TestWith } from "../common/result.js";
import { requireCount } from "../common/samples.js";
import { chiSquared } from "../common/tails.js";
import { pearsonStatistic, smallCountWarnings } from "./pearson.js";
import {
  type Sampler,
  simulatedPValue,
  simulationNote,
  type SimulationOptions,
  simulationRules,
  tablesWithMargins,
} from "./simulate.js";
import { marginsOf, readContingency, refuseTwoFactors, requireNoneEmpty } from "./tables.js";

export interface ChisqTestOptions extends SimulationOptions {
  /** For a vector of counts only: the share of each under the null hypothesis, above 0. By default they are equal. */
  p?: Numbers;
  /**
   * Whether to scale `p` to a sum of 1, so that it can be a ratio such as 9:3:3:1. By default false, and another sum is
   * an error.
   */
  rescaleP?: boolean;
  /**
   * Whether a 2 × 2 table has Yates's correction. By default true, which gives a larger p-value, nearer to Fisher's.
   */
  correct?: boolean;
}

/** `Cells` is a `Matrix` for a table, and a vector for a single row or column of counts. */
export interface ChisqTestResult<Cells = Matrix | Float64Array> extends TestWith<"statistic"> {
  /** The counts that the null hypothesis expects. */
  expected: Cells;
  /** (observed − expected) / √expected. */
  residuals: Cells;
  /** The residuals scaled to unit variance. Those beyond about ±2 show which cells depart. */
  stdres: Cells;
}

const CHISQ_TEST_OPTIONS = {
  p: is.arrayOf(is.number({ above: 0 })).optional(),
  rescaleP: is.boolean().or(false),
  correct: is.boolean().or(true),
  ...simulationRules(),
} satisfies Rules<ChisqTestOptions>;

/** How far from 1 the shares may sum: the square root of the precision, as in R. */
const SUM_TOLERANCE = 2 ** -26;

interface NullModel {
  method: string;
  expected: Float64Array;
  /** Each count's variance as a share of its expected value. */
  dispersion: Float64Array;
  df: number;
  draw: Sampler;
}

/**
 * Tests a vector of counts against given shares, or a table's rows and columns for independence, like R's `chisq.test`.
 * It warns if an expected count is below 5: use `fisherTest` or `simulatePValue` then. A missing or negative count, or
 * an empty row or column, is an error.
 *
 * @example
 * chisqTest([315, 108, 101, 32], { p: [9, 3, 3, 1], rescaleP: true }).pValue
 */
export function chisqTest(counts: Numbers, options?: ChisqTestOptions): ChisqTestResult<Float64Array>;
export function chisqTest(table: Numbers | MatrixLike, options?: ChisqTestOptions): ChisqTestResult;
export function chisqTest(table: Numbers | MatrixLike, options?: ChisqTestOptions): ChisqTestResult {
  refuseTwoFactors("chisqTest", options);
  const { p, rescaleP, correct, simulatePValue, ...simulation } = readOptions("chisqTest", options, CHISQ_TEST_OPTIONS);
  const counts = readContingency("chisqTest", table);
  const { rows, cols, data: observed } = counts;
  const isOneWay = rows === 1 || cols === 1;
  if (p && !isOneWay) {
    const problem = say`${option("p")} is for a vector of counts, but ${option("table")} is ${{ rows }} × ${{ cols }}.`;
    throw new EigengeneError("invalid-option", "chisqTest", problem, [leaveOut("p")]);
  }
  const { method, expected, dispersion, df, draw } = isOneWay
    ? givenShares(observed, p, rescaleP)
    : independence(counts);

  const residuals = new Float64Array(observed.length);
  const stdres = new Float64Array(observed.length);
  for (let i = 0; i < observed.length; i++) {
    residuals[i] = (observed[i] - expected[i]) / Math.sqrt(expected[i]);
    stdres[i] = residuals[i] / Math.sqrt(dispersion[i]);
  }
  const shaped = (data: Float64Array): Matrix | Float64Array =>
    isOneWay ? data : withNames({ rows, cols, data }, counts);
  const details = {
    expected: shaped(expected),
    residuals: shaped(residuals),
    stdres: shaped(stdres),
    labels: { statistic: "X-squared" },
  };

  if (simulatePValue) {
    const statisticOf = (cells: Float64Array): number => pearsonStatistic(cells, expected);
    const pValue = simulatedPValue("chisqTest", observed, statisticOf, draw, simulation);
    const statistic = statisticOf(observed);
    return testResult({ method: `${method} ${simulationNote(simulation.B)}`, statistic, pValue, ...details });
  }
  // Every cell of a 2 × 2 table is equally far from its expected value, and the correction stops there.
  const correction = correct && rows === 2 && cols === 2 ? Math.min(0.5, Math.abs(observed[0] - expected[0])) : 0;
  return testResult({
    method: correction > 0 ? `${method} with Yates' continuity correction` : method,
    ...chiSquared(pearsonStatistic(observed, expected, correction), df),
    ...diagnosed(smallCountWarnings(expected)),
    ...details,
  });
}

function givenShares(counts: Float64Array, p: number[] | undefined, rescale: boolean): NullModel {
  requireCount("chisqTest", "table", counts.length, 2, "count");
  const total = counts.reduce((a, b) => a + b);
  if (total === 0) {
    throw new EigengeneError("degenerate-data", "chisqTest", "every count is 0. At least one must be positive.");
  }

  const weights = p ? Float64Array.from(p) : counts.map(() => 1);
  requireSameLength("chisqTest", { table: counts, p: weights });
  const sum = weights.reduce((a, b) => a + b);
  if (p && !rescale && Math.abs(sum - 1) > SUM_TOLERANCE) {
    const problem = say`${option("p")} must sum to 1, but sums to ${{ sum }}.`;
    throw new EigengeneError("invalid-option", "chisqTest", problem, ["correct it", set("rescaleP", true)]);
  }
  const shares = weights.map((weight) => weight / sum);
  return {
    method: "Chi-squared test for given probabilities",
    expected: weights.map((weight) => (total * weight) / sum),
    dispersion: shares.map((share) => 1 - share),
    df: counts.length - 1,
    draw: multinomialSampler(total, shares),
  };
}

function independence(counts: Matrix): NullModel {
  const margins = marginsOf(counts);
  const { rowSums, colSums, total } = margins;
  requireNoneEmpty("chisqTest", counts, margins, "so none are expected in it. Remove it.");
  // A power of two changes no digit, and keeps the product of two tiny sums from vanishing.
  const unit = unitOf(rowSums);
  const expected = new Float64Array(counts.data.length);
  const dispersion = new Float64Array(counts.data.length);
  for (let row = 0, at = 0; row < counts.rows; row++) {
    for (let col = 0; col < counts.cols; col++, at++) {
      expected[at] = ((rowSums[row] / unit) * colSums[col]) / (total / unit);
      dispersion[at] = (1 - rowSums[row] / total) * (1 - colSums[col] / total);
    }
  }
  if (expected.includes(0) || dispersion.includes(0)) {
    const message = "a row or column is so small beside the others that it is lost in rounding. Remove it.";
    throw new EigengeneError("degenerate-data", "chisqTest", message);
  }
  return {
    method: "Pearson's Chi-squared test",
    expected,
    dispersion,
    df: (counts.rows - 1) * (counts.cols - 1),
    draw: tablesWithMargins(margins),
  };
}
