import { EigengeneError } from "./errors.js";
import { isFactor } from "./factor.js";
import { asList, isForeignColumn, isSequence } from "./foreign.js";
import { type DataFrame, type Frame, isRecord, readFrame } from "./frame.js";
import { readArgument } from "./options.js";
import { fact, inCode, option, type Phrase, say } from "./phrase.js";
import * as is from "./rules.js";
import type { Matrix, Names, Shape } from "./shape.js";
import { copyNumbers, findNonFinite, isList, notNumeric, type Numbers, readVector } from "./vector.js";
import { countOf, show, showBytes, showCell, showPosition } from "./wording.js";

/** A `Matrix`, an array of rows, or a data frame of numeric columns. */
export type MatrixLike = Matrix | readonly Numbers[] | DataFrame;

/** The most entries a dense matrix may have: 4 GiB of float64, which is all that WebAssembly can address. */
const MOST_ENTRIES = 2 ** 29;

const DIMENSION = is.integer({ min: 0, below: 2_147_483_648 });
const NAMES = is.arrayOf(is.string());

/** A matrix of zeros. One too large to work on is refused before it is allocated. */
export function zeros(caller: string, rows: number, cols: number): Matrix {
  if (rows * cols > MOST_ENTRIES) throw tooLarge(caller, rows, cols, "over the limit of 4 GiB");
  try {
    return { rows, cols, data: new Float64Array(rows * cols) };
  } catch {
    throw tooLarge(caller, rows, cols, "which is more than is free");
  }
}

function tooLarge(caller: string, rows: number, cols: number, reason: string): EigengeneError {
  const size = `a dense ${rows} × ${cols} matrix needs ${showBytes(8 * rows * cols)}`;
  return new EigengeneError("out-of-memory", caller, `${size}, ${reason}. Use fewer rows or columns.`);
}

/** Gives a result copies of the names that exist, so that it shares no array with the input. */
export function withNames<T extends Shape>(result: T, { rowNames, colNames }: Names): T {
  if (rowNames) result.rowNames = [...rowNames];
  if (colNames) result.colNames = [...colNames];
  return result;
}

/** Whether `value` is meant as a vector where a matrix would do too. */
export function isVector(value: unknown): value is Numbers {
  return isList(value) ? typeof value[0] !== "object" || value[0] === null : isForeignColumn(value);
}

/** Whether `value` is meant as a `Matrix` rather than a data frame. `readMatrixLike` checks that it is one. */
export function isMatrix(value: unknown): value is Record<string, unknown> & { rows: number } {
  return isRecord(value) && typeof value.rows === "number";
}

/** Whether `value` is meant as a data frame, of columns or of records. */
export function isFrame(value: unknown): boolean {
  return isList(value) ? isRecord(value[0]) : isRecord(value) && !isMatrix(value);
}

/** Any dense form as a `Matrix`; a vector becomes one column. It may share the caller's arrays: do not write to them. */
export function readMatrixLike(caller: string, name: string, x: unknown): Matrix {
  if (isVector(x)) return { rows: x.length, cols: x.length > 0 ? 1 : 0, data: readVector(caller, name, x) };
  if (Array.isArray(x) && isSequence(x[0])) return fromRows(caller, name, x);
  if (isRecord(x) && "rowPointers" in x) {
    const problem = say`${option(name)} must be dense.`;
    throw new EigengeneError("invalid-argument", caller, problem, [inCode(`convert it with dense(${name})`)]);
  }
  if (isMatrix(x)) return readMatrixObject(caller, name, x);
  if (Array.isArray(x) || isRecord(x)) return fromFrame(caller, name, readFrame(caller, name, x));
  const message = say`${option(name)} must be a Matrix, an array of rows or a data frame, but got ${show(x)}.`;
  throw new EigengeneError("invalid-argument", caller, message);
}

/** A data frame, or a `Matrix` that has `colNames`. */
export type ModelData = DataFrame | Matrix;

/** As `readFrame`, but a `Matrix` is taken too, by the names of its columns. */
export function readModelData(caller: string, name: string, x: unknown): Frame {
  if (!isMatrix(x)) return readFrame(caller, name, x);
  const { rows, cols, data, colNames = [] } = readMatrixLike(caller, name, x);
  if (new Set(colNames).size < cols) {
    const message = say`${option(name)} is a Matrix, so it needs ${inCode("colNames, with ")}a different name for each column.`;
    throw new EigengeneError("invalid-argument", caller, message);
  }
  const columnAt = (col: number): Float64Array => new Float64Array(rows).map((_, row) => data[row * cols + col]);
  return { rows, columns: new Map(colNames.map((title, col) => [title, columnAt(col)])) };
}

/** As `readMatrixLike`, for methods that need at least one entry and no missing or infinite value. */
export function readFiniteMatrix(caller: string, name: string, x: unknown): Matrix {
  const matrix = readMatrixLike(caller, name, x);
  requireEntries(caller, name, matrix);
  const at = findNonFinite(matrix.data);
  if (at < 0) return matrix;
  throw nonFiniteEntry(caller, name, matrix, Math.floor(at / matrix.cols), at % matrix.cols, matrix.data[at]);
}

/** Gaps pass. */
export function requireNoInfinity(caller: string, x: Matrix): void {
  const at = Math.max(x.data.indexOf(Infinity), x.data.indexOf(-Infinity));
  if (at >= 0) throw nonFiniteEntry(caller, "x", x, Math.floor(at / x.cols), at % x.cols, x.data[at]);
}

export function requireEntries(caller: string, name: string, { rows, cols }: Shape): void {
  if (rows > 0 && cols > 0) return;
  const problem = say`${option(name)} is empty (${{ rows }} × ${{ cols }}).`;
  throw new EigengeneError("degenerate-data", caller, problem, ["give it at least one row and one column"]);
}

export function nonFiniteEntry(
  caller: string,
  name: string,
  names: Names,
  row: number,
  col: number,
  value: number,
): EigengeneError {
  const place = fact("cell", { row, col }, showCell(names, row, col));
  const found = Number.isNaN(value) ? "a missing value (NaN)" : value;
  const problem = say`${option(name)} has ${found} at ${place}. Every value must be finite.`;
  return new EigengeneError("non-finite", caller, problem, ["fill it in or drop the row"]);
}

/** The checked dimensions and names of an object that says it is a dense or sparse matrix. */
export function readShape(caller: string, name: string, x: Record<string, unknown>): Shape {
  const shape: Shape = {
    rows: readArgument(caller, `${name}.rows`, x.rows, DIMENSION),
    cols: readArgument(caller, `${name}.cols`, x.cols, DIMENSION),
  };
  if (x.rowNames !== undefined) shape.rowNames = readNames(caller, name, "rowNames", x.rowNames, shape.rows);
  if (x.colNames !== undefined) shape.colNames = readNames(caller, name, "colNames", x.colNames, shape.cols);
  return shape;
}

function readNames(caller: string, name: string, key: keyof Names, given: unknown, length: number): string[] {
  const field = `${name}.${key}`;
  const names = readArgument(caller, field, given, NAMES);
  if (names.length === length) return names;
  const message = say`${option(field)} needs ${countOf(length, "name")}, but has ${names.length}.`;
  throw new EigengeneError("shape-mismatch", caller, message);
}

/** `readMatrixLike` for what says that it is a `Matrix`. It spares a bundle the readers of the other forms. */
export function readMatrixObject(caller: string, name: string, x: Record<string, unknown>): Matrix {
  const shape = readShape(caller, name, x) as Matrix;
  const data = readVector(caller, `${name}.data`, x.data);
  if (data.length !== shape.rows * shape.cols) {
    const message = say`${option(name)} is ${shape.rows} × ${shape.cols}, but its data has length ${data.length}.`;
    throw new EigengeneError("shape-mismatch", caller, message);
  }
  shape.data = data;
  return shape;
}

function fromRows(caller: string, name: string, rows: unknown[]): Matrix {
  const matrix = zeros(caller, rows.length, (rows[0] as ArrayLike<unknown>).length);
  for (const [i, given] of rows.entries()) {
    const row = asList(given);
    if (!isList(row) || row.length !== matrix.cols) {
      const problem = say`${option(name)}[${{ row: i }}] is ${show(row)}, but the first row has ${countOf(matrix.cols, "value")}.`;
      throw new EigengeneError("shape-mismatch", caller, problem, ["give every row the same length"]);
    }
    const stray = copyNumbers(row, matrix.data, i * matrix.cols, 1);
    if (stray >= 0) throw notNumeric(caller, say`${option(name)}[${{ row: i }}][${{ col: stray }}]`, row[stray]);
  }
  return matrix;
}

function fromFrame(caller: string, name: string, { rows, columns }: Frame): Matrix {
  const matrix = zeros(caller, rows, columns.size);
  for (const [col, [key, column]] of [...columns].entries()) {
    const place = (): Phrase => say`column ${{ column: key }} of ${option(name)}`;
    if (isFactor(column)) {
      throw new EigengeneError("invalid-argument", caller, say`${place()} is a factor, not numeric.`, ["leave it out"]);
    }
    const stray = copyNumbers(column, matrix.data, col, matrix.cols);
    if (stray >= 0) throw notNumeric(caller, say`${showPosition("row", stray)} in ${place()}`, column[stray]);
  }
  return { ...matrix, colNames: [...columns.keys()] };
}
