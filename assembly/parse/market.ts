// The body of a Matrix Market file: Boisvert, Pozo and Remington (1996), "The Matrix Market exchange formats".
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { digitAt, readDecimal } from "./decimal";
import { Entries } from "./entries";
import { Powers } from "./powers";

const TAB: u8 = 0x09;
const NEWLINE: u8 = 0x0a;
const RETURN: u8 = 0x0d;
const SPACE: u8 = 0x20;
const PERCENT: u8 = 0x25;

/** So many digits always fit in 31 bits. */
const SAFE_DIGITS = 9;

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

/**
 * Reads lines for as long as they are what nearly all of a count matrix is: three whole numbers with single spaces.
 * Their lengths are so easy to predict that finding the fields with vectors is no quicker than a byte at a time.
 */
function readPlainLines(job: ParseJob, cursor: Cursor, end: i32): void {
  const text = job.text;
  const rows = job.entries.rows;
  const cols = job.entries.cols;
  const values = job.entries.values;
  let line = cursor.at;
  let entry = cursor.entry;
  while (line < end) {
    let at = line;
    let digit: u32;
    let row: u32 = 0;
    for (; (digit = digitAt(text, at)) <= 9; at++) row = row * 10 + digit;
    if (text[at] != SPACE || at - line > SAFE_DIGITS || row - 1 >= <u32>job.rows) break;

    const colStart = ++at;
    let col: u32 = 0;
    for (; (digit = digitAt(text, at)) <= 9; at++) col = col * 10 + digit;
    if (text[at] != SPACE || at - colStart > SAFE_DIGITS || col - 1 >= <u32>job.cols) break;

    const valueStart = ++at;
    let value = 0;
    for (; (digit = digitAt(text, at)) <= 9; at++) value = value * 10 + digit;
    if (text[at] != NEWLINE || at - valueStart > SAFE_DIGITS || at == valueStart) break;

    rows[entry] = row - 1;
    cols[entry] = col - 1;
    values[entry++] = <f64>value;
    line = at + 1;
  }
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
