import Papa from "papaparse";
import type { Matrix } from "../core/index.js";

/** A column's value in each row. */
export type CsvColumn = (row: number) => string | number;

const PIECE_BYTES = 2 ** 18;

const DECIMALS = 6;
const UNIT = 10 ** DECIMALS;

/** Below this, a number's whole part and its decimals are both small integers, and it takes at most 17 bytes. */
const LARGEST_PLAIN_NUMBER = 999_999_999;
const PLAIN_NUMBER_BYTES = 17;

const [ZERO, MINUS, POINT, COMMA, NEWLINE] = Buffer.from("0-.,\n");

/** Text that starts like a spreadsheet formula gets an apostrophe before it. */
const FORMAT = { escapeFormulae: /^[=+\-@\t\r\n]/ };

/** A table as CSV, in pieces, so that it is never whole in memory. Numbers get six decimals at most. */
export function* csvPieces(rows: number, columns: Record<string, CsvColumn>): Generator<Uint8Array> {
  const readers = Object.values(columns);
  const text = new CsvText();
  text.addLine(Object.keys(columns));
  for (let row = 0; row < rows; row++) {
    text.addLine(readers.map((read) => read(row)));
    if (text.length >= PIECE_BYTES) yield text.take();
  }
  yield text.take();
}

/** The columns of a matrix, named `prefix` and their number from 1. */
export function numberedColumns(prefix: string, { cols, data }: Matrix): Record<string, CsvColumn> {
  const columns: Record<string, CsvColumn> = {};
  for (let col = 0; col < cols; col++) columns[`${prefix}${col + 1}`] = (row) => data[row * cols + col];
  return columns;
}

/** Lines as bytes. A million cells have fifty million scores, and making a string of each would take most of the time. */
class CsvText {
  length = 0;
  private bytes = Buffer.alloc(PIECE_BYTES);

  addLine(values: (string | number)[]): void {
    for (const value of values) {
      if (typeof value === "string") this.addText(Papa.unparse([[value]], FORMAT));
      else if (Math.abs(value) < LARGEST_PLAIN_NUMBER) this.addNumber(Math.round(value * UNIT));
      else this.addText(String(Math.round(value * UNIT) / UNIT));
      this.bytes[this.length++] = COMMA;
    }
    this.bytes[this.length - 1] = NEWLINE;
  }

  /** Hands over the lines so far. */
  take(): Uint8Array {
    const piece = Buffer.from(this.bytes.subarray(0, this.length));
    this.length = 0;
    return piece;
  }

  /** Makes room for a field and the separator after it. */
  private reserve(bytes: number): void {
    if (this.length + bytes >= this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * (this.length + bytes));
  }

  private addText(text: string): void {
    this.reserve(Buffer.byteLength(text));
    this.length += this.bytes.write(text, this.length);
  }

  private addNumber(millionths: number): void {
    this.reserve(PLAIN_NUMBER_BYTES);
    if (millionths < 0) this.bytes[this.length++] = MINUS;
    const whole = Math.floor(Math.abs(millionths) / UNIT);
    const fraction = Math.abs(millionths) - whole * UNIT;
    let digits = 1;
    for (let limit = 10; limit <= whole; limit *= 10) digits++;
    this.addDigits(whole, digits);
    if (fraction === 0) return;
    this.bytes[this.length++] = POINT;
    this.addDigits(fraction, DECIMALS);
    while (this.bytes[this.length - 1] === ZERO) this.length--;
  }

  private addDigits(value: number, digits: number): void {
    for (let at = digits - 1, rest = value | 0; at >= 0; at--, rest = (rest / 10) | 0) {
      this.bytes[this.length + at] = ZERO + (rest % 10);
    }
    this.length += digits;
  }
}
