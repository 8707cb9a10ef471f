// Columns that may be categorical or have gaps, which the other classifiers do not take.
import {
  asList,
  type Column,
  findLevels,
  isFactor,
  isFrame,
  isList,
  isVector,
  placesOf,
  readFactor,
  readFrame,
  readMatrixLike,
  type Shape,
  type Variables,
} from "../../core/index.js";
import { columnOf } from "../../describe/index.js";

export interface MixedColumns extends Shape {
  columns: Column[];
}

/** A data frame or any dense matrix. A vector is one column. */
export function readMixedColumns(caller: string, given: unknown): MixedColumns {
  const x = asList(given);
  if (isList(x) && isVector(x)) return { rows: x.length, cols: 1, columns: [x] };
  if (isFrame(x)) {
    const { rows, columns } = readFrame(caller, "x", x);
    return { rows, cols: columns.size, colNames: [...columns.keys()], columns: [...columns.values()] };
  }
  if (Array.isArray(x) && isList(x[0])) {
    const { length: cols } = x[0];
    if (x.every((row) => isList(row) && row.length === cols)) {
      const columns = Array.from({ length: cols }, (_, col) => x.map((row: unknown[]) => row[col]));
      return { rows: x.length, cols, columns };
    }
  }
  const matrix = readMatrixLike(caller, "x", x);
  return { ...matrix, columns: Array.from({ length: matrix.cols }, (_, col) => columnOf(matrix, col)) };
}

/** As `readNewRows`, for such columns. */
export function readNewColumns(x: unknown, variables: Variables): MixedColumns {
  const given = readMixedColumns("predict", isVector(x) && variables.count > 1 ? [asList(x)] : x);
  const columns = placesOf(variables, given)?.map((col) => given.columns[col]) ?? given.columns;
  return { ...given, cols: variables.count, colNames: variables.names, columns };
}

export function hasNumbers(column: Column): boolean {
  return (
    !isFactor(column) && Array.prototype.some.call(column, (value) => typeof value === "number" && !Number.isNaN(value))
  );
}

/** Each value's index in `levels`, and the values that are none of them. Those, and missing ones, get -1. */
export function matchLevels(
  caller: string,
  name: string,
  column: unknown,
  levels: string[],
): { codes: Int32Array; strangers: string[] } {
  const found = readFactor(caller, name, column);
  const positions = findLevels(found.levels, levels);
  const strangers = new Set<string>();
  const codes = found.codes.map((code) => {
    if (positions[code] < 0) strangers.add(found.levels[code]);
    return positions[code] ?? -1;
  });
  return { codes, strangers: [...strangers] };
}

/** Turns each run of `levels` counts into shares, in place, after adding `laplace` to each. An empty run is even. */
export function toShares(counts: Float64Array, levels: number, laplace: number): Float64Array {
  for (let start = 0; start < counts.length; start += levels) {
    const run = counts.subarray(start, start + levels);
    const total = run.reduce((sum, count) => sum + count + laplace, 0);
    run.set(run.map((count) => (total > 0 ? (count + laplace) / total : 1 / levels)));
  }
  return counts;
}
