// A Parquet file as a table. Its columns have names and types already, so nothing is guessed.
import { type AsyncSteps, isRecord, leaveOut, option, say, unifySpellings } from "../../core/index.js";
import { convert, strayField, type TableColumn } from "./column.js";
import { type ParsedColumn, type ParsedTable, type ColumnPlan, requireColumn } from "./dealer.js";
import { columnNames, type TableHeading } from "./heading.js";
import type { TableFile } from "./input/file.js";
import { readParquet, type StoredTable } from "./input/parquet/read.js";
import type { ColumnType, TableSettings } from "./options.js";
import { looksNumeric, Notation } from "./values.js";

/** How many numbers a reader is given at a time. */
const BLOCK_NUMBERS = 2 ** 18;

type Titled = [title: string, values: TableColumn];

export async function* parseParquet(
  file: TableFile,
  settings: TableSettings,
  plan: ColumnPlan,
): AsyncSteps<ParsedTable> {
  refuseLayout(file, settings);
  const stored = yield* readParquet(file, settings.maxRows);
  const { rows } = stored;
  const index = takeIndex(stored);
  const titled = [...index, ...stored.columns];
  const titles = titled.map(([title]) => title);
  const heading: TableHeading = { titles, hasHeader: true, start: 1, indexColumns: index.length };
  const names = columnNames(heading);
  for (const name of settings.columnTypes?.keys() ?? []) requireColumn(file, "columnTypes", name, names);

  const numeric: Float64Array[] = [];
  const columns = titled.map(([title, own], col): ParsedColumn => {
    const name = names[col];
    const wanted = settings.columnTypes?.get(name) ?? plan.typeOf(title, col, heading);
    const values = retyped(file, settings, { name, values: own }, wanted);
    return { name, values: values instanceof Float64Array ? numeric.push(values) - 1 : values };
  });
  yield* handOver(numeric, rows, plan);
  return { heading, rows, columns, lines: Array.from({ length: rows }, (_, row) => row + 1), series: [] };
}

function refuseLayout({ refusal }: TableFile, { delimiter, encoding, skip, fill, sheet, header }: TableSettings): void {
  const given = { delimiter, encoding, skip, fill, sheet: sheet !== undefined, header: header === false };
  const name = (Object.keys(given) as (keyof typeof given)[]).find((key) => given[key]);
  if (!name) return;
  throw refusal(say`is a Parquet file, to which ${option(name)} does not apply.`, [leaveOut(name)], "invalid-option");
}

/**
 * Takes pandas' index out of the columns, where it is last. Rows that are only counted have none, unless the count has a
 * name. See "Storing pandas DataFrame objects in Apache Parquet format" in pandas' documentation.
 */
function takeIndex({ rows, columns, pandas }: StoredTable): Titled[] {
  return indexLevels(pandas).flatMap((level): Titled[] => {
    if (isRecord(level)) {
      const { name, start, step } = level;
      if (typeof name !== "string" || columns.has(name)) return [];
      return [[name, new Float64Array(rows).map((_, row) => Number(start) + row * Number(step))]];
    }
    const name = String(level);
    const values = columns.get(name);
    columns.delete(name);
    return values ? [[/^__index_level_\d+__$/.test(name) ? "" : name, values]] : [];
  });
}

function indexLevels(pandas = "{}"): unknown[] {
  try {
    return [...(JSON.parse(pandas).index_columns ?? [])];
  } catch {
    // The index is then a column like any other.
    return [];
  }
}

/** A column as it is stored, unless an option or the reader wants another type, or other missing values. */
function retyped(
  { refusal }: TableFile,
  settings: TableSettings,
  { name, values }: { name: string; values: TableColumn },
  wanted?: ColumnType,
): TableColumn {
  const isNumeric = values instanceof Float64Array;
  const own = isNumeric ? "number" : values.some((value) => typeof value === "boolean") ? "boolean" : "text";
  const type = wanted ?? own;
  const missing = [settings.missing ?? []].flat();
  if (type === own && !(isNumeric ? missing.some(looksNumeric) : missing.length > 0)) {
    return type === "text" ? unifySpellings(values as (string | null)[]) : values;
  }
  const spell = (value: unknown): string => (value === null || Number.isNaN(value) ? "" : String(value));
  const fields = Array.from(values as ArrayLike<unknown>, spell);
  const notation = new Notation(isNumeric ? { missing } : { ...settings, missing });
  return convert(fields, type, notation, (row) =>
    strayField(refusal, settings, { field: fields[row], line: row + 1, column: name, type }),
  );
}

/** Readers take numbers by rows. */
async function* handOver(columns: Float64Array[], rows: number, plan: ColumnPlan): AsyncSteps<void> {
  const width = columns.length;
  const height = Math.ceil(BLOCK_NUMBERS / Math.max(width, 1));
  for (let top = 0; top < rows; top += height) {
    const count = Math.min(height, rows - top);
    const block = new Float64Array(count * width);
    for (const [col, values] of columns.entries()) {
      for (let row = 0; row < count; row++) block[row * width + col] = values[top + row];
    }
    plan.take(block, width);
    yield { step: "read", done: 1, total: 1 };
  }
}
