// Totals of the rows and the columns of a table, by which the host tells measurements from their sums and the like.
import { sumLanesF64 } from "../support/lanes";
import { Pointer } from "../support/pointer";

/** Each has an entry for every row, or for every column. What is not finite counts only as missing. */
@unmanaged
class Totals {
  sums: Pointer<f64>;
  squares: Pointer<f64>;
  /** How many values are not zero. */
  detected: Pointer<f64>;
  /** How many are negative or not whole. */
  nonCounts: Pointer<f64>;
  missing: Pointer<f64>;
}


@unmanaged
class TotalsJob {
  /** Some rows, filled out with zeros to an even number of columns. */
  values: Pointer<f64>;
  rows: i32;
  cols: i32;
  ofRows: Totals;
  /** These are added to. */
  ofColumns: Totals;
}

export function addToTotals(job: TotalsJob): void {
  for (let row = 0; row < job.rows; row++) {
    const values = job.values.from(row * job.cols);
    job.ofRows.missing[row] = clearMissing(values, job.cols, job.ofColumns.missing);
    addRow(values, job.cols, job.ofColumns, job.ofRows, row);
  }
}

/** Replaces what is not finite by zero, and counts it. */
function clearMissing(values: Pointer<f64>, cols: i32, missing: Pointer<f64>): f64 {
  const ones = f64x2.splat(1.0);
  const infinities = f64x2.splat(Infinity);
  let count = f64x2.splat(0.0);
  for (let col = 0; col < cols; col += 2) {
    const pair = values.vector(col);
    const areFinite = f64x2.lt(f64x2.abs(pair), infinities);
    values.setVector(col, v128.and(pair, areFinite));
    count = addToBoth(count, missing, col, v128.andnot(ones, areFinite));
  }
  return sumLanesF64(count);
}

function addRow(values: Pointer<f64>, cols: i32, ofColumns: Totals, ofRows: Totals, row: i32): void {
  const columnSums = ofColumns.sums;
  const columnSquares = ofColumns.squares;
  const columnsDetected = ofColumns.detected;
  const columnNonCounts = ofColumns.nonCounts;
  const zeros = f64x2.splat(0.0);
  const ones = f64x2.splat(1.0);
  let sum = zeros;
  let squares = zeros;
  let detected = zeros;
  let nonCounts = zeros;
  for (let col = 0; col < cols; col += 2) {
    const pair = values.vector(col);
    const areNoCounts = f64x2.ne(pair, f64x2.abs(f64x2.trunc(pair)));
    sum = addToBoth(sum, columnSums, col, pair);
    squares = addToBoth(squares, columnSquares, col, f64x2.mul(pair, pair));
    detected = addToBoth(detected, columnsDetected, col, v128.and(ones, f64x2.ne(pair, zeros)));
    nonCounts = addToBoth(nonCounts, columnNonCounts, col, v128.and(ones, areNoCounts));
  }
  ofRows.sums[row] = sumLanesF64(sum);
  ofRows.squares[row] = sumLanesF64(squares);
  ofRows.detected[row] = sumLanesF64(detected);
  ofRows.nonCounts[row] = sumLanesF64(nonCounts);
}

/** Adds two terms to their columns' totals, and gives the row's with them. */
@inline
function addToBoth(ofRow: v128, ofColumns: Pointer<f64>, col: i32, terms: v128): v128 {
  ofColumns.setVector(col, f64x2.add(ofColumns.vector(col), terms));
  return f64x2.add(ofRow, terms);
}
