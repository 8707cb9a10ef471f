// Gathers the fields that fields.ts left unread, for the host to decode. A field that repeats an earlier one of its column
// shares that one's "spelling", so a column of a few categories makes only a few strings.
import { COMMA, LOWER_CASE_BIT, LOWER_E, MINUS, PLUS, POINT, SPACE, ZERO } from "../support/ascii";
import { Pointer } from "../support/pointer";
import { digitAt } from "./decimal";
import { FieldsJob, hasLeadingZero, skipDigits } from "./fields";
import { endOfField } from "./rows";

/** So many digits come back from a float as they were written. */
const EXACT_DIGITS = 15;

/** 2⁶⁴ over the golden ratio, whose multiples spread evenly. */
const SPREADER: u64 = 0x9e3779b97f4a7c15;

/** The "form" of a number is all that the host goes by when it guesses a column's type or a file's decimal mark. */
enum Form {
  NoNumber = 0,
  Number = 1,
  Padded = 2,
  HasPoint = 4,
  HasComma = 8,
  HasExponent = 16,
  /** As in 12 or 12.345, which could be the first group, or the first two, of a number with marks between thousands. */
  MayBeGroups = 32,
  GroupEndsInZero = 64,
}


@unmanaged
class SpellingsJob {
  read: FieldsJob;
  /** Whether numbers of one form count as one spelling. */
  isByForm: bool;
  /** By its hash, the last spelling plus one, or 0. One that is pushed out is merely gathered again. */
  recent: Pointer<i32>;
  hashBits: i32;
  /** These receive each spelling with a zero byte after it, its column, and how many fields have it. */
  texts: Pointer<u8>;
  columns: Pointer<i32>;
  counts: Pointer<i32>;
  /** Room for each spelling's form and its start in `texts`. */
  forms: Pointer<u8>;
  starts: Pointer<i32>;
  /** Receives the row of each unread field. Their spellings take the first places of `read.unread`. */
  rows: Pointer<i32>;
  /** Receives the number of spellings, and their bytes. */
  totals: Pointer<i32>;
}

/** Gives the number of unread fields. */
export function gatherSpellings(job: SpellingsJob): i32 {
  const cols = job.read.cols;
  let count = 0;
  for (let row = 0; row < job.read.rows; row++) {
    const unread = job.read.unread.from(row * cols);
    for (let col = nextUnread(unread, 0, cols); col < cols; col = nextUnread(unread, col + 1, cols)) {
      const spelling = spellingOf(job, job.read.fields.from(unread[col]), col);
      job.counts[spelling] += 1;
      job.read.unread[count] = spelling;
      job.rows[count++] = row;
    }
  }
  return count;
}

/** The first column from `col` on whose field is unread, or one past the last. */
function nextUnread(unread: Pointer<i32>, col: i32, cols: i32): i32 {
  for (; col < cols; col += 4) {
    const areUnread = i32x4.bitmask(unread.vector(col)) ^ 0b1111;
    if (areUnread != 0) return col + ctz(areUnread);
  }
  return cols;
}


@inline
function spellingOf(job: SpellingsJob, field: Pointer<u8>, col: i32): i32 {
  const length = endOfField(field, 0);
  const form = job.isByForm ? formOf(field, length) : Form.NoNumber;
  const key = form == Form.NoNumber ? hashOf(field, length) : <u64>form * SPREADER;
  const slot = <i32>(((key + <u64>col) * SPREADER) >> (64 - job.hashBits));
  const known = job.recent[slot] - 1;
  if (known >= 0 && job.columns[known] == col && job.forms[known] == form) {
    if (form != Form.NoNumber || areEqual(field, job.texts.from(job.starts[known]), length)) return known;
  }

  const spelling = job.totals[0];
  const start = job.totals[1];
  for (let at = 0; at <= length; at += 16) job.texts.setVector(start + at, field.vector(at));
  job.columns[spelling] = col;
  job.counts[spelling] = 0;
  job.forms[spelling] = <u8>form;
  job.starts[spelling] = start;
  job.recent[slot] = job.totals[0] = spelling + 1;
  job.totals[1] = start + length + 1;
  return spelling;
}

/** From the first eight bytes and the last eight. */
@inline
function hashOf(field: Pointer<u8>, length: i32): u64 {
  const first = field.cast<u64>()[0];
  if (length < 8) return first & (((<u64>1) << (8 * length)) - 1);
  return first * SPREADER + field.from(length - 8).cast<u64>()[0];
}


@inline
function areEqual(field: Pointer<u8>, other: Pointer<u8>, length: i32): bool {
  for (let at = 0; at <= length; at += 16) {
    const differences = i8x16.bitmask(i8x16.ne(field.vector(at), other.vector(at)));
    if (differences != 0) return at + ctz(differences) > length;
  }
  return true;
}

/** Only the usual ways to write a number have a form. */
function formOf(field: Pointer<u8>, length: i32): i32 {
  let form = Form.Number | (field[0] == SPACE ? Form.Padded : 0);
  let first = <i32>(field[0] == SPACE);
  const isNegative = field[first] == MINUS;
  first += <i32>isNegative;
  let at = skipDigits(field, first);
  const digits = at - first;
  if (digits == 0 || digits > EXACT_DIGITS || hasLeadingZero(field, first)) return Form.NoNumber;

  // These are bits rather than conditions, since digits are hard to foresee.
  let mayBeGroups = (<i32>(digits <= 3)) & (<i32>(field[first] != ZERO));
  if ((field[at] == POINT || field[at] == COMMA) && digitAt(field, at + 1) <= 9) {
    form |= field[at] == POINT ? Form.HasPoint : Form.HasComma;
    const mark = at;
    at = skipDigits(field, mark + 1);
    mayBeGroups &= <i32>(at - mark == 4);
    form |= (mayBeGroups & (<i32>(field[at - 1] == ZERO))) * Form.GroupEndsInZero;
  } else {
    mayBeGroups &= <i32>!isNegative;
  }
  form |= mayBeGroups * Form.MayBeGroups;

  if ((field[at] | LOWER_CASE_BIT) == LOWER_E) {
    const exponent = at + 1 + <i32>(field[at + 1] == MINUS || field[at + 1] == PLUS);
    if (digitAt(field, exponent) <= 9) at = skipDigits(field, exponent);
    form |= Form.HasExponent;
  }
  return at == length ? form : Form.NoNumber;
}
