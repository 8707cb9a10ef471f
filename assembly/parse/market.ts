// The body of a Matrix Market file: Boisvert, Pozo and Remington (1996), "The Matrix Market exchange formats".
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { nonDigits, readDecimal, readDigits } from "./decimal";
import { Entries } from "./entries";

const TAB: u8 = 0x09;
const NEWLINE: u8 = 0x0a;
const RETURN: u8 = 0x0d;
const SPACE: u8 = 0x20;
const PERCENT: u8 = 0x25;

/** Text cut into pieces of whole lines, a piece for each task. 32 more bytes can be read after its last newline. */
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

export function countLines(job: TextJob, task: Task): void {
  const text = job.text;
  const end = job.cuts[task.index + 1];
  const newlines = i8x16.splat(<i8>NEWLINE);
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
  const mayBePlain = job.hasIndices && job.hasValue;
  let at = job.cuts[piece];
  let entry = job.firstEntries[piece];
  while (at < end) {
    let next = mayBePlain ? readPlainLine(job, at, entry) : -1;
    if (next >= 0) {
      entry++;
    } else {
      const first = skipBlanks(text, at);
      if (text[first] == NEWLINE || text[first] == PERCENT) {
        next = skipLine(text, first);
      } else {
        next = readAnyLine(job, piece, first, entry);
        if (next < 0) break;
        entry++;
      }
    }
    at = next;
  }
  job.counts[piece] = entry - job.firstEntries[piece];
  job.stops[piece] = at;
}

/**
 * Reads what nearly every line of a count matrix is, three whole numbers of up to eight digits with single spaces,
 * without a branch that depends on their lengths. Returns where the next line starts, or -1 for any other line.
 */
@inline
function readPlainLine(job: ParseJob, start: i32, entry: i32): i32 {
  const line = job.text.from(start);
  let separators = nonDigits(line, 0) | (nonDigits(line, 16) << 16);
  const rowEnd = ctz(separators);
  separators &= separators - 1;
  const colEnd = ctz(separators);
  separators &= separators - 1;
  const valueEnd = ctz(separators);
  const colLength = colEnd - rowEnd - 1;
  const valueLength = valueEnd - colEnd - 1;
  if (<u32>((rowEnd - 1) | (colLength - 1) | (valueLength - 1)) >= 8) return -1;
  if (line[rowEnd] != SPACE || line[colEnd] != SPACE || line[valueEnd] != NEWLINE) return -1;

  const row = readDigits(line, 0, rowEnd) - 1;
  const col = readDigits(line, rowEnd + 1, colLength) - 1;
  if (<u32>row >= <u32>job.rows || <u32>col >= <u32>job.cols) return -1;
  const entries = job.entries;
  entries.rows[entry] = row;
  entries.cols[entry] = col;
  entries.values[entry] = <f64>readDigits(line, colEnd + 1, valueLength);
  return start + valueEnd + 1;
}

/** Reads an entry in free format. Returns where the next line starts, or -1 where this one is at fault. */
function readAnyLine(job: ParseJob, piece: i32, start: i32, entry: i32): i32 {
  const text = job.text;
  const entries = job.entries;
  let at = start;
  for (let axis = 0; job.hasIndices && axis < 2; axis++) {
    const end = skipField(text, at);
    // As a decimal, since R writes the index 100000 as 1e+05.
    const index = readDecimal(text, at, end);
    if (index != floor(index) || index < 1.0 || index > <f64>(axis == 0 ? job.rows : job.cols)) return -1;
    const indices = axis == 0 ? entries.rows : entries.cols;
    indices[entry] = <i32>index - 1;
    at = skipBlanks(text, end);
  }
  let value = 1.0;
  if (job.hasValue) {
    const end = skipField(text, at);
    if (end == at) return -1;
    value = readDecimal(text, at, end);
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
