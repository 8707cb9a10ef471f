// The numbers of a table as two sides, its rows and its columns, so that each rule is written once for both.
// A "line" is one row or one column, and its "positions" are the lines of the other side.
import { addUp, gatherer, type NumberGrid, type Totals } from "./grid.js";

/** What a rule has found out about a line. */
export interface Finding {
  /** The line's place on its side. */
  at: number;
  /** What the line is, as in "the sum of the others". */
  reason: string;
  /** `"label"` and `"name"` if its numbers are codes for groups or for individuals; `"doubt"` if the user must decide. */
  kind?: "label" | "name" | "doubt";
}

export type Detector = (side: GridSide) => Finding[];

export class GridSide {
  readonly noun: "row" | "column";
  /** Where each line is in the grid. */
  readonly indices: Int32Array;
  /** `""` for a line that has none. */
  readonly names: string[];
  readonly count: number;
  readonly sums: Float64Array;
  readonly squares: Float64Array;
  /** How many values of each line are not zero. */
  readonly detected: Float64Array;
  /** How many are negative or not whole. */
  readonly nonCounts: Float64Array;
  readonly missing: Float64Array;
  across: GridSide = this;
  readonly grid: NumberGrid;

  constructor(grid: NumberGrid, noun: GridSide["noun"], indices: Int32Array, totals: Totals) {
    const count = indices.length;
    this.grid = grid;
    this.noun = noun;
    this.indices = indices;
    this.count = count;
    this.names = new Array<string>(count);
    for (let at = 0; at < count; at++) {
      this.names[at] = noun === "row" ? (grid.labels?.[indices[at]] ?? "") : grid.columns[indices[at]].name;
    }
    this.sums = totals.sums;
    this.squares = totals.squares;
    this.detected = totals.detected;
    this.nonCounts = totals.nonCounts;
    this.missing = totals.missing;
  }

  /** The values of some lines, whose places rise. It takes a pass over the grid, so ask for all of them at once. */
  lines(wanted: number[]): Float64Array[] {
    const indices = wanted.map((at) => this.indices[at]);
    return readLines(this.grid, this.noun, indices, this.across.indices);
  }

  /** The places of the lines that pass a test. */
  where(test: (at: number) => boolean): number[] {
    const places: number[] = [];
    for (let at = 0; at < this.count; at++) if (test(at)) places.push(at);
    return places;
  }
}

/** The place of the value that is largest in size, not counting the one at `except`. */
export function placeOfLargest(values: Float64Array, except = -1): number {
  let best = except === 0 ? 1 : 0;
  for (let at = best; at < values.length; at++) {
    if (Math.abs(values[at]) > Math.abs(values[best]) && at !== except) best = at;
  }
  return best;
}

export function totalOf(values: Float64Array): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

/** The two sides of some rows and columns of a grid, with their totals. */
export function sidesOf(
  grid: NumberGrid,
  rowIndices: Int32Array,
  colIndices: Int32Array,
): Record<GridSide["noun"], GridSide> {
  const [ofRows, ofColumns] = addUp(grid, rowIndices, colIndices);
  const [rows, columns] = [
    new GridSide(grid, "row", rowIndices, ofRows),
    new GridSide(grid, "column", colIndices, ofColumns),
  ];
  rows.across = columns;
  columns.across = rows;
  return { row: rows, column: columns };
}

/** Some rows or columns of a grid, at some of their positions. Both lists rise. */
export function readLines(
  grid: NumberGrid,
  noun: GridSide["noun"],
  indices: number[],
  positions: Int32Array,
): Float64Array[] {
  if (indices.length === 0) return [];
  const lines = indices.map(() => new Float64Array(positions.length).fill(NaN));
  const [rows, cols] = noun === "row" ? [indices, positions] : [positions, indices];
  const gather = gatherer(Array.from(cols, (col) => grid.columns[col]));
  const values = new Float64Array(cols.length);
  let at = 0;
  grid.numbers.forEach((row, numbers, start) => {
    if (row !== rows[at]) return;
    gather(row, numbers, start, noun === "row" ? lines[at] : values, 0);
    if (noun === "column") for (let col = 0; col < values.length; col++) lines[col][at] = values[col];
    at++;
  });
  return lines;
}
