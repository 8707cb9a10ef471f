import { inCode } from "../../core/index.js";
import type { Table, TableColumn } from "./column.js";
import type { TableFile } from "./input/file.js";
import type { ParsedColumn } from "./dealer.js";

/** They are held twice, once as they came and once in the result. */
const MOST_NUMBERS = 2 ** 28;

const ROWS_TOGETHER = 128;

/** Keeps the rows of numbers as they come. */
export class NumberRows {
  private readonly blocks: Float64Array[] = [];
  private width = 0;
  private size = 0;
  private readonly file: TableFile;

  constructor(file: TableFile) {
    this.file = file;
  }

  readonly take = (numbers: Float64Array, width: number): void => {
    this.blocks.push(numbers);
    this.width = width;
    this.size += numbers.length;
    if (this.size <= MOST_NUMBERS) return;
    throw this.file.refusal(
      "has over 2 GiB of numbers.",
      ["split it", inCode("read counts with readCounts")],
      "limit-exceeded",
    );
  };

  /** Calls `visit` with the index of each row, and the array and place in which it starts. */
  forEach(visit: (row: number, numbers: Float64Array, start: number) => void): void {
    let row = 0;
    for (const block of this.blocks) {
      for (let start = 0; start < block.length; start += this.width) visit(row++, block, start);
    }
  }

  /** The columns with their values in place. */
  table(columns: ParsedColumn[], rows: number): Table {
    const gathered: Float64Array[] = [];
    const entries = columns.map(({ name, values }): [string, TableColumn] => [
      name,
      typeof values === "number" ? (gathered[values] = new Float64Array(rows)) : values,
    ]);
    let top = 0;
    for (const block of this.width > 0 ? this.blocks : []) {
      copyColumns(block, gathered, top);
      top += block.length / this.width;
    }
    return Object.fromEntries(entries);
  }
}

/** Copies rows of numbers into columns from the row `top` on, a few at a time so that they stay in the cache. */
function copyColumns(block: Float64Array, columns: Float64Array[], top: number): void {
  const width = columns.length;
  const rows = block.length / width;
  for (let first = 0; first < rows; first += ROWS_TOGETHER) {
    const end = Math.min(first + ROWS_TOGETHER, rows);
    for (let col = 0; col < width; col++) {
      const column = columns[col];
      for (let row = first; row < end; row++) column[top + row] = block[row * width + col];
    }
  }
}
