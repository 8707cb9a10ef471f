// From the bytes of delimited text to its rows.
import * as kernels from "#generated/kernels";
import { withScope } from "../../../engine/index.js";
import { SPARE_BYTES } from "../../powers.js";
import { decodeUtf8, joinBytes, lastLineEnd, lengthOf } from "../../source/text.js";
import { FieldBytes, Row } from "./row.js";

/** The kernel is called again after so many, so that its room for them need not suit the worst case. */
const ROWS_OF_CALL = 2 ** 13;

/** The numbers in the kernel's `Row` and `Cursor`. */
const ROW_LENGTH = 5;
const CURSOR_LENGTH = 4;

export interface Split {
  rows: Row[];
  /** The first row in which a quotation mark that encloses no whole field has swallowed a line end. */
  misquoted?: Row;
  /** What follows the last whole row, and the line on which that starts. */
  rest: Uint8Array;
  line: number;
  /** Whether the next row has a zero byte, which no text has. */
  hasZero: boolean;
}

/** `text` is UTF-8 in pieces, and starts at `line`. */
export function splitRows(caller: string, text: Uint8Array[], delimiter: string, line: number): Split {
  const split = splitByStandard(caller, text, delimiter, line);
  return split.hasBackslash ? splitByStandard(caller, doubleEscapedQuotes(text, delimiter), delimiter, line) : split;
}

function splitByStandard(
  caller: string,
  pieces: Uint8Array[],
  delimiter: string,
  line: number,
): Split & { hasBackslash: boolean } {
  return withScope(caller, (scope) => {
    const length = lengthOf(pieces);
    // A copy into shared memory goes byte by byte unless both sides are aligned alike. The first piece is a short rest.
    const margin = -pieces[0].length & 7;
    const text = scope.reserve(Uint8Array, margin + length + SPARE_BYTES).part(margin);
    joinBytes(pieces, text.view)[length] = 0;
    const delimiterBytes = scope.upload(Uint8Array, new TextEncoder().encode(delimiter));
    const job = {
      text,
      length,
      delimiter: delimiterBytes,
      delimiterLength: delimiterBytes.length,
      fields: scope.reserve(Uint8Array, length + SPARE_BYTES),
      rows: scope.reserve(Int32Array, ROW_LENGTH * ROWS_OF_CALL),
      mostRows: ROWS_OF_CALL,
      cursor: scope.allocate(Int32Array, CURSOR_LENGTH),
    };

    const found: RowsFound = { rows: [], line };
    const source = new FieldBytes();
    for (let count = ROWS_OF_CALL; count === ROWS_OF_CALL;) {
      count = scope.call(kernels.splitRows, job);
      addRows(found, job.rows.view.subarray(0, ROW_LENGTH * count), source);
    }
    const [read, written, stop, hasBackslash] = job.cursor.view;
    source.bytes = job.fields.part(0, written).download();
    const rest = text.part(read, length).download();
    return { ...found, rest, hasZero: stop === kernels.SplitStop.ZeroByte, hasBackslash: hasBackslash !== 0 };
  });
}

type RowsFound = Pick<Split, "rows" | "misquoted" | "line">;

function addRows(found: RowsFound, records: Int32Array, source: FieldBytes): void {
  let start = found.rows.at(-1)?.end ?? 0;
  for (let at = 0; at < records.length; at += ROW_LENGTH) {
    const end = records[at];
    const width = records[at + 1];
    const lines = records[at + 2];
    const hasLooseQuote = records[at + 3] !== 0;
    const isOrdinary = records[at + 4] !== 0;
    const row = new Row(found.line, width, isOrdinary, start, end, source);
    // A loose mark is harmless within a line.
    if (hasLooseQuote && lines > 1) found.misquoted ??= row;
    found.rows.push(row);
    found.line += lines;
    start = end;
  }
}

/**
 * R's `write.table` puts a backslash before a quotation mark where RFC 4180 doubles it. A path may end in a backslash,
 * so a line is taken as R's only if its marks enclose whole fields that way and not the other.
 */
function doubleEscapedQuotes(pieces: Uint8Array[], delimiter: string): Uint8Array[] {
  const bytes = joinBytes(pieces);
  const end = lastLineEnd(bytes) + 1;
  const edge = `[\\${delimiter}]`;
  const quotedField = new RegExp(`(?<=^|${edge}) ?"[^"]*(?:""[^"]*)*"(?=${edge}|$)`, "g");
  const isSound = (line: string): boolean => !line.replace(quotedField, "").includes('"');
  const lines = decodeUtf8(bytes.subarray(0, end)).replace(/[^\r\n]+/g, (line) => {
    const doubled = line.replaceAll('\\"', '""');
    return doubled !== line && !isSound(line) && isSound(doubled) ? doubled : line;
  });
  return [new TextEncoder().encode(lines), bytes.subarray(end)];
}
