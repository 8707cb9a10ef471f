// What a table holds, from which a form makes its menus.
import { type Diagnostic, EigengeneError, factor, isMissing, type Labels, type Supervision } from "../core/index.js";
import { countsUp, IDENTIFIER } from "../io/index.js";
import { hasLabels, Input, readSource, type TableSource } from "./input.js";
import { type Library, Script } from "./script.js";

export interface ColumnOverview {
  name: string;
  isNumeric: boolean;
  /** The distinct values, where they are few enough to be groups. The first is a model's baseline. */
  levels?: string[];
  /** Its entries. Those of a matrix are taken out only on this call. */
  values(): ArrayLike<unknown>;
}

export interface Overview {
  /** The source that was read. Its `transpose` says whether the observations are the file's columns. */
  source: TableSource;
  rows: number;
  columns: ColumnOverview[];
  /** The column that an analysis would take for the groups. */
  usualGroups?: string;
  /** Notes on the reading, such as what was set aside. */
  diagnostics: Diagnostic[];
}

/** Enough to tell a row of labels from those of measurements. */
const FIRST_ROWS = 20;

/** Beyond this a menu of levels is no help. */
const MOST_LEVELS = 20;

/** A running number is looked for among this many columns of numbers, since a matrix may have tens of thousands. */
const FIRST_COLUMNS = 10;

/**
 * Reads a table with a row for each observation, for the `menu` and `suggest` of a question. Unless `source.transpose`
 * says otherwise, the observations are the file's columns if a sample sheet or a row of labels describes those. It
 * rejects with an `EigengeneError` if a file cannot be read.
 *
 * @example
 * const worker = createWorker();
 * const { usualGroups } = await surveyTable(worker, { file: new File(["y,drug\n1,a\n2,a\n5,b"], "trial.csv") });
 * worker.terminate();
 */
export async function surveyTable(library: Library, source: TableSource, options?: Supervision): Promise<Overview> {
  const [trial, script] = [new Script("surveyTable", library, options), new Script("surveyTable", library, options)];
  const checked = readSource("surveyTable", source);
  source = { ...checked, transpose: checked.transpose ?? (await describesColumns(trial, checked)) };
  const input = new Input(script, source);
  const x = input.isMatrix ? await input.matrix() : undefined;
  const frame = x ? ((source.transpose ? x.colData : x.rowData) ?? {}) : await input.table();
  const columns = Object.entries(frame).map(([name, values]) => surveyColumn(name, values as ArrayLike<unknown>));
  const [usualGroups] = Object.keys(await script.aside.usualGroups(frame));
  const found = { source, usualGroups, diagnostics: script.notes };
  if (!x) return { ...found, rows: columns[0].values().length, columns };

  const { rows, cols, data, rowNames, colNames } = source.transpose ? await script.aside.transpose(x) : x;
  // A matrix may have tens of thousands of columns, so only those that are looked at are taken out.
  const numbers = Array.from({ length: cols }, (_, col) => ({
    name: colNames?.[col] ?? `V${col + 1}`,
    isNumeric: true,
    values: () => new Float64Array(rows).map((_, row) => data[row * cols + col]),
  }));
  const names = rowNames && !Object.hasOwn(frame, "name") ? [surveyColumn("name", rowNames)] : [];
  return { ...found, rows, columns: [...names, ...columns, ...numbers] };
}

async function describesColumns(script: Script, source: TableSource): Promise<boolean> {
  if (source.companions) return true;
  // A GEO matrix describes its samples above its first row, and MetaboAnalyst in it.
  const reader = source.samples ? source.reader : { ...source.reader, maxRows: FIRST_ROWS };
  try {
    const { colData = {} } = await new Input(script, { ...source, reader }).matrix();
    return hasLabels(colData);
  } catch (error) {
    // A file that is no matrix may still be a table.
    if (error instanceof EigengeneError && !source.samples) return false;
    throw error;
  }
}

function surveyColumn(name: string, values: ArrayLike<unknown>): ColumnOverview {
  const distinct = new Set<unknown>();
  for (let row = 0; row < values.length && distinct.size <= MOST_LEVELS; row++) {
    if (!isMissing(values[row])) distinct.add(values[row]);
  }
  const isGroups = distinct.size > 1 && distinct.size <= MOST_LEVELS && distinct.size < values.length;
  const levels = isGroups ? [...factor(values as Labels).levels] : undefined;
  return { name, isNumeric: values instanceof Float64Array, levels, values: () => values };
}

export function allColumns({ columns }: Overview): string[] {
  return columns.map(({ name }) => name);
}

export function groupings({ columns }: Overview): string[] {
  return columns.filter(({ levels }) => levels).map(({ name }) => name);
}

/** The columns of numbers: those that look like measurements, then those that may be codes, then any that number the rows. */
export function measurements({ columns }: Overview): string[] {
  const doubtOf = (column: ColumnOverview, place: number): number => {
    if (place < FIRST_COLUMNS && numbersRows(column)) return 2;
    return column.levels ? 1 : 0;
  };
  return columns
    .filter(({ isNumeric }) => isNumeric)
    .map((column, place) => ({ name: column.name, doubt: doubtOf(column, place) }))
    .sort((a, b) => a.doubt - b.doubt)
    .map(({ name }) => name);
}

/** By its name, or as consecutive whole numbers in any order. */
export function numbersRows({ name, values }: ColumnOverview): boolean {
  const sorted = Float64Array.from(values() as ArrayLike<number>).sort();
  return IDENTIFIER.test(name) || (Number.isInteger(sorted[0]) && countsUp(sorted));
}
