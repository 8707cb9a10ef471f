// The tables and columns of Arquero, Apache Arrow and Flechette, known by their interfaces so that none is a dependency.
import { EigengeneError } from "./errors.js";
import { say } from "./phrase.js";

/** A column of Arrow or Flechette, one of Arquero that holds `Value`s, or the 64-bit integers that they give. */
export type ForeignColumn<Value> =
  | { length: number; at(row: number): Value }
  | BigInt64Array
  | BigUint64Array
  | { length: number; nullCount: number; at(row: number): Value | bigint | Date | Uint32Array };

/** A table or a record batch of Arrow, or a table of Flechette. */
interface ArrowTable {
  schema: { fields: readonly { name: string }[] };
  getChildAt(index: number): unknown;
}

interface ArqueroTable {
  columnNames(): string[];
  column(name: string): unknown;
  isFiltered(): boolean;
  isOrdered(): boolean;
  /** The rows of its columns that the table shows, in its order. */
  indices(): Uint32Array;
}

export type ForeignTable = ArrowTable | ArqueroTable;

/** What is read of a column. Arquero's own have no `type`. */
interface Vector {
  nullCount?: number;
  type?: { typeId: number; precision?: number; scale?: number };
  toArray(): ArrayLike<unknown>;
}

/** Types as Arrow's format numbers them. */
const INTEGER = 2;
const FLOAT = 3;

/** Whether `value` is an array, a typed array or a column of another library. */
export function isSequence(value: unknown): value is { length: number } {
  return (
    typeof value === "object" && typeof (value as unknown[] | null)?.at === "function" && "length" in (value as object)
  );
}

/** Whether `value` is a column of another library. */
export function isForeignColumn(value: unknown): value is ForeignColumn<unknown> {
  return isSequence(value) && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/**
 * The values of another library's column, or of an array of 64-bit integers, as a list that may share its memory.
 * Anything else is given back as it is.
 */
export function asList(value: unknown): unknown {
  return isSequence(value) && !Array.isArray(value) ? listOf(value) : value;
}

function listOf(column: unknown): ArrayLike<unknown> {
  const vector = column as Vector;
  const { typeId, precision, scale } = vector.type ?? {};
  // `toArray` has zeros for nulls, and the bare bits of half-precision floats, whose precision is 0.
  const isDirect = vector.nullCount === 0 && (typeId === INTEGER || (typeId === FLOAT && precision));
  const values = (isDirect ? vector.toArray() : column) as ArrayLike<unknown>;
  if (ArrayBuffer.isView(values) && typeof values[0] !== "bigint") return values;
  return Array.from(values, (value) => plainValue(value, scale));
}

/** An integer that a number would round stays a BigInt, which is a label but not numeric. */
function plainValue(value: unknown, scale?: number): unknown {
  if (value instanceof Date) return value.getTime();
  // A decimal's digits come as a whole number, which Arrow keeps in an array that prints as one.
  const isDigits = typeof value === "bigint" || (scale !== undefined && value instanceof Uint32Array);
  if (!isDigits) return value;
  const number = Number(scale ? `${String(value)}e${-scale}` : String(value));
  return scale || Number.isSafeInteger(number) ? number : BigInt(String(value));
}

/** A map of lists counts too, since that is the form in which such a table reaches a worker. */
export function isForeignTable(value: unknown): value is ForeignTable {
  if (value instanceof Map) return true;
  const { schema, getChildAt, columnNames } = (value ?? {}) as Partial<ArrowTable & ArqueroTable>;
  return typeof (schema ? getChildAt : columnNames) === "function";
}

/** The name and the values of each column, in the rows and the order that the table shows. */
export function foreignColumns(caller: string, table: ForeignTable): Map<string, ArrayLike<unknown>> {
  if (table instanceof Map) return table;
  const isArrow = "schema" in table;
  const names = isArrow ? table.schema.fields.map(({ name }) => name) : table.columnNames();
  const rows = !isArrow && (table.isFiltered() || table.isOrdered()) ? table.indices() : undefined;
  const columns = new Map<string, ArrayLike<unknown>>();
  for (const [index, name] of names.entries()) {
    if (columns.has(name)) {
      const problem = say`several columns are named ${{ column: name }}.`;
      throw new EigengeneError("invalid-argument", caller, problem, ["rename them", "select one"]);
    }
    try {
      const values = listOf(isArrow ? table.getChildAt(index) : table.column(name));
      columns.set(name, rows ? Array.from(rows, (row) => values[row]) : values);
    } catch (cause) {
      // Flechette throws at an integer past 2^53, unless it was told to give BigInts.
      const problem = say`column ${{ column: name }} cannot be read (${String(cause)}).`;
      throw new EigengeneError("invalid-argument", caller, problem, ["convert it or leave it out"], { cause });
    }
  }
  return columns;
}
