import {
  countOf,
  type Diagnosed,
  diagnosed,
  EigengeneError,
  findNonFinite,
  inCode,
  is,
  isForeignTable,
  isRecord,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readArgument,
  readMatrixLike,
  readVector,
  refuseOptions,
  say,
  show,
  showBytes,
  showPosition,
  withNames,
  zeros,
} from "../../core/index.js";

/** The distances among some rows. */
export interface Distances extends Diagnosed {
  kind: "dist";
  /** How many rows there are. */
  size: number;
  /** The lower triangle in R's order: from row 0 to rows 1, 2, …, then from row 1 to rows 2, 3, …, and so on. */
  values: Float64Array;
  /** The rows' names, if they had any. */
  labels?: string[];
}

/** What `dist` returns, or an object with its `size` and `values`. */
export interface DistancesLike {
  size: number;
  values: Numbers;
  labels?: string[];
}

/** As many rows as have 4 GiB of distances, which is all that WebAssembly can address. */
const MOST_ROWS = 32_768;

export function pairCount(size: number): number {
  return (size * Math.max(size - 1, 0)) / 2;
}

/** The distance from `row` to a later row `other` is at this index plus `other`. */
export function rowOffset(size: number, row: number): number {
  return ((row * (2 * size - row - 3)) >> 1) - 1;
}

/** The distance between two rows in either order. */
export function distanceBetween({ size, values }: Distances, a: number, b: number): number {
  if (a === b) return 0;
  return a < b ? values[rowOffset(size, a) + b] : values[rowOffset(size, b) + a];
}

/** Distances of zero. More than could be worked on are refused before they are allocated. */
export function emptyDistances(caller: string, size: number, labels?: readonly string[]): Distances {
  const problem = `the distances among ${countOf(size, "row")} need ${showBytes(8 * pairCount(size))}`;
  const remedies = ["use a sample of the rows", inCode("kmeans or knn, which need no such matrix")];
  if (size > MOST_ROWS) {
    const limit = `the limit is 4 GiB (${countOf(MOST_ROWS, "row")})`;
    throw new EigengeneError("out-of-memory", caller, `${problem}, and ${limit}.`, remedies);
  }
  try {
    return { kind: "dist", size, values: new Float64Array(pairCount(size)), ...copyLabels(labels), ...diagnosed() };
  } catch (cause) {
    throw new EigengeneError("out-of-memory", caller, `${problem}, which is more than is free.`, remedies, { cause });
  }
}

/** A `labels` field for a result, if there are any. */
export function copyLabels(labels?: readonly string[]): { labels?: string[] } {
  return labels ? { labels: [...labels] } : {};
}

export function isDistances(value: unknown): value is DistancesLike {
  return isRecord(value) && typeof value.size === "number" && "values" in value && !isForeignTable(value);
}

/** Checked distances, which may be missing. They may share the caller's arrays: do not write to them. */
function readDistances(caller: string, d: unknown): Distances {
  if (!isDistances(d)) {
    const problem = say`${option("d")} must be distances, but got ${show(d)}.`;
    const remedies = [inCode("use dist(x) for rows of data"), inCode("asDist(m) for a square matrix of distances")];
    throw new EigengeneError("invalid-argument", caller, problem, remedies);
  }
  const size = readArgument(caller, "d.size", d.size, is.integer({ min: 1, max: MOST_ROWS }));
  const values = readVector(caller, "d.values", d.values);
  const labels = readArgument(caller, "d.labels", d.labels, is.arrayOf(is.string()).optional());
  if (values.length !== pairCount(size) || (labels && labels.length !== size)) {
    const needs = `${countOf(pairCount(size), "value")}, and ${countOf(size, "label")} or none`;
    throw new EigengeneError("shape-mismatch", caller, say`${option("d")} has size ${size}, so it must have ${needs}.`);
  }
  return { kind: "dist", size, values, labels, ...diagnosed() };
}

/** As `readDistances`, for methods that need at least `leastRows` rows and no missing or infinite distance. */
export function readFiniteDistances(caller: string, d: unknown, leastRows = 1): Distances {
  const distances = readDistances(caller, d);
  const { size, values, labels } = distances;
  if (size < leastRows) {
    const problem = say`${option("d")} has ${countOf(size, "row")}.`;
    const remedies = [`give it the distances among ${leastRows} or more`];
    throw new EigengeneError("degenerate-data", caller, problem, remedies);
  }
  const at = findNonFinite(values);
  if (at < 0) return distances;
  let row = 0;
  while (rowOffset(size, row) + size <= at) row++;
  const pair = [row, at - rowOffset(size, row)].map((index) => showPosition("row", index, labels)).join(" and ");
  const found = Number.isNaN(values[at]) ? "missing (NaN)" : values[at];
  const remedy = "Every distance must be finite: fill in the data or drop one of the rows.";
  throw new EigengeneError("non-finite", caller, `the distance between ${pair} is ${found}. ${remedy}`);
}

/**
 * Takes the lower triangle of a square matrix as distances, like R's `as.dist`. The rest is ignored, and missing values
 * stay. It refuses a matrix that is empty or not square.
 *
 * @example
 * asDist([[0, 3, 4], [3, 0, 5], [4, 5, 0]]).values // 3, 4, 5
 */
export function asDist(m: MatrixLike, ...extra: []): Distances {
  refuseOptions("asDist", extra);
  const { rows, cols, data, rowNames, colNames } = readMatrixLike("asDist", "m", m);
  if (rows !== cols || rows === 0) {
    const problem = say`${option("m")} must be square and not empty, but is ${{ rows }} × ${{ cols }}.`;
    throw new EigengeneError("shape-mismatch", "asDist", problem, [inCode("use dist for rows of data")]);
  }
  const distances = emptyDistances("asDist", rows, rowNames ?? colNames);
  for (let col = 0, at = 0; col < cols; col++) {
    for (let row = col + 1; row < rows; row++) distances.values[at++] = data[row * cols + col];
  }
  return distances;
}

/**
 * Distances as a square, symmetric matrix with a diagonal of zeros, like R's `as.matrix`. Missing values stay.
 *
 * @example
 * distMatrix(dist([[0, 0], [3, 4]])).data // 0, 5, 5, 0
 */
export function distMatrix(d: DistancesLike, ...extra: []): Matrix {
  refuseOptions("distMatrix", extra);
  const { size, values, labels } = readDistances("distMatrix", d);
  const square = zeros("distMatrix", size, size);
  for (let row = 0, at = 0; row < size; row++) {
    for (let col = row + 1; col < size; col++) {
      square.data[row * size + col] = square.data[col * size + row] = values[at++];
    }
  }
  return withNames(square, { rowNames: labels, colNames: labels });
}
