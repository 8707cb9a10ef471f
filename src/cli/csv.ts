import Papa from "papaparse";
import type { Matrix } from "../core/index.js";

/** A column's value in each row. */
export type CsvColumn = (row: number) => string | number;

/** About how many values are turned into text at a time. */
const VALUES_PER_PIECE = 2 ** 14;

/** Text that starts like a spreadsheet formula gets an apostrophe before it. */
const FORMAT = { escapeFormulae: /^[=+\-@\t\r\n]/ };

/** A table as CSV, in pieces, so that it is never whole in memory. Numbers get six decimals at most. */
export function* csvPieces(rows: number, columns: Record<string, CsvColumn>): Generator<string> {
  const readers = Object.values(columns);
  const rowsPerPiece = Math.ceil(VALUES_PER_PIECE / readers.length);
  yield toLine(Object.keys(columns));
  for (let first = 0; first < rows; first += rowsPerPiece) {
    const length = Math.min(rowsPerPiece, rows - first);
    yield Array.from({ length }, (_, offset) => toLine(readers.map((read) => read(first + offset)))).join("");
  }
}

/** The columns of a matrix, named `prefix` and their number from 1. */
export function numberedColumns(prefix: string, { cols, data }: Matrix): Record<string, CsvColumn> {
  const columns: Record<string, CsvColumn> = {};
  for (let col = 0; col < cols; col++) columns[`${prefix}${col + 1}`] = (row) => data[row * cols + col];
  return columns;
}

function toLine(values: (string | number)[]): string {
  return `${values.map(toField).join(",")}\n`;
}

/** Numbers need no escaping, and looking through them for it would take most of the time. */
function toField(value: string | number): string | number {
  return typeof value === "number" ? Math.round(value * 1e6) / 1e6 : Papa.unparse([[value]], FORMAT);
}
