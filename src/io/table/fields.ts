// The fields of many rows at once. The kernels read plain numbers, and only the other fields become strings.
import * as kernels from "#generated/kernels";
import { type Scope, type Span, withScope } from "../../engine/index.js";
import { SPARE_BYTES, uploadPowers } from "../powers.js";
import { decodeUtf8 } from "../source/text.js";
import type { Row } from "./input/row.js";

const TASK_FIELDS = 2 ** 11;

/** About how many operations it takes to read a number. */
const WORK_OF_FIELD = 30;

/** Spellings are remembered in a table with this many places, and more for a wide table, as far as there are fields. */
const RECENT = { least: 2 ** 14, forColumn: 16 };

/** The texts of some fields, in the order in which they first come, and how many fields have each. One may recur. */
export interface Spellings {
  texts: string[];
  counts: ArrayLike<number>;
}

export interface Fields {
  /** Row by row, for the columns that are not text. The places of unread fields are still to be filled. */
  numbers: Float64Array;
  /** Those of the unread fields, with the column of each. */
  spellings: Spellings & { columns: Int32Array };
  /** The row and the spelling of each unread field, row by row. */
  unread: { rows: Int32Array; spellings: Int32Array };
}

export interface FieldPlan {
  /** For each column its decimal mark as a byte, or else `TEXT_COLUMN` or `WHOLE_COLUMN`. */
  marks: Uint8Array;
  /** Numbers that are left unread. */
  codes?: number[];
  /** Whether the first number of each form stands for the others in its column: see assembly/parse/spellings.ts. */
  isByForm?: boolean;
}

export function readFields(caller: string, rows: Row[], { marks, codes = [], isByForm = false }: FieldPlan): Fields {
  return withScope(caller, (scope) => {
    const cols = marks.length;
    const size = rows.length * cols;
    let numericCols = 0;
    for (let col = 0; col < cols; col++) if (marks[col] !== kernels.TEXT_COLUMN) numericCols++;
    const read = {
      ...uploadRows(scope, rows),
      powers: uploadPowers(scope),
      rows: rows.length,
      cols,
      marks: scope.upload(Uint8Array, marks),
      codes: scope.upload(Float64Array, codes),
      codeCount: codes.length,
      numbers: scope.reserve(Float64Array, rows.length * numericCols),
      numericCols,
      unread: scope.reserve(Int32Array, size + SPARE_BYTES),
    };
    const plan = { items: rows.length, grain: Math.ceil(TASK_FIELDS / cols), work: size * WORK_OF_FIELD };
    scope.parallel(kernels.readFields, read, plan);

    const hashBits = Math.ceil(Math.log2(2 + Math.min(4 * size, RECENT.least + RECENT.forColumn * cols)));
    const job = {
      read,
      isByForm,
      recent: scope.allocate(Int32Array, 2 ** hashBits),
      hashBits,
      texts: scope.reserve(Uint8Array, read.fields.length + size),
      columns: scope.reserve(Int32Array, size),
      counts: scope.reserve(Int32Array, size),
      forms: scope.reserve(Uint8Array, size),
      starts: scope.reserve(Int32Array, size),
      rows: scope.reserve(Int32Array, size),
      totals: scope.allocate(Int32Array, 2),
    };
    const unread = scope.call(kernels.gatherSpellings, job);
    const [count, bytes] = job.totals.view;
    return {
      numbers: read.numbers.download(),
      spellings: {
        texts: decodeUtf8(job.texts.part(0, bytes).download()).split("\0", count),
        counts: job.counts.part(0, count).download(),
        columns: job.columns.part(0, count).download(),
      },
      unread: { rows: job.rows.part(0, unread).download(), spellings: read.unread.part(0, unread).download() },
    };
  });
}

/** Examples of what each column holds. With `isByForm`, a column of numbers has only a few. */
export function surveyColumns(caller: string, rows: Row[], cols: number, isByForm: boolean): Spellings[] {
  const marks = new Uint8Array(cols).fill(kernels.TEXT_COLUMN);
  const { texts, counts, columns } = readFields(caller, rows, { marks, isByForm }).spellings;
  const survey = Array.from({ length: cols }, () => ({ texts: [] as string[], counts: [] as number[] }));
  for (let at = 0; at < texts.length; at++) {
    survey[columns[at]].texts.push(texts[at]);
    survey[columns[at]].counts.push(counts[at]);
  }
  return survey;
}

interface UploadedRows {
  fields: Span<Uint8Array>;
  starts: Span<Int32Array>;
  ends: Span<Int32Array>;
}

/** Consecutive rows of one source go in one copy, which is quick only between places that are multiples of 8. */
function uploadRows(scope: Scope, given: Row[]): UploadedRows {
  const rows = given[0]?.source ? given : given.map((row) => row.encoded());
  const [starts, ends] = [scope.reserve(Int32Array, rows.length), scope.reserve(Int32Array, rows.length)];
  const [startOf, endOf] = [starts.view, ends.view];
  const copies: [bytes: Uint8Array, place: number][] = [];
  let length = 0;
  for (let at = 0; at < rows.length;) {
    const { source, start } = rows[at];
    const from = start & ~7;
    for (; at < rows.length && rows[at].source === source; at++) {
      startOf[at] = length + rows[at].start - from;
      endOf[at] = length + rows[at].end - from;
    }
    if (source) copies.push([source.bytes.subarray(from, rows[at - 1].end), length]);
    length = (endOf[at - 1] + 7) & ~7;
  }
  const fields = scope.reserve(Uint8Array, length + SPARE_BYTES);
  const { view } = fields;
  for (const [bytes, place] of copies) view.set(bytes, place);
  return { fields, starts, ends };
}
