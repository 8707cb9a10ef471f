import { EigengeneError } from "./errors.js";
import { type Factor, isFactor, type Label, type LabelList, type Labels } from "./factor.js";
import { asList, foreignColumns, type ForeignTable, isForeignTable, isSequence } from "./foreign.js";
import { inCode, option, type Phrase, say } from "./phrase.js";
import { isList } from "./vector.js";
import { countOf, show } from "./wording.js";

/**
 * An object whose type is an interface. TypeScript takes no such type for a `Record`, and cannot check its fields without
 * knowing their names, so this says only what it is not: a list, a promise or a file.
 */
type Fields = object & { [Symbol.iterator]?: never; [Symbol.toStringTag]?: never; arrayBuffer?: never };

/** The same for columns, which the `kind` of a result and the `rows` of a matrix are not. */
type Columns = Fields & { kind?: object; rows?: object };

/** An object of equal-length columns, or an array of records. */
export type PlainFrame = Readonly<Record<string, LabelList>> | readonly Readonly<Record<string, Label>>[];

/** An object of equal-length columns, an array of records, or a table of Arquero, Arrow or Flechette. */
export type DataFrame =
  Readonly<Record<string, Labels>> | Columns | readonly (Readonly<Record<string, Label>> | Fields)[] | ForeignTable;

/** A column whose entries have not been checked yet. */
export type Column = Factor | ArrayLike<unknown>;

/** A data frame by columns, whichever way it came. The columns may be the caller's own arrays. */
export interface Frame {
  rows: number;
  columns: Map<string, Column>;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isSequence(value) && !(value instanceof Promise);
}

export function readFrame(caller: string, name: string, data: unknown): Frame {
  if (Array.isArray(data)) return fromRecords(caller, name, data);
  if (isForeignTable(data)) return fromColumns(caller, name, foreignColumns(caller, data));
  if (isRecord(data)) return fromColumns(caller, name, Object.entries(data));
  const message = say`${option(name)} must be an object of columns or an array of records, but got ${show(data)}.`;
  throw new EigengeneError("invalid-argument", caller, message);
}

function fromRecords(caller: string, name: string, records: unknown[]): Frame {
  const columns = new Map<string, unknown[]>();
  for (const [row, record] of records.entries()) {
    if (!isRecord(record)) {
      const message = say`${option(name)}[${row}] must be a record${inCode(" such as { x: 1 }")}, but got ${show(record)}.`;
      throw new EigengeneError("invalid-argument", caller, message);
    }
    for (const key of Object.keys(record)) {
      let column = columns.get(key);
      if (!column) {
        column = new Array<unknown>(records.length).fill(undefined);
        columns.set(key, column);
      }
      column[row] = record[key];
    }
  }
  return { rows: records.length, columns };
}

function fromColumns(caller: string, name: string, entries: Iterable<[string, unknown]>): Frame {
  const columns = new Map<string, Column>();
  let rows: number | undefined;
  for (const [key, given] of entries) {
    const column = asList(given);
    const place = (): Phrase => say`column ${{ column: key }} of ${option(name)}`;
    if (!isFactor(column) && !isList(column)) {
      throw new EigengeneError("invalid-argument", caller, say`${place()} must be an array, but got ${show(column)}.`);
    }
    const { length } = isFactor(column) ? column.codes : column;
    rows ??= length;
    if (length !== rows) {
      const problem = say`${place()} has ${countOf(length, "row")}, but the first has ${{ rows }}.`;
      throw new EigengeneError("shape-mismatch", caller, problem, ["give them the same length"]);
    }
    columns.set(key, column);
  }
  return { rows: rows ?? 0, columns };
}
