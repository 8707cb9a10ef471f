// Centring and scaling, for dense and sparse matrices alike.
import { isSparse, type Matrix, type SparseMatrix } from "../../core/index.js";
import { powerOfTwoNear } from "../../linalg/index.js";

/** What is taken from each column, and what it is then divided by. */
export interface Standardization {
  center?: Float64Array;
  scale?: Float64Array;
}

/** Visits the stored entries in runs: the entry at `start + i` is in column `columns[i]`. */
function forEachRun(
  x: Matrix | SparseMatrix,
  visit: (values: Float64Array, columns: Int32Array, start: number) => void,
): void {
  if (isSparse(x)) return visit(x.values, x.colIndices, 0);
  const columns = new Int32Array(x.cols);
  for (let col = 0; col < x.cols; col++) columns[col] = col;
  for (let row = 0; row < x.rows; row++) visit(x.data, columns, row * x.cols);
}

function countUnstored(x: Matrix | SparseMatrix): Int32Array {
  const counts = new Int32Array(x.cols);
  if (isSparse(x)) {
    counts.fill(x.rows);
    for (let at = 0; at < x.colIndices.length; at++) counts[x.colIndices[at]]--;
  }
  return counts;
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
  const unstored = countUnstored(x);
  forEachRun(x, (values, columns, start) => {
    for (let i = 0; i < columns.length; i++) {
      const col = columns[i];
      if (values[start + i] < lowest[col]) lowest[col] = values[start + i];
      if (values[start + i] > highest[col]) highest[col] = values[start + i];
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
    forEachRun(x, (values, columns, start) => {
      for (let i = 0; i < columns.length; i++) {
        const col = columns[i];
        offsets[col] += (values[start + i] - origins[col]) / units[col];
      }
    });
    for (let col = 0; col < cols; col++) offsets[col] /= rows;
  }

  const squares = offsets.map((offset, col) => unstored[col] * offset ** 2);
  forEachRun(x, (values, columns, start) => {
    for (let i = 0; i < columns.length; i++) {
      const col = columns[i];
      const deviation = (values[start + i] - origins[col]) / units[col] - offsets[col];
      squares[col] += deviation * deviation;
    }
  });
  return {
    means: offsets.map((offset, col) => origins[col] + offset * units[col]),
    spreads: squares.map((sum, col) => Math.sqrt(sum / Math.max(rows - 1, 1)) * units[col]),
  };
}

/**
 * Centres and scales the stored entries in place. A column with zeros that are not stored can only be scaled, so the
 * result is the centre that has still to be taken from each row, if any. Such a column's mean is never far larger than
 * its spread, so taking it later costs few digits.
 */
export function standardize(x: Matrix | SparseMatrix, { center, scale }: Standardization): Float64Array | undefined {
  const unstored = countUnstored(x);
  const taken = center?.map((mean, col) => (unstored[col] > 0 ? 0 : mean));
  forEachRun(x, (values, columns, start) => {
    if (taken) for (let i = 0; i < columns.length; i++) values[start + i] -= taken[columns[i]];
    if (scale) for (let i = 0; i < columns.length; i++) values[start + i] /= scale[columns[i]];
  });
  if (!isSparse(x)) return undefined;
  return center?.map((mean, col) => (unstored[col] > 0 ? mean / (scale?.[col] ?? 1) : 0));
}

/** The distance of each row from `center`. `unit` is near the usual distance, and keeps the squares in range. */
export function rowDistances(x: Matrix | SparseMatrix, center: Float64Array | undefined, unit: number): Float64Array {
  const origin = (center ?? new Float64Array(x.cols)).map((mean) => mean / unit);
  const emptyRow = origin.reduce((sum, mean) => sum + mean * mean, 0);
  const values = isSparse(x) ? x.values : x.data;
  const { rowPointers, colIndices } = x as Partial<SparseMatrix>;
  const distances = new Float64Array(x.rows);
  for (let row = 0; row < x.rows; row++) {
    const start = rowPointers ? rowPointers[row] : row * x.cols;
    const end = rowPointers ? rowPointers[row + 1] : start + x.cols;
    let stored = 0;
    let replaced = 0;
    for (let at = start; at < end; at++) {
      const mean = origin[colIndices ? colIndices[at] : at - start];
      const deviation = values[at] / unit - mean;
      stored += deviation * deviation;
      replaced += mean * mean;
    }
    distances[row] = unit * Math.sqrt(stored + (emptyRow - replaced));
  }
  return distances;
}
