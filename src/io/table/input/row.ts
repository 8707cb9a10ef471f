// A row of a table. It stays bytes until its fields are asked for, which for most rows is never.
import { decodeUtf8 } from "../../source/text.js";

/** The fields of some rows in UTF-8, with a zero byte after each. */
export class FieldBytes {
  bytes: Uint8Array;
  private text: string | undefined;

  constructor(bytes = new Uint8Array()) {
    this.bytes = bytes;
  }

  decode(start: number, end: number): string {
    this.text ??= decodeUtf8(this.bytes);
    const isAscii = this.text.length === this.bytes.length;
    return isAscii ? this.text.slice(start, end) : decodeUtf8(this.bytes.subarray(start, end));
  }
}

/** A line of text, or a row of a sheet. */
export class Row {
  /** Its number from 1. */
  readonly line: number;
  /** How many fields it has in the file. */
  readonly width: number;
  /**
   * Whether it is plainly no comment, marker, note or empty row, so that nothing need look at its fields to tell. It then
   * has a letter or a digit in two fields, or in its only one, and no #, ! or ` before the first of those.
   */
  readonly isOrdinary: boolean;
  /** Where it lies in `source`. */
  readonly start: number;
  readonly end: number;
  readonly source: FieldBytes | undefined;
  private decoded: string[] | undefined;

  constructor(line: number, width: number, isOrdinary: boolean, start: number, end: number, source?: FieldBytes) {
    this.line = line;
    this.width = width;
    this.isOrdinary = isOrdinary;
    this.start = start;
    this.end = end;
    this.source = source;
    this.decoded = undefined;
  }

  static of(line: number, fields: string[]): Row {
    const row = new Row(line, fields.length, false, 0, 0);
    row.decoded = fields;
    return row;
  }

  get fields(): string[] {
    return (this.decoded ??= this.decode());
  }

  private decode(): string[] {
    const text = this.source?.decode(this.start, this.end - 1) ?? "";
    return this.width === 1 ? [text] : text.split("\0");
  }

  /** One of the first fields, without decoding the rest. It is empty if the row ends before it. */
  field(col: number): string {
    const { source, decoded } = this;
    if (decoded || !source || col >= this.width) return decoded?.[col] ?? "";
    let { start } = this;
    for (let passed = 0; passed < col; start++) if (source.bytes[start] === 0) passed++;
    return source.decode(start, source.bytes.indexOf(0, start));
  }

  /** How many fields it has, without the empty ones at its end. */
  get extent(): number {
    if (this.source) {
      const { bytes } = this.source;
      let last = this.end - 2;
      while (last >= this.start && bytes[last] === 0) last--;
      const endsVisibly = last >= this.start && bytes[last] > 0x20 && bytes[last] < 0x7f;
      if (endsVisibly) return this.width - (this.end - 2 - last);
    }
    return this.fields.findLastIndex(isFilled) + 1;
  }

  /** Whether no line lies between it and a row above, whose quoted fields may take several. */
  follows({ line, source, start, end }: Row): boolean {
    if (this.line === line + 1) return true;
    const breaks = source?.bytes.subarray(start, end).filter((byte) => byte === 0x0a).length ?? 0;
    return this.line === line + breaks + 1;
  }

  /** The same row with a `source`, which that of a sheet lacks. */
  encoded(): Row {
    if (this.source) return this;
    const bytes = new TextEncoder().encode(this.fields.map((field) => `${field.replaceAll("\0", "")}\0`).join(""));
    return new Row(this.line, this.fields.length, false, 0, bytes.length, new FieldBytes(bytes));
  }
}

export function isFilled(field: string): boolean {
  return field.trim() !== "";
}
