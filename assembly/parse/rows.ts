// Splits delimited text into rows of fields, with the quotation marks of RFC 4180. Each field is copied without its
// quotes and ended by a zero byte, so that nothing after this need know how the file was delimited.
import {
  BACKSLASH,
  BACKTICK,
  COMMA,
  EXCLAMATION,
  HASH,
  LOWER_A,
  LOWER_CASE_BIT,
  NEWLINE,
  QUOTE,
  RETURN,
  SPACE,
  TAB,
} from "../support/ascii";
import { Pointer } from "../support/pointer";
import { digitAt } from "./decimal";

/** What ended a row, or the splitting. */
export enum Stop {
  LineEnd,
  EndOfText,
  ZeroByte,
}

const NO_BYTE_OF_UTF8: u8 = 0xff;
const LETTERS: u32 = 26;


@unmanaged
class SplitJob {
  /** UTF-8, with a zero byte after its `length`. */
  text: Pointer<u8>;
  length: i32;
  /** The bytes of one character. A space stands for any run of spaces and tabs. */
  delimiter: Pointer<u8>;
  delimiterLength: i32;
  /** Receives the fields, which are never longer than the text. */
  fields: Pointer<u8>;
  /** Receives a `Row` for each, until there are `mostRows`. */
  rows: Pointer<i32>;
  mostRows: i32;
  /** A `Cursor`, which is left at the end of the last whole row. */
  cursor: Pointer<i32>;
}


@unmanaged
class Cursor {
  /** The places in `text` and in `fields`. */
  read: i32;
  written: i32;
  stop: Stop;
  /** Whether a quotation mark has followed a backslash, which is how R escapes one. */
  hasBackslash: i32;
}


@unmanaged
class Row {
  /** Where it ends in `fields`. */
  end: i32;
  width: i32;
  lines: i32;
  /** Whether it has a quotation mark that does not enclose a whole field. */
  hasLooseQuote: i32;
  /** See the host's `Row`. */
  isOrdinary: i32;
}

/** Gives the number of rows. */
export function splitRows(job: SplitJob): i32 {
  const cursor = changetype<Cursor>(job.cursor);
  for (let count = 0; count < job.mostRows; count++) {
    const row = changetype<Row>(job.rows.address + count * offsetof<Row>());
    const read = cursor.read;
    const written = cursor.written;
    cursor.stop = splitRow(job, cursor, row);
    if (cursor.stop != Stop.LineEnd) {
      cursor.read = read;
      cursor.written = written;
      return count;
    }
    row.end = cursor.written;
    row.isOrdinary = <i32>isOrdinary(job.fields.from(written), row.end - written, row.width);
  }
  return job.mostRows;
}

function splitRow(job: SplitJob, cursor: Cursor, row: Row): Stop {
  const text = job.text;
  const isSpaced = job.delimiter[0] == SPACE;
  const start = cursor.written;
  row.hasLooseQuote = 0;
  row.width = 1;
  row.lines = 1;
  if (isSpaced) cursor.read += delimiterAt(job, cursor.read);
  while (true) {
    row.width += copyPlain(job, cursor);
    const byte = text[cursor.read];
    if (isLineEnd(byte)) break;
    if (byte == 0) return cursor.read < job.length ? Stop.ZeroByte : Stop.EndOfText;
    if (byte == QUOTE && opensField(job, cursor, start)) {
      copyQuoted(job, cursor, row);
      continue;
    }
    const delimiter = delimiterAt(job, cursor.read);
    cursor.read += max(delimiter, 1);
    if (delimiter == 0) {
      put(job, cursor, byte);
    } else if (!isSpaced || !isLineEnd(text[cursor.read])) {
      put(job, cursor, 0);
      row.width++;
    }
  }
  // The other half of a CRLF may be still to come.
  if (text[cursor.read] == RETURN && cursor.read + 1 == job.length) return Stop.EndOfText;
  passLineEnd(text, cursor);
  put(job, cursor, 0);
  return Stop.LineEnd;
}

/**
 * Copies fields, 16 bytes at a time, up to a quotation mark, a control character or a delimiter that may be longer than
 * a byte. Gives how many fields it ended.
 */
@inline
function copyPlain(job: SplitJob, cursor: Cursor): i32 {
  const text = job.text.from(cursor.read);
  const fields = job.fields.from(cursor.written);
  const first = job.delimiter[0];
  const isOneByte = job.delimiterLength == 1 && first != SPACE;
  const shortDelimiters = i8x16.splat(isOneByte ? first : NO_BYTE_OF_UTF8);
  const longDelimiters = i8x16.splat(isOneByte ? NO_BYTE_OF_UTF8 : first);
  let ended = 0;
  let at = 0;
  while (true) {
    const bytes = text.vector(at);
    const ends = i8x16.eq(bytes, shortDelimiters);
    fields.setVector(at, v128.andnot(bytes, ends));
    const stops = i8x16.bitmask(v128.or(v128.andnot(quotesAndControls(bytes), ends), i8x16.eq(bytes, longDelimiters)));
    const beforeFirstStop = (stops - 1) & ~stops;
    ended += popcnt(i8x16.bitmask(ends) & beforeFirstStop);
    at += stops == 0 ? 16 : ctz(stops);
    if (stops != 0) break;
  }
  advance(cursor, at);
  return ended;
}

/** Whether a quotation mark is first in its field. After a comma it may follow a space, which is then dropped. */
@inline
function opensField(job: SplitJob, cursor: Cursor, rowStart: i32): bool {
  const fields = job.fields;
  const last = cursor.written - 1;
  if (last < rowStart || fields[last] == 0) return true;
  const isAfterSpace = job.delimiter[0] == COMMA && last > rowStart && fields[last] == SPACE && fields[last - 1] == 0;
  if (isAfterSpace) cursor.written = last;
  return isAfterSpace;
}

/** Copies a field up to the quotation mark that closes it, or to a zero byte. */
function copyQuoted(job: SplitJob, cursor: Cursor, row: Row): void {
  const text = job.text;
  cursor.read++;
  while (true) {
    const bytes = text.vector(cursor.read);
    job.fields.setVector(cursor.written, bytes);
    const stops = i8x16.bitmask(quotesAndControls(bytes));
    advance(cursor, ctz(stops | (1 << 16)));
    if (stops == 0) continue;

    const byte = text[cursor.read];
    if (byte == 0) return;
    if (isLineEnd(byte)) {
      passLineEnd(text, cursor);
      put(job, cursor, NEWLINE);
      row.lines++;
      continue;
    }
    cursor.read++;
    if (byte == QUOTE) {
      if (text[cursor.read - 2] == BACKSLASH) cursor.hasBackslash = 1;
      if (text[cursor.read] == QUOTE) cursor.read++;
      else if (reachesFieldEnd(job, cursor)) return;
      else row.hasLooseQuote = 1;
    }
    put(job, cursor, byte);
  }
}

/** Moves to the end of the field, if only blanks lie before it. */
@inline
function reachesFieldEnd(job: SplitJob, cursor: Cursor): bool {
  let at = cursor.read;
  for (; !isLineEnd(job.text[at]) && delimiterAt(job, at) == 0; at++) {
    if (!isBlank(job.text[at])) return false;
  }
  cursor.read = at;
  return true;
}

/** The length of the delimiter at a place, or 0. */
@inline
function delimiterAt(job: SplitJob, at: i32): i32 {
  const text = job.text.from(at);
  let length = 0;
  if (job.delimiter[0] == SPACE) {
    while (isBlank(text[length])) length++;
    return length;
  }
  while (length < job.delimiterLength && text[length] == job.delimiter[length]) length++;
  return length == job.delimiterLength ? length : 0;
}

function isOrdinary(fields: Pointer<u8>, length: i32, width: i32): bool {
  let filled = 0;
  for (let at = 0; at < length; at++) {
    const byte = fields[at];
    if (digitAt(fields, at) <= 9 || <u32>(byte | LOWER_CASE_BIT) - <u32>LOWER_A < LETTERS) {
      if (++filled == min(width, 2)) return true;
      at = endOfField(fields, at);
    } else if (filled == 0 && (byte == HASH || byte == EXCLAMATION || byte == BACKTICK)) {
      return false;
    }
  }
  return false;
}

/** The place of the next zero byte. */
@inline
export function endOfField(fields: Pointer<u8>, at: i32): i32 {
  while (true) {
    const ends = i8x16.bitmask(i8x16.eq(fields.vector(at), i8x16.splat(0)));
    if (ends != 0) return at + ctz(ends);
    at += 16;
  }
}


@inline
function quotesAndControls(bytes: v128): v128 {
  return v128.or(i8x16.eq(bytes, i8x16.splat(QUOTE)), i8x16.le_u(bytes, i8x16.splat(RETURN)));
}


@inline
function isLineEnd(byte: u8): bool {
  return byte == NEWLINE || byte == RETURN;
}


@inline
function isBlank(byte: u8): bool {
  return byte == SPACE || byte == TAB;
}


@inline
function passLineEnd(text: Pointer<u8>, cursor: Cursor): void {
  cursor.read += text[cursor.read] == RETURN && text[cursor.read + 1] == NEWLINE ? 2 : 1;
}


@inline
function advance(cursor: Cursor, bytes: i32): void {
  cursor.read += bytes;
  cursor.written += bytes;
}


@inline
function put(job: SplitJob, cursor: Cursor, byte: u8): void {
  job.fields[cursor.written++] = byte;
}
