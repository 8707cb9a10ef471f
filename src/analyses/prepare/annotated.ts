// A matrix that carries what is known of its rows and its columns.
import {
  countOf,
  EigengeneError,
  type Factor,
  factor,
  isFactor,
  type LabelList,
  leaveOut,
  type Matrix,
  type ModelData,
  type Noted,
  type Phrase,
  pickColumns,
  readFrame,
  readMatrixLike,
  refuseOptions,
  set,
  show,
  showCell,
} from "../../core/index.js";
import { transpose } from "../../linalg/index.js";
import { type AnnotatedMatrix, type Columns, pickAnnotations } from "../../io/index.js";

/** A matrix with what is known of its rows and columns. */
export interface Annotated extends Matrix {
  /** Columns of labels, with an entry for each row. */
  rowData: Columns;
  /** Columns of labels, with an entry for each of the matrix's columns. */
  colData: Columns;
}

/**
 * A matrix that is ready for an analysis, with notes on what was chosen, changed or left out without being asked for.
 * Its arrays may be those of the matrix that it was made from.
 */
export interface Prepared extends Annotated, Noted {}

/** In code that is `withSamples`. A front end that takes a sheet calls it `samples`. */
export const ADD_SAMPLES: Phrase = [{ words: "add a sample sheet", option: "samples", action: "set" }];

/** The remedy of taking the file the other way round from now. */
export function swapping(isTransposed = false): Phrase {
  return isTransposed ? leaveOut("transpose") : set("transpose", true);
}

export function readAnnotated(caller: string, x: AnnotatedMatrix | Annotated): Annotated {
  const values = readMatrixLike(caller, "x", x);
  const { rowData = {}, colData = {} } = x;
  for (const [name, data, count] of [
    ["rowData", rowData, values.rows],
    ["colData", colData, values.cols],
  ] as const) {
    const rows = Object.keys(data).length > 0 ? readFrame(caller, `x.${name}`, data).rows : count;
    if (rows !== count) {
      throw new EigengeneError("shape-mismatch", caller, `x.${name} has ${countOf(rows, "row")}, but needs ${count}.`);
    }
  }
  return { ...values, rowData, colData };
}

export function flip(x: Annotated): Annotated {
  return { ...transpose(x), rowData: x.colData, colData: x.rowData };
}

/** Columns without names get their indices, so that they can still be traced to the file. */
export function keepColumns(x: Annotated, kept: number[]): Annotated {
  const picked = pickColumns(x, kept);
  return {
    ...picked,
    colNames: picked.colNames ?? kept.map(String),
    rowData: x.rowData,
    colData: pickAnnotations(x.colData, kept),
  };
}

export function keepRows(x: Annotated, kept: number[]): Annotated {
  return flip(keepColumns(flip(x), kept));
}

/** More could not be told apart by colour. */
const MOST_GROUPS = 12;

/**
 * The first column of labels that sorts the rows into 2 to 12 groups, as a table of that one column or of none.
 * The commands colour by it unless `--by` names another. Columns of numbers are passed over.
 *
 * @example
 * usualGroups({ id: ["a", "b", "c"], age: [31, 45, 52], sex: ["f", "m", "f"] }).sex
 */
export function usualGroups(data: ModelData, ...extra: []): Record<string, Factor> {
  refuseOptions("usualGroups", extra);
  for (const [name, column] of readFrame("usualGroups", "data", data).columns as Map<string, LabelList>) {
    if (!isFactor(column) && Array.from(column).some((entry) => typeof entry === "number")) continue;
    const groups = factor(column);
    const count = groups.levels.length;
    if (count > 1 && count <= MOST_GROUPS && count < groups.codes.length) return { [name]: groups };
  }
  return {};
}

/** Whole numbers, none negative. */
export function holdsCounts({ data }: Matrix): boolean {
  return data.every((value) => Number.isNaN(value) || (Number.isInteger(value) && value >= 0));
}

export function describeSide(count: number, noun: string, names?: string[]): string {
  return countOf(count, noun) + (names ? ` (${show(names[0])}${count > 1 ? ", …" : ""})` : "");
}

export function showEntry(x: Matrix, at: number): string {
  return `the file has ${x.data[at]} at ${showCell(x, Math.floor(at / x.cols), at % x.cols)}`;
}
