// Centring and scaling, for dense and sparse matrices alike.
import { isSparse, type Matrix, type SparseMatrix } from "../../core/index.js";
import { powerOfTwoNear } from "../../linalg/index.js";

/** What is taken from each column, and what it is then divided by. */
export interface Standardization {
  center?: Float64Array;
  scale?: Float64Array;
}

/** Enough entries in a run that its call costs nothing. */
const RUN_LENGTH = 4096;

/** Visits the stored entries in long runs, each with the columns that its entries are in. */
function forEachRun(x: Matrix | SparseMatrix, visit: (values: Float64Array, columns: Int32Array) => void): void {
  if (isSparse(x)) return visit(x.values, x.colIndices);
  const columns = new Int32Array(x.cols * Math.min(Math.ceil(RUN_LENGTH / x.cols), x.rows));
  for (let i = 0; i < columns.length; i++) columns[i] = i % x.cols;
  for (let start = 0; start < x.data.length; start += columns.length) {
    visit(x.data.subarray(start, start + columns.length), columns);
  }
}

/**
 * Each column's mean and standard deviation; or, uncentred, zero and its root mean square, as R's `scale` takes it.
 * Sums count from the value nearest zero and in a unit near the column's range. So a large offset costs no digits,
 * no square overflows, and a constant column has no spread at all.
 */
export function columnMoments(
  x: Matrix | SparseMatrix,
  centered: boolean,
): { means: Float64Array; spreads: Float64Array } {
  const { rows, cols } = x;
  const lowest = new Float64Array(cols).fill(Infinity);
  const highest = new Float64Array(cols).fill(-Infinity);
  const unstored = new Int32Array(cols).fill(rows);
  forEachRun(x, (values, columns) => {
    for (let i = 0; i < values.length; i++) {
      const col = columns[i];
      if (values[i] < lowest[col]) lowest[col] = values[i];
      if (values[i] > highest[col]) highest[col] = values[i];
      unstored[col]--;
    }
  });
  const origins = new Float64Array(cols);
  const units = new Float64Array(cols);
  for (let col = 0; col < cols; col++) {
    if (centered && unstored[col] === 0) origins[col] = Math.min(Math.max(lowest[col], 0), highest[col]);
    units[col] = powerOfTwoNear(Math.max(highest[col] - origins[col], origins[col] - lowest[col], 0));
  }

  const offsets = new Float64Array(cols);
  if (centered) {
    forEachRun(x, (values, columns) => {
      for (let i = 0; i < values.length; i++) {
        const col = columns[i];
        offsets[col] += (values[i] - origins[col]) / units[col];
      }
    });
    for (let col = 0; col < cols; col++) offsets[col] /= rows;
  }

  const squares = offsets.map((offset, col) => unstored[col] * offset ** 2);
  forEachRun(x, (values, columns) => {
    for (let i = 0; i < values.length; i++) {
      const col = columns[i];
      const deviation = (values[i] - origins[col]) / units[col] - offsets[col];
      squares[col] += deviation * deviation;
    }
  });
  return {
    means: offsets.map((offset, col) => origins[col] + offset * units[col]),
    spreads: squares.map((sum, col) => Math.sqrt(sum / Math.max(rows - 1, 1)) * units[col]),
  };
}

/** Centres and scales the stored entries in place. A sparse matrix would not stay sparse if it were given a centre. */
export function standardize(x: Matrix | SparseMatrix, { center, scale }: Standardization): void {
  forEachRun(x, (values, columns) => {
    if (center) for (let i = 0; i < values.length; i++) values[i] -= center[columns[i]];
    if (scale) for (let i = 0; i < values.length; i++) values[i] /= scale[columns[i]];
  });
}

/** The length of each standardised row. `unit` is near their usual length, and keeps the squares in range. */
export function rowLengths(x: Matrix | SparseMatrix, { center, scale }: Standardization, unit: number): Float64Array {
  const origins = center ?? new Float64Array(x.cols);
  const units = new Float64Array(x.cols).map((_, col) => unit * (scale?.[col] ?? 1));
  const lengths = new Float64Array(x.rows);
  if (!isSparse(x)) {
    return lengths.map((_, row) => {
      let sum = 0;
      for (let col = 0; col < x.cols; col++) sum += ((x.data[row * x.cols + col] - origins[col]) / units[col]) ** 2;
      return unit * Math.sqrt(sum);
    });
  }

  const squaresOfZeros = origins.map((origin, col) => (origin / units[col]) ** 2);
  const emptyRow = squaresOfZeros.reduce((sum, square) => sum + square);
  return lengths.map((_, row) => {
    let stored = 0;
    let replaced = 0;
    for (let at = x.rowPointers[row]; at < x.rowPointers[row + 1]; at++) {
      const col = x.colIndices[at];
      stored += ((x.values[at] - origins[col]) / units[col]) ** 2;
      replaced += squaresOfZeros[col];
    }
    return unit * Math.sqrt(stored + (emptyRow - replaced));
  });
}
