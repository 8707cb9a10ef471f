// The body of a Matrix Market file: Boisvert, Pozo and Remington (1996), "The Matrix Market exchange formats".
import { NEWLINE, PERCENT, RETURN, SPACE, TAB, ZERO } from "../support/ascii";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { readDecimal } from "./decimal";
import { Entries } from "./entries";
import { Powers } from "./powers";

/** So many digits fill a word. */
const MOST_DIGITS: u32 = 8;

/**
 * What two neighbouring digits, pairs and fours are multiplied by as they are joined, and then the first index of each
 * axis. These are in memory, since V8 builds a constant vector anew on each turn of a loop.
 */
const WEIGHTS = memory.data<u16>([(10 << 8) + 1, (10 << 8) + 1, 100, 1, 10000, 1, 1, 0, 1, 0]);

/** Text cut into pieces of whole lines, a piece for each task. */
@unmanaged
class TextJob {
  text: Pointer<u8>;
  /** Piece `i` is the bytes from `cuts[i]` up to `cuts[i + 1]`. */
  cuts: Pointer<i32>;
  /** Receives the number of lines, or of entries, in each piece. */
  counts: Pointer<i32>;
}


@unmanaged
class ParseJob extends TextJob {
  rows: i32;
  cols: i32;
  hasIndices: bool;
  hasValue: bool;
  powers: Powers;
  entries: Entries;
  /** Where each piece puts its first entry. */
  firstEntries: Pointer<i32>;
  /** Receives, for each value that is left as NaN for the host to read, where its text starts. */
  spellings: Pointer<i32>;
  /** Receives the number of such values in each piece. */
  unread: Pointer<i32>;
  /** Receives where each piece stopped: at its end, or at the start of a line that is malformed or out of range. */
  stops: Pointer<i32>;
}

/** How far a task has come in its text and its entries. It is kept in the task's scratch. */
@unmanaged
class Cursor {
  at: i32;
  entry: i32;
}

export const CURSOR_BYTES = offsetof<Cursor>();

export function countLines(job: TextJob, task: Task): void {
  const text = job.text;
  const end = job.cuts[task.index + 1];
  // Loaded from the piece's last byte, since V8 builds a constant vector anew on each turn of a loop.
  const newlines = text.splat(end - 1);
  let at = job.cuts[task.index];
  let lines = 0;
  for (; at + 16 <= end; at += 16) lines += popcnt(i8x16.bitmask(i8x16.eq(text.vector(at), newlines)));
  for (; at < end; at++) lines += <i32>(text[at] == NEWLINE);
  job.counts[task.index] = lines;
}

export function parseMarket(job: ParseJob, task: Task): void {
  const text = job.text;
  const piece = task.index;
  const end = job.cuts[piece + 1];
  const cursor = changetype<Cursor>(task.scratch);
  cursor.at = job.cuts[piece];
  cursor.entry = job.firstEntries[piece];
  while (cursor.at < end) {
    if (job.hasIndices && job.hasValue) readPlainLines(job, cursor, end);
    if (cursor.at == end) break;
    const first = skipBlanks(text, cursor.at);
    if (text[first] == NEWLINE || text[first] == PERCENT) {
      cursor.at = skipLine(text, first);
    } else {
      const next = readAnyLine(job, piece, first, cursor.entry);
      if (next < 0) break;
      cursor.at = next;
      cursor.entry++;
    }
  }
  job.counts[piece] = cursor.entry - job.firstEntries[piece];
  job.stops[piece] = cursor.at;
}

/** Reads lines for as long as they are what nearly all of a count matrix is: three whole numbers with single spaces. */
function readPlainLines(job: ParseJob, cursor: Cursor, end: i32): void {
  const text = job.text;
  while (cursor.at < end) {
    const start = cursor.at;
    const bytes = text.vector(start);
    const newlines = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(NEWLINE)));
    const gaps = ~i8x16.bitmask(areDigits(bytes)) & ~newlines & (newlines - 1);
    if (popcnt(gaps) != 2 || gaps & ~i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(SPACE)))) return;
    const rowEnd = ctz(gaps);
    const colEnd = ctz(gaps & (gaps - 1));
    const lineEnd = ctz(newlines);
    if (<u32>((rowEnd - 1) | (colEnd - rowEnd - 2) | (lineEnd - colEnd - 2)) >= MOST_DIGITS) return;

    readLinesAlike(job, cursor, end, rowEnd, colEnd, lineEnd);
    if (cursor.at == start) return;
  }
}


@inline
function areDigits(bytes: v128): v128 {
  return i8x16.le_u(i8x16.sub(bytes, i8x16.splat(ZERO)), i8x16.splat(9));
}

/** Half of a swizzle that moves the bytes from `start` up to `end` to the end of a word, with zeros before them. */
@inline
function placesOf(start: i32, end: i32): i64 {
  const places = <u64>0x0706050403020100 + <u64>0x0101010101010101 * start;
  return ~(~places << (8 * (MOST_DIGITS - (end - start))));
}

/**
 * Reads lines for as long as they have the shape of the first, as most have: each byte is above the `least` by at most
 * the `leeway`. So no field has to be looked for. It also stops at an index that is out of range.
 */
@inline
function readLinesAlike(job: ParseJob, cursor: Cursor, end: i32, rowEnd: i32, colEnd: i32, lineEnd: i32): void {
  const first = job.text.vector(cursor.at);
  const isDigit = areDigits(first);
  const isBeyond = i8x16.gt_s(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(<i8>lineEnd));
  const least = v128.bitselect(i8x16.splat(ZERO), first, isDigit);
  const leeway = v128.or(v128.and(isDigit, i8x16.splat(9)), isBeyond);
  const indexPlaces = i64x2(placesOf(0, rowEnd), placesOf(rowEnd + 1, colEnd));
  const valuePlaces = i64x2.splat(placesOf(colEnd + 1, lineEnd));
  const tens = v128.load32_splat(WEIGHTS);
  const hundreds = v128.load32_splat(WEIGHTS + 4);
  const myriads = v128.load32_splat(WEIGHTS + 8);
  const firstIndices = v128.load64_zero(WEIGHTS + 12);
  const sizes = i32x4(job.rows, job.cols, i32.MAX_VALUE, i32.MAX_VALUE);
  const text = job.text;
  const rows = job.entries.rows;
  const cols = job.entries.cols;
  const values = job.entries.values;
  let line = cursor.at;
  let entry = cursor.entry;
  do {
    const digits = i8x16.sub(text.vector(line), least);
    // Digits join into pairs, then fours, then the row, the column and the value.
    const fours = i16x8.narrow_i32x4_u(
      i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(i8x16.swizzle(digits, indexPlaces), tens), 8), hundreds),
      i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(i8x16.swizzle(digits, valuePlaces), tens), 8), hundreds),
    );
    const numbers = i32x4.sub(i32x4.dot_i16x8_s(fours, myriads), firstIndices);
    if (v128.any_true(i8x16.sub_sat_u(digits, leeway))) break;
    if (v128.any_true(i32x4.ge_u(numbers, sizes))) break;
    v128.store32_lane(rows.from(entry).address, numbers, 0);
    v128.store32_lane(cols.from(entry).address, numbers, 1);
    values[entry++] = <f64>i32x4.extract_lane(numbers, 2);
    line += lineEnd + 1;
  } while (line < end);
  cursor.at = line;
  cursor.entry = entry;
}

/** Reads an entry in free format. Returns where the next line starts, or -1 where this one is at fault. */
function readAnyLine(job: ParseJob, piece: i32, start: i32, entry: i32): i32 {
  const text = job.text;
  const entries = job.entries;
  let at = start;
  for (let axis = 0; job.hasIndices && axis < 2; axis++) {
    const end = skipField(text, at);
    // As a decimal, since R writes the index 100000 as 1e+05.
    const index = readDecimal(job.powers, text, at, end);
    if (index != floor(index) || index < 1.0 || index > <f64>(axis == 0 ? job.rows : job.cols)) return -1;
    const indices = axis == 0 ? entries.rows : entries.cols;
    indices[entry] = <i32>index - 1;
    at = skipBlanks(text, end);
  }
  let value = 1.0;
  if (job.hasValue) {
    const end = skipField(text, at);
    if (end == at) return -1;
    value = readDecimal(job.powers, text, at, end);
    if (isNaN(value)) {
      job.spellings[entry] = at;
      job.unread[piece] += 1;
    }
    at = skipBlanks(text, end);
  }
  entries.values[entry] = value;
  return text[at] == NEWLINE ? at + 1 : -1;
}


@inline
function isBlank(byte: u8): bool {
  return byte == SPACE || byte == TAB || byte == RETURN;
}

function skipBlanks(text: Pointer<u8>, at: i32): i32 {
  while (isBlank(text[at])) at++;
  return at;
}

function skipField(text: Pointer<u8>, at: i32): i32 {
  while (!isBlank(text[at]) && text[at] != NEWLINE) at++;
  return at;
}

function skipLine(text: Pointer<u8>, at: i32): i32 {
  while (text[at] != NEWLINE) at++;
  return at + 1;
}
