// Friedman (1937), "The use of ranks to avoid the assumption of normality implicit in the analysis of variance".
import { type MatrixLike, readMatrixLike, refuseOptions } from "../../core/index.js";
import { ranksOf, rowsOf } from "../../describe/index.js";
import { testResult, type TestWith } from "../common/result.js";
import { requireCount } from "../common/samples.js";
import { rankRatio, rankSpread } from "./ties.js";

/**
 * Tests by ranks whether treatments (columns) differ within blocks (rows), like R's `friedman.test`. A row with a
 * missing value is left out. It needs two columns and two complete rows.
 *
 * @example
 * friedmanTest([[1.2, 2.5, 3.1], [0.8, 1.9, 2.2], [2.0, 1.7, 3.5], [1.1, 2.8, 2.9]]).pValue
 */
export function friedmanTest(x: MatrixLike, ...extra: []): TestWith<"statistic" | "df"> {
  refuseOptions("friedmanTest", extra);
  const matrix = readMatrixLike("friedmanTest", "x", x);
  const { rows, cols } = matrix;
  requireCount("friedmanTest", "x", cols, 2, "column");
  const excess = new Float64Array(cols);
  let spread = 0;
  let blocks = 0;
  for (const block of rowsOf(matrix)) {
    if (block.includes(NaN)) continue;
    const { ranks } = ranksOf(block);
    for (let col = 0; col < cols; col++) excess[col] += ranks[col] - (cols + 1) / 2;
    spread += rankSpread(ranks);
    blocks++;
  }
  requireCount("friedmanTest", "x", blocks, 2, "complete row");
  const between = excess.reduce((sum, value) => sum + value ** 2, 0);
  return testResult({
    method: "Friedman rank sum test",
    ...rankRatio(between, spread / (cols - 1), cols - 1),
    omitted: rows - blocks,
    labels: { statistic: "Friedman chi-squared" },
  });
}
