// Centring and scaling, for dense and sparse matrices alike.
import {
  indicesBelow,
  isSparse,
  type Matrix,
  runSteps,
  type SparseMatrix,
  type Steps,
  storedValues,
} from "../../core/index.js";
import { powerOfTwoNear } from "../../linalg/index.js";

/** What is taken from each column, and what it is then divided by. */
export interface Standardization {
  center?: Float64Array;
  scale?: Float64Array;
}

/** Each column's mean and standard deviation; or, uncentred, zero and its root mean square, as R's `scale` takes it. */
interface ColumnMoments {
  means: Float64Array;
  spreads: Float64Array;
}

/** Dense rows are worked on in blocks of about this many entries, which stay in a cache. */
const BLOCK_ENTRIES = 2 ** 19;

export function blockRowsOf({ rows, cols }: Matrix): number {
  return Math.min(Math.ceil(BLOCK_ENTRIES / cols), rows);
}

/** The block of rows that starts at `top`, sharing the data of `x`. */
export function blockAt(x: Matrix, top: number): Matrix {
  const rows = Math.min(blockRowsOf(x), x.rows - top);
  return rows === x.rows ? x : { rows, cols: x.cols, data: x.data.subarray(top * x.cols, (top + rows) * x.cols) };
}

/** Stored entries, in runs as long as `columns`, which has the column of each entry of a run. A dense row is a run. */
interface Runs {
  values: Float64Array;
  columns: Int32Array;
}

function runsOf(x: Matrix | SparseMatrix): Runs {
  return isSparse(x) ? { values: x.values, columns: x.colIndices } : { values: x.data, columns: indicesBelow(x.cols) };
}

/** Visits all the entries, yielding between blocks of dense rows. */
function* visitEntries(step: string, x: Matrix | SparseMatrix, visit: (runs: Runs) => void): Steps<void> {
  if (isSparse(x)) return visit(runsOf(x));
  for (let top = 0; top < x.rows; top += blockRowsOf(x)) {
    if (top > 0) yield { step, done: top, total: x.rows };
    visit(runsOf(blockAt(x, top)));
  }
}

function widenRanges({ values, columns }: Runs, lowest: Float64Array, highest: Float64Array): void {
  for (let at = 0; at < values.length;) {
    for (let i = 0; i < columns.length; i++) {
      const col = columns[i];
      const value = values[at++];
      if (value < lowest[col]) lowest[col] = value;
      if (value > highest[col]) highest[col] = value;
    }
  }
}

/** What each column's values are measured from, and in. An offset is in those units. */
interface Measure {
  origins: Float64Array;
  units: Float64Array;
  offsets: Float64Array;
}

/** Adds each deviation, or its square, to the sum of its column. */
function addDeviations(
  { values, columns }: Runs,
  { origins, units, offsets }: Measure,
  power: 1 | 2,
  sums: Float64Array,
): void {
  for (let at = 0; at < values.length;) {
    for (let i = 0; i < columns.length; i++) {
      const col = columns[i];
      const deviation = (values[at++] - origins[col]) / units[col] - offsets[col];
      sums[col] += power === 1 ? deviation : deviation * deviation;
    }
  }
}

function countUnstored(x: Matrix | SparseMatrix): Int32Array {
  const counts = new Int32Array(x.cols);
  if (isSparse(x)) {
    counts.fill(x.rows);
    for (let at = 0; at < x.colIndices.length; at++) counts[x.colIndices[at]]--;
  }
  return counts;
}

export function columnMoments(x: Matrix | SparseMatrix, centered: boolean): ColumnMoments {
  return runSteps(columnMomentSteps(x, centered));
}

/**
 * Sums count from the value nearest zero and in a unit near the column's range. So a large offset costs no digits,
 * no square overflows, and a constant column has no spread at all.
 */
export function* columnMomentSteps(x: Matrix | SparseMatrix, centered: boolean): Steps<ColumnMoments> {
  const { rows, cols } = x;
  const lowest = new Float64Array(cols).fill(Infinity);
  const highest = new Float64Array(cols).fill(-Infinity);
  const unstored = countUnstored(x);
  yield* visitEntries("ranges", x, (runs) => widenRanges(runs, lowest, highest));
  const origins = new Float64Array(cols);
  const units = new Float64Array(cols);
  for (let col = 0; col < cols; col++) {
    if (centered && unstored[col] === 0) origins[col] = Math.min(Math.max(lowest[col], 0), highest[col]);
    units[col] = powerOfTwoNear(Math.max(highest[col] - origins[col], origins[col] - lowest[col], 0));
  }

  const offsets = new Float64Array(cols);
  const measure = { origins, units, offsets };
  if (centered) {
    const sums = new Float64Array(cols);
    yield* visitEntries("means", x, (runs) => addDeviations(runs, measure, 1, sums));
    for (let col = 0; col < cols; col++) offsets[col] = sums[col] / rows;
  }

  const squares = new Float64Array(cols);
  yield* visitEntries("spreads", x, (runs) => addDeviations(runs, measure, 2, squares));
  const means = new Float64Array(cols);
  const spreads = new Float64Array(cols);
  for (let col = 0; col < cols; col++) {
    means[col] = origins[col] + offsets[col] * units[col];
    const sum = squares[col] + unstored[col] * offsets[col] * offsets[col];
    spreads[col] = Math.sqrt(sum / Math.max(rows - 1, 1)) * units[col];
  }
  return { means, spreads };
}

/**
 * Centres and scales the stored entries in place. A column with zeros that are not stored can only be scaled, so the
 * result is the centre that has still to be taken from each row, if any. Such a column's mean is never far larger than
 * its spread, so taking it later costs few digits.
 */
export function standardize(x: Matrix | SparseMatrix, { center, scale }: Standardization): Float64Array | undefined {
  const unstored = isSparse(x) ? countUnstored(x) : undefined;
  const taken = unstored ? center?.map((mean, col) => (unstored[col] > 0 ? 0 : mean)) : center;
  const { values, columns } = runsOf(x);
  for (let start = 0; start < values.length; start += columns.length) {
    if (taken) for (let i = 0; i < columns.length; i++) values[start + i] -= taken[columns[i]];
    if (scale) for (let i = 0; i < columns.length; i++) values[start + i] /= scale[columns[i]];
  }
  if (!unstored) return undefined;
  return center?.map((mean, col) => (unstored[col] > 0 ? mean / (scale?.[col] ?? 1) : 0));
}

/**
 * Writes the distance of each row from `center` to `distances`, from `top` on.
 * `unit` is near the usual distance, and keeps the squares in range.
 */
export function measureRows(
  x: Matrix | SparseMatrix,
  center: Float64Array | undefined,
  unit: number,
  distances: Float64Array,
  top: number,
): void {
  const origin = center?.map((mean) => mean / unit);
  const emptyRow = origin?.reduce((sum, mean) => sum + mean * mean, 0) ?? 0;
  const values = storedValues(x);
  const { rowPointers, colIndices } = x as Partial<SparseMatrix>;
  for (let row = 0; row < x.rows; row++) {
    const start = rowPointers ? rowPointers[row] : row * x.cols;
    const end = rowPointers ? rowPointers[row + 1] : start + x.cols;
    let stored = 0;
    let replaced = 0;
    for (let at = start; at < end; at++) {
      const mean = origin ? origin[colIndices ? colIndices[at] : at - start] : 0;
      const deviation = values[at] / unit - mean;
      stored += deviation * deviation;
      replaced += mean * mean;
    }
    distances[top + row] = unit * Math.sqrt(stored + (emptyRow - replaced));
  }
}
