import {
  EigengeneError,
  inCode,
  isFactor,
  isSequence,
  type Matrix,
  option,
  readFiniteMatrix,
  say,
  showCell,
  showPosition,
  type Words,
} from "../../core/index.js";
import { logFactorial } from "../../distributions/index.js";

/** Outcomes whose probabilities differ by less than this share count as equally probable, as in R. */
export const TIE_TOLERANCE = 1e-7;

export interface Margins {
  rowSums: Float64Array;
  colSums: Float64Array;
  total: number;
}

/** A table of counts, none of them missing or negative. A vector becomes one column. Do not write to it. */
export function readContingency(caller: string, table: unknown): Matrix {
  const counts = readFiniteMatrix(caller, "table", table);
  const { data } = counts;
  let at = 0;
  while (at < data.length && data[at] >= 0 && data[at] <= Number.MAX_SAFE_INTEGER) at++;
  if (at === data.length) return counts;
  const place = showCell(counts, Math.floor(at / counts.cols), at % counts.cols);
  const message = say`${option("table")} has ${data[at]} at ${place}, but a count cannot be negative or above 2⁵³.`;
  throw new EigengeneError("invalid-argument", caller, message);
}

/** R's tests also take two factors, of which the second arrives here in the place of the options. */
export function refuseTwoFactors(caller: string, options: unknown): void {
  if (!isSequence(options) && !isFactor(options)) return;
  const message = "the second argument is the options, not more data.";
  throw new EigengeneError("invalid-argument", caller, message, waysToATable());
}

/** The error for a table of the wrong shape. `wanted` completes "table must be". */
export function wrongShape(caller: string, { rows, cols }: Matrix, wanted: string): EigengeneError {
  const problem = say`${option("table")} must be ${wanted}, but it is ${{ rows }} × ${{ cols }}.`;
  return new EigengeneError("shape-mismatch", caller, problem, waysToATable());
}

function waysToATable(): Words[] {
  return ["give rows of counts", inCode("cross two factors with table(a, b)")];
}

export function marginsOf({ rows, cols, data }: Matrix): Margins {
  const rowSums = new Float64Array(rows);
  const colSums = new Float64Array(cols);
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) {
      rowSums[row] += data[row * cols + col];
      colSums[col] += data[row * cols + col];
    }
  }
  return { rowSums, colSums, total: rowSums.reduce((a, b) => a + b) };
}

/** Refuses a table with a row or column of zeros. `consequence` completes "row 1 has no counts,". */
export function requireNoneEmpty(
  caller: string,
  counts: Matrix,
  { rowSums, colSums }: Margins,
  consequence: string,
): void {
  const [row, col] = [rowSums.indexOf(0), colSums.indexOf(0)];
  if (row < 0 && col < 0) return;
  const place = row >= 0 ? showPosition("row", row, counts.rowNames) : showPosition("column", col, counts.colNames);
  throw new EigengeneError("degenerate-data", caller, `${place} has no counts, ${consequence}`);
}

/** The sum of log k! over the counts. With the margins fixed, the larger it is the less probable the table. */
export function sumOfLogFactorials(counts: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < counts.length; i++) sum += logFactorial(counts[i]);
  return sum;
}
