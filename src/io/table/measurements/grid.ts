// The numeric columns of a table, wherever its reader keeps them, and the totals of their rows and columns.
import * as kernels from "#generated/kernels";
import { withScope } from "../../../engine/index.js";
import type { ParsedColumn } from "../dealer.js";

/** Rows of numbers that can be gone through again. */
export interface StoredRows {
  forEach(visit: (row: number, numbers: Float64Array, start: number) => void): void;
}

export interface NumericColumn extends ParsedColumn {
  values: Float64Array | number;
}

export function isNumericColumn(column: ParsedColumn): column is NumericColumn {
  return !Array.isArray(column.values);
}

/** The numeric columns of a table, with the names by which their rows and columns are judged. */
export interface NumberGrid {
  caller: string;
  numbers: StoredRows;
  columns: NumericColumn[];
  /** What each row is called, if a column says so. */
  labels?: string[];
  /** The title of that column. */
  corner?: string;
  /** Whether a column of the table names chromosomes. */
  hasChromosomes?: boolean;
}

/** Copies the values that some columns have in a row that `StoredRows` visits into `values`, from `place` on. */
type Gather = (row: number, numbers: Float64Array, start: number, values: Float64Array, place: number) => void;

export function gatherer(columns: NumericColumn[]): Gather {
  const places = new Int32Array(columns.map(({ values }) => (typeof values === "number" ? values : 0)));
  // A column that was found to be numeric only at its end has an array of its own, which puts its place right.
  const late: [col: number, values: Float64Array][] = [];
  columns.forEach(({ values }, col) => typeof values !== "number" && late.push([col, values]));
  return (row, numbers, start, values, place) => {
    for (let col = 0; col < places.length; col++) values[place + col] = numbers[start + places[col]];
    for (let at = 0; at < late.length; at++) values[place + late[at][0]] = late[at][1][row];
  };
}

const TOTALS = ["sums", "squares", "detected", "nonCounts", "missing"] as const;

export type Totals<Values = Float64Array> = Record<(typeof TOTALS)[number], Values>;

/** The kernel takes about so many values at a time, which stay in the cache. */
const BATCH_VALUES = 2 ** 14;

/** The totals of some rows and of some columns, where they cross. Both lists rise. */
export function addUp(
  grid: NumberGrid,
  rowIndices: Int32Array,
  colIndices: Int32Array,
): [rows: Totals, columns: Totals] {
  return withScope(grid.caller, (scope) => {
    const cols = colIndices.length + (colIndices.length % 2);
    const height = Math.min(Math.ceil(BATCH_VALUES / cols), rowIndices.length);
    const values = scope.allocate(Float64Array, height * cols);
    const ofRows = makeTotals(() => scope.reserve(Float64Array, height));
    const ofColumns = makeTotals(() => scope.allocate(Float64Array, cols));
    const ofAllRows = makeTotals(() => new Float64Array(rowIndices.length));
    const gather = gatherer(Array.from(colIndices, (col) => grid.columns[col]));
    const { view } = values;
    let [top, rows] = [0, 0];
    function addBatch(): void {
      scope.call(kernels.addToTotals, { values, rows, cols, ofRows, ofColumns });
      for (const name of TOTALS) ofAllRows[name].set(ofRows[name].part(0, rows).view, top);
      top += rows;
      rows = 0;
    }
    grid.numbers.forEach((row, numbers, start) => {
      if (row !== rowIndices[top + rows]) return;
      gather(row, numbers, start, view, cols * rows++);
      if (rows === height) addBatch();
    });
    addBatch();
    return [ofAllRows, makeTotals((name) => ofColumns[name].part(0, colIndices.length).download())];
  });
}

function makeTotals<Values>(make: (name: keyof Totals) => Values): Totals<Values> {
  return Object.fromEntries(TOTALS.map((name) => [name, make(name)])) as Totals<Values>;
}
