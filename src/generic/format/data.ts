// Data has no `kind` to go by, so it is known by its shape.
import {
  asList,
  type Column,
  type Factor,
  type Frame,
  isFactor,
  isForeignTable,
  isList,
  isRecord,
  isSparse,
  isVector,
  readFrame,
  readMatrixObject,
  readUnsortedSparse,
  type SparseMatrix,
} from "../../core/index.js";
import type { Printer, Text } from "./printer.js";

/** The paragraphs of a scalar, vector, matrix or table. Nothing for any other object. */
export function formatData(given: unknown, print: Printer): Text[] | undefined {
  const value = asList(given);
  if (isList(value) && isVector(value)) return [value.length > 0 ? print.vector(value) : "(empty)"];
  if (Array.isArray(value)) return formatRows(value, print);
  if (!isRecord(value)) return [print.value(value)];
  if (isSparse(value)) return formatSparse(readUnsortedSparse("format", "result", value), print);
  if (typeof value.rows === "number" && isList(value.data)) {
    return [print.matrix(readMatrixObject("format", "result", value)), formatWarnings(value.warnings, print)];
  }
  return isForeignTable(value) || isColumnTable(value)
    ? formatFrame(readFrame("format", "result", value), print)
    : undefined;
}

export function formatFactor({ levels, codes }: Factor, print: Printer): Text[] {
  const labels = Array.from(codes, (code) => levels[code] ?? null);
  return [print.lines(print.vector(labels), `Levels: ${print.list(levels)}`)];
}

export function formatWarnings(warnings: unknown, print: Printer): Text {
  return Array.isArray(warnings) && warnings.map((warning) => `Warning: ${print.value(warning)}`).join("\n");
}

function formatRows(rows: unknown[], print: Printer): Text[] | undefined {
  if (rows.every((row): row is ArrayLike<unknown> => isList(row) && isVector(row))) {
    const cols = rows.reduce((longest, row) => Math.max(longest, row.length), 0);
    return [print.grid({ rows: rows.length, cols }, (row, col) => rows[row][col])];
  }
  const isFlat = (row: unknown): boolean => isRecord(row) && !Object.values(row).some(isRecord);
  return rows.every(isFlat) ? formatFrame(readFrame("format", "result", rows), print) : undefined;
}

function formatSparse(x: SparseMatrix, print: Printer): Text[] {
  const entry = (row: number, col: number): number => {
    // Repeated entries count as their sum.
    let sum = 0;
    for (let at = x.rowPointers[row]; at < x.rowPointers[row + 1]; at++) {
      if (x.colIndices[at] === col) sum += x.values[at];
    }
    return sum;
  };
  const size = `${print.count(x.rows, "row")} × ${print.count(x.cols, "column")}`;
  return [`Sparse matrix of ${size}, with ${print.count(x.values.length, "stored value")}`, print.grid(x, entry)];
}

function isColumnTable(value: Record<string, unknown>): boolean {
  const lengths = Object.values(value).map((column) => {
    if (isFactor(column)) return column.codes.length;
    return isVector(column) ? column.length : NaN;
  });
  return lengths.length > 0 && lengths.every((length) => length === lengths[0]);
}

function formatFrame({ rows, columns }: Frame, print: Printer): Text[] {
  const list = [...columns.values()];
  const shape = { rows, cols: list.length, colNames: [...columns.keys()] };
  return [print.grid(shape, (row, col) => entryOf(list[col], row))];
}

function entryOf(column: Column, row: number): unknown {
  return isFactor(column) ? (column.levels[column.codes[row]] ?? null) : column[row];
}
