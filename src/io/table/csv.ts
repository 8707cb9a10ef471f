// Writes delimited text, as in RFC 4180 but with LF for a line end. The kernel prints the numbers and joins the fields.
import * as kernels from "#generated/kernels";
import { type Factor, isFactor, type Label, type Matrix } from "../../core/index.js";
import { type Scope, withScope } from "../../engine/index.js";
import { SPARE_BYTES, uploadPowers } from "../powers.js";

/** A column's title, and its values. They are every `stride`th of the array, as in a column of a matrix. */
export type CsvColumn = [title: string, values: Factor | ArrayLike<Label>, stride?: number];

export interface CsvFormat {
  delimiter?: string;
  /** Whether numbers get six decimals at most, rather than every digit. */
  rounded?: boolean;
  /** Without them, the lines go on a table that has been begun. */
  withTitles?: boolean;
}

/** The fields in a piece, which with their text stay in the cache, and those in a task. */
const PIECE_FIELDS = 2 ** 16;
const TASK_FIELDS = 2 ** 10;

/** About how many operations it takes to print a number. */
const WORK_OF_FIELD = 100;

/** Text that starts like a formula gets an apostrophe, as does such text that has one, so that reading can undo it. */
const FORMULA = /^'*(\s*[=+\-@]|[\t\r\n])/;

/** A spreadsheet may split at another delimiter than the file's, and so start a cell within the text. */
const NEEDS_QUOTES = /[,;\t|"\r\n\ufeff]|^$|^ | $/;

/** A table in pieces of whole lines, so that it is never whole in memory. */
export function* csvPieces(
  caller: string,
  rows: number,
  columns: CsvColumn[],
  { delimiter = ",", rounded = false, withTitles = true }: CsvFormat,
): Generator<Uint8Array<ArrayBuffer>> {
  const format = { delimiter, rounded };
  const titles = columns.map(([title]) => escaped(title, delimiter));
  if (withTitles) yield new TextEncoder().encode(`${titles.join(delimiter)}\n`);
  const height = rowsWith(PIECE_FIELDS, columns);
  for (let top = 0; top < rows; top += height) {
    yield withScope(caller, (scope) => printPiece(scope, columns, top, Math.min(height, rows - top), format));
  }
}

/** The columns of a matrix, named `prefix` and their number from 1. */
export function numberedColumns(prefix: string, { cols, data }: Matrix): CsvColumn[] {
  return Array.from({ length: cols }, (_, col) => [`${prefix}${col + 1}`, data.subarray(col), cols]);
}

function rowsWith(fields: number, columns: CsvColumn[]): number {
  return Math.ceil(fields / Math.max(columns.length, 1));
}

function escaped(text: string, delimiter: string): string {
  const isFormula = FORMULA.test(text);
  if (!isFormula && !NEEDS_QUOTES.test(text) && !text.includes(delimiter)) return text;
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function printPiece(
  scope: Scope,
  columns: CsvColumn[],
  top: number,
  rows: number,
  { delimiter, rounded }: { delimiter: string; rounded: boolean },
): Uint8Array<ArrayBuffer> {
  const cols = columns.length;
  const values = scope.reserve(Float64Array, rows * cols);
  const lengths = scope.allocate(Int32Array, rows * cols);
  const fields = new PrintedFields(values.view, lengths.view, rows, delimiter);
  columns.forEach((column, col) => fields.setColumn(col, column, top));

  const grain = rowsWith(TASK_FIELDS, columns);
  const starts: number[] = [];
  let room = 0;
  for (let row = 0; row < rows; row++) {
    if (row % grain === 0) starts.push((room += SPARE_BYTES));
    room += fields.textInRow[row] + cols * (kernels.LONGEST_NUMBER + 1) + 1;
  }
  const lines = {
    tasks: starts.length,
    bytes: scope.reserve(Uint8Array, room + SPARE_BYTES),
    starts: scope.upload(Int32Array, starts),
    lengths: scope.reserve(Int32Array, starts.length),
  };
  const texts = scope.upload(Uint8Array, fields.texts);
  const layout = { cols, delimiter: delimiter.charCodeAt(0), isRounded: rounded };
  const job = { powers: uploadPowers(scope), values, lengths, texts, lines, ...layout };
  scope.parallel(kernels.printRows, job, { items: rows, grain, work: rows * cols * WORK_OF_FIELD });
  return lines.bytes.part(0, scope.call(kernels.joinLines, lines)).download() as Uint8Array<ArrayBuffer>;
}

/** Fills in the fields of some rows as the kernel takes them. */
class PrintedFields {
  /** The bytes of all the texts, one after another. */
  texts = new Uint8Array(SPARE_BYTES);
  readonly textInRow: Int32Array;
  private end = 0;
  private readonly values: Float64Array;
  private readonly lengths: Int32Array;
  private readonly rows: number;
  private readonly cols: number;
  private readonly delimiter: string;
  private readonly encoder = new TextEncoder();

  constructor(values: Float64Array, lengths: Int32Array, rows: number, delimiter: string) {
    this.values = values;
    this.lengths = lengths;
    this.rows = rows;
    this.cols = values.length / rows;
    this.delimiter = delimiter;
    this.textInRow = new Int32Array(rows);
  }

  setColumn(col: number, column: CsvColumn, top: number): void {
    const { values, rows, cols } = this;
    const [, source, stride = 1] = column;
    if (source instanceof Float64Array) {
      for (let row = 0; row < rows; row++) values[row * cols + col] = source[(top + row) * stride];
    } else if (isFactor(source)) {
      for (let row = 0; row < rows; row++) this.setLabel(row, col, source.levels[source.codes[top + row]]);
    } else {
      for (let row = 0; row < rows; row++) this.setLabel(row, col, source[(top + row) * stride]);
    }
  }

  private setLabel(row: number, col: number, label: Label): void {
    if (typeof label === "string") this.setText(row, col, escaped(label, this.delimiter));
    else if (typeof label === "boolean") this.setText(row, col, label ? "TRUE" : "FALSE");
    else this.values[row * this.cols + col] = label ?? NaN;
  }

  private setText(row: number, col: number, text: string): void {
    const length = this.append(text);
    this.values[row * this.cols + col] = this.end;
    this.lengths[row * this.cols + col] = length;
    this.textInRow[row] += length;
    this.end += length;
  }

  /** Writes a text after the others, and gives its length in bytes. */
  private append(text: string): number {
    const needed = this.end + 3 * text.length + SPARE_BYTES;
    if (needed > this.texts.length) {
      const larger = new Uint8Array(2 * needed);
      larger.set(this.texts);
      this.texts = larger;
    }
    const { texts, end } = this;
    // A call of the encoder takes as long as copying fifty characters of ASCII.
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 0x7f) return this.encoder.encodeInto(text, texts.subarray(end)).written;
      texts[end + at] = code;
    }
    return text.length;
  }
}
