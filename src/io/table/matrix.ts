// A table as a matrix: its measurements, their names, and what describes its rows and its columns.
import {
  type AsyncSteps,
  type Diagnostic,
  type Names,
  note,
  pickEntries,
  say,
  unifySpellings,
} from "../../core/index.js";
import { makeUnique } from "../counts/names.js";
import type { Table, TableColumn } from "./column.js";
import type { ParsedColumn, ColumnPlan } from "./dealer.js";
import { describeSamples } from "./geo.js";
import { columnNames, NAMES_TITLE } from "./heading.js";
import type { TableFile } from "./input/file.js";
import { type MatrixColumns, type MatrixSettings, parseColumns } from "./matrix-columns.js";
import { type Aside, decideMeasurements, type Decision, describeAsides, requireNames } from "./measurements/decide.js";
import { type NumberGrid, isNumericColumn, type StoredRows, type NumericColumn } from "./measurements/grid.js";
import { readLines } from "./measurements/sides.js";
import { CHROMOSOME, LABELS } from "./measurements/vocabulary.js";
import { looksNumeric, Notation } from "./values.js";
import type { Refusal } from "../source/file.js";

/** Where a reader keeps the rows of numbers. */
export interface NumberStore extends StoredRows, Pick<ColumnPlan, "take"> {}

/** A table as a matrix, without the numbers that its reader has taken. */
export interface MatrixLayout extends Names {
  rows: number;
  /** For each row of numbers, its row in the matrix, or -1 if it was set aside. */
  rowOf: Int32Array;
  measurements: NumericColumn[];
  rowData: Table;
  colData: Table;
  /** The title of the row names. */
  corner?: string;
  /** What was set aside. */
  diagnostics: Diagnostic[];
}

type NamedColumn = [name: string, values: TableColumn];

export async function* parseMatrix(
  file: TableFile,
  settings: MatrixSettings,
  numbers: NumberStore,
): AsyncSteps<MatrixLayout> {
  const table = yield* parseColumns(file, settings, numbers.take);
  const { columns, namer } = table;
  const texts = columns.filter((column) => !isNumericColumn(column) && column !== namer);
  const grid: NumberGrid = {
    caller: file.caller,
    numbers,
    columns: columns.filter(isNumericColumn),
    labels: asNames(namer ?? texts.at(0)),
    corner: namer?.name,
    hasChromosomes: columns.some(({ name }) => CHROMOSOME.test(name)),
  };
  const { kept, asides } = chooseMeasurements(table, grid, settings, file.refusal);
  const measurements = Array.from(kept.column, (col) => grid.columns[col]);
  const titles = measurements.map(({ name }) => name);
  const rowOf = new Int32Array(table.rows).fill(-1);
  kept.row.forEach((index, row) => (rowOf[index] = row));
  const ofKeptRows = <Values extends TableColumn>(values: Values): Values =>
    kept.row.length === table.rows ? values : (pickEntries(values, kept.row) as Values);

  const rowData = uniquelyNamed([
    ...texts.map(({ name, values }): NamedColumn => [name, ofKeptRows(values as TableColumn)]),
    ...annotate(grid, asides, "column", kept.row),
  ]);
  const labels = readLabelRows(table, titles, new Notation(settings));
  const colData = uniquelyNamed([
    ...Object.entries(describeSamples(table.series, titles)),
    ...labels,
    ...annotate(grid, asides, "row", kept.column),
  ]);
  const codes = texts.filter((column) => isCodes(column, settings));
  const diagnostics = [
    ...labels.map(([name]) => note("label-row", say`Took the row ${{ row: name }} as labels of the columns.`)),
    ...describeAsides(
      [...codes.map(({ name }) => ({ noun: "column" as const, name, reason: "labels" })), ...asides],
      settings,
    ),
  ];

  const layout: MatrixLayout = {
    rows: kept.row.length,
    rowOf,
    measurements,
    rowData,
    colData,
    corner: namer?.name,
    diagnostics,
  };
  const rowNames = namer && grid.labels?.map((name) => name || "NA");
  if (rowNames) layout.rowNames = ofKeptRows(rowNames);
  else if (settings.rowNames === undefined) layout.rowNames = namesFromNumbers(asides, rowData, columns[0].name);
  if (table.heading.hasHeader) layout.colNames = titles;
  return layout;
}

function chooseMeasurements(
  table: MatrixColumns,
  grid: NumberGrid,
  settings: MatrixSettings,
  refusal: Refusal,
): Decision {
  const { keep = [], setAside, columnTypes = [], rowNames, annotations } = settings;
  const titles = table.columns.map(({ name }) => name);
  const labelRows = table.labelRows.map(({ name }) => name);
  requireNames(settings, () => [...titles, ...(grid.labels ?? []), ...labelRows], refusal);

  // To call a column numeric, or to say that it names no rows, is to keep it.
  const typed = [...columnTypes].flatMap(([name, type]) => (type === "number" ? [name] : []));
  const unnaming = rowNames === false && NAMES_TITLE.test(titles[0]) ? [titles[0]] : [];
  const options = { keep: [...keep, ...typed, ...unnaming], setAside };
  return decideMeasurements(grid, table.rows, options, annotations ? ["row"] : ["row", "column"], refusal);
}

/** Whether a column is text only because of its title. */
function isCodes({ name, values }: ParsedColumn, { annotations, columnTypes }: MatrixSettings): boolean {
  if (annotations || columnTypes?.has(name) || !LABELS.test(name) || CHROMOSOME.test(name)) return false;
  return (values as unknown[]).every((label) => label === null || looksNumeric(String(label)));
}

function asNames(column: ParsedColumn | undefined): string[] | undefined {
  return (column?.values as unknown[] | undefined)?.map((name) => String(name ?? ""));
}

function readLabelRows({ labelRows, heading }: MatrixColumns, titles: string[], notation: Notation): NamedColumn[] {
  return labelRows.map(({ name, row }) => {
    const fieldOf = new Map(columnNames(heading).map((title, col) => [title, row.fields[col]]));
    return [name, unifySpellings(titles.map((title) => notation.text(fieldOf.get(title) ?? "")))];
  });
}

/** The lines of one side that were set aside, at the positions that were kept. */
function annotate(grid: NumberGrid, asides: Aside[], noun: Aside["noun"], positions: Int32Array): NamedColumn[] {
  const ofSide = asides.filter((aside) => aside.noun === noun).sort((a, b) => a.index - b.index);
  const indices = ofSide.map(({ index }) => index);
  return readLines(grid, noun, indices, positions).map((values, at) => {
    const { name, kind } = ofSide[at];
    return [name, kind === "label" ? Array.from(values, (code) => (Number.isNaN(code) ? null : String(code))) : values];
  });
}

function uniquelyNamed(entries: NamedColumn[]): Table {
  const names = makeUnique(entries.map(([name]) => name));
  return Object.fromEntries(entries.map(([, values], at) => [names[at], values]));
}

/** Where no text names the rows, a first column of identifiers does, if they are all different. */
function namesFromNumbers(asides: Aside[], rowData: Table, first: string): string[] | undefined {
  if (!asides.some(({ noun, name, kind }) => noun === "column" && name === first && kind === "name")) return undefined;
  const names = Array.from(rowData[first] as Float64Array, String);
  return new Set(names).size === names.length ? names : undefined;
}
