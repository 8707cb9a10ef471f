// Reads the plain numbers among the fields that rows.ts has split, and notes where all the other fields are.
import { EIGHT_ZEROS, LETTERS_NA, LETTERS_NAN, LOWER_CASE_BIT, SPACE } from "../support/ascii";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { countDigits, joinDigits, LARGEST_EXACT_DIGITS, readDecimal } from "./decimal";
import { Powers } from "./powers";
import { endOfField } from "./rows";

/** In place of a decimal mark: a column that is not read, and one in which only whole numbers are. */
export const TEXT_COLUMN = 0;
export const WHOLE_COLUMN = 0xff;

/** Items are rows. */
@unmanaged
export class FieldsJob {
  powers: Powers;
  fields: Pointer<u8>;
  rows: i32;
  /** Where each row starts and ends in `fields`. One that has too few ends in empty fields. */
  starts: Pointer<i32>;
  ends: Pointer<i32>;
  cols: i32;
  /** The decimal mark of each column. */
  marks: Pointer<u8>;
  /** Numbers that may stand for a missing value, such as -999. */
  codes: Pointer<f64>;
  codeCount: i32;
  /** Receives the rows of numbers, which have a place for each column that is not text. */
  numbers: Pointer<f64>;
  numericCols: i32;
  /** Receives, for each field, where it starts if it is left for the host, and otherwise -1. */
  unread: Pointer<i32>;
}

export function readFields(job: FieldsJob, task: Task): void {
  for (let row = task.start; row < task.end; row++) readRow(job, row);
}

function readRow(job: FieldsJob, row: i32): void {
  const fields = job.fields;
  const marks = job.marks;
  const cols = job.cols;
  const unread = job.unread.from(row * cols);
  const lastEnd = job.ends[row] - 1;
  const hasCodes = job.codeCount > 0;
  let number = job.numbers.from(row * job.numericCols);
  let start = job.starts[row];
  memory.fill(unread.address, 0xff, <usize>cols * sizeof<i32>());
  for (let col = 0; col < cols; col++) {
    // Counts make the largest tables, and one word shows both their digits and their end.
    for (; col < cols - 1 && marks[col] == WHOLE_COLUMN && !hasCodes; col++) {
      const digits = countDigits(fields, start);
      if (digits == 0 || fields[start + digits] != 0 || hasLeadingZero(fields, start)) break;
      number[0] = <f64>(<i32>joinDigits(fields, start, digits));
      number = number.from(1);
      start = min(start + digits + 1, lastEnd);
    }
    const end = endOfField(fields, start);
    const mark = marks[col];
    if (mark == TEXT_COLUMN) {
      unread[col] = start;
    } else {
      const value = readDecimal(job.powers, fields, start, end, mark);
      number[0] = value;
      const isPlain = abs(value) < <f64>LARGEST_EXACT_DIGITS && !hasLeadingZero(fields, start) && !hasCodes;
      if (!isPlain && !readWithCare(job, start, end, mark, number)) unread[col] = start;
      number = number.from(1);
    }
    start = min(end + 1, lastEnd);
  }
}

/**
 * Reads a number between any spaces, or one of the usual spellings of a missing one, and says whether it did. It leaves
 * what may be a code or an identifier: digits with a leading zero, or too many for a float.
 */
function readWithCare(job: FieldsJob, start: i32, end: i32, mark: u8, number: Pointer<f64>): bool {
  const fields = job.fields;
  while (fields[start] == SPACE) start++;
  while (end > start && fields[end - 1] == SPACE) end--;
  if (isMissing(fields.from(start), end - start)) return true;
  const value = readDecimal(job.powers, fields, start, end, mark);
  if (isNaN(value) || hasLeadingZero(fields, start)) return false;
  if (value >= <f64>LARGEST_EXACT_DIGITS && skipDigits(fields, start) == end) return false;
  for (let code = 0; code < job.codeCount; code++) if (value == job.codes[code]) return false;
  number[0] = value;
  return true;
}

/** Whether a zero and another digit come next. It is one test, since counts make a zero alone hard to foresee. */
@inline
export function hasLeadingZero(fields: Pointer<u8>, at: i32): bool {
  return (fields.from(at).cast<u16>()[0] & 0xf0ff) == <u16>EIGHT_ZEROS;
}

/** Whether a field is empty, or NA or NaN in any letter case. */
@inline
function isMissing(field: Pointer<u8>, length: i32): bool {
  if (length > 3 || length == 1) return false;
  const differences = field.cast<u32>()[0] ^ (length == 2 ? LETTERS_NA : LETTERS_NAN);
  const caseBits = <u32>LOWER_CASE_BIT * 0x010101;
  return (differences & ~caseBits & ((1 << (8 * length)) - 1)) == 0;
}


@inline
export function skipDigits(text: Pointer<u8>, at: i32): i32 {
  for (let count = 8; count == 8; at += count) count = countDigits(text, at);
  return at;
}
