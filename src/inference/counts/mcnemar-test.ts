// McNemar (1947), with the correction of Edwards (1948), and Bowker (1948), "A test for symmetry in contingency
// tables", for more than two categories.
import {
  countOf,
  diagnosed,
  EigengeneError,
  is,
  type MatrixLike,
  readOptions,
  type Rules,
  warning,
} from "../../core/index.js";
import { testResult, type TestWith } from "../common/result.js";
import { chiSquared } from "../common/tails.js";
import { readContingency, refuseTwoFactors, wrongShape } from "./tables.js";

export interface McnemarTestOptions {
  /**
   * Whether a 2 × 2 table has the continuity correction. By default true, which gives a larger p-value, nearer to the
   * exact one.
   */
  correct?: boolean;
}

const MCNEMAR_TEST_OPTIONS = { correct: is.boolean().or(true) } satisfies Rules<McnemarTestOptions>;

/**
 * Tests whether a square table of paired outcomes is symmetric, like R's `mcnemar.test`. The rows are the first outcome
 * of each pair and the columns the second. Two categories with no counts either way are left out of `df`, with a
 * warning, and it is an error if no pair disagrees.
 *
 * @example
 * mcnemarTest([[101, 121], [59, 33]]).pValue
 */
export function mcnemarTest(table: MatrixLike, options?: McnemarTestOptions): TestWith<"statistic" | "df"> {
  refuseTwoFactors("mcnemarTest", options);
  const { correct } = readOptions("mcnemarTest", options, MCNEMAR_TEST_OPTIONS);
  const counts = readContingency("mcnemarTest", table);
  const { rows: size, data } = counts;
  if (size < 2 || size !== counts.cols) throw wrongShape("mcnemarTest", counts, "square and at least 2 × 2");
  const isCorrected = correct && size === 2 && data[1] !== data[2];

  let statistic = 0;
  let df = 0;
  for (let i = 1; i < size; i++) {
    for (let j = 0; j < i; j++) {
      const [below, above] = [data[i * size + j], data[j * size + i]];
      if (below + above === 0) continue;
      statistic += (Math.abs(below - above) - Number(isCorrected)) ** 2 / (below + above);
      df++;
    }
  }
  if (df === 0) {
    const message = "every count off the diagonal is 0, and the test needs pairs that disagree.";
    throw new EigengeneError("degenerate-data", "mcnemarTest", message);
  }
  const empty = (size * (size - 1)) / 2 - df;
  return testResult({
    method: `McNemar's Chi-squared test${isCorrected ? " with continuity correction" : ""}`,
    ...chiSquared(statistic, df),
    ...diagnosed(
      empty > 0
        ? [warning("empty-pairs", `df leaves out ${countOf(empty, "pair")} of categories with no counts either way.`)]
        : [],
    ),
    labels: { statistic: "McNemar's chi-squared" },
  });
}
