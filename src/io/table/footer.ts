// What people put under a table: notes, which are passed over, and stamps, which would pass for observations.
import { say, set, type Words } from "../../core/index.js";
import { isFilled, type Row } from "./input/row.js";
import { looksNumeric } from "./values.js";
import type { Refusal } from "../source/file.js";

/** A footnote's mark, a label with its colon, or a sentence. */
const PROSE = /^[*†‡§]|:(\s|$)|\s.*\s.*\.$/;

/** What starts a line such as "Exported,2024". */
const STAMP =
  /^((last |data |report )?(exported|generated|created|printed|downloaded|updated|modified|saved|retrieved|accessed)( (on|at|by|in))?|(export |run )?date|version|page|copyright|©|source|(number of |no\.? of )?(rows|records)|n ?=):?$/i;

const YEAR = /^(19[89]|20[0-9])\d$/;

export const LONGEST_FOOTER = 8;

/** A stamp has at most a label, a date and a time. */
const STAMP_FIELDS = 3;

/** How many of the first rows are kept to show what a row of data looks like. */
const COMPARED_ROWS = 8;

/** Watches the rows of a table go by. It holds back those that may be notes, until more data show that they are not. */
export class Footer {
  private readonly notes: Row[] = [];
  private rows = 0;
  private isAfterGap = false;
  /** Whether empty rows lie within the table, so that one more says nothing. */
  private hasGaps = false;
  /** The line below the first empty row within the table. */
  private lineAfterGap: number | undefined;
  private readonly first: Row[] = [];
  /** The last rows, in a ring. */
  private readonly last: Row[] = [];

  addGap(): void {
    this.isAfterGap = this.rows > 0;
  }

  /** Passes on the rows that are now known to be in the table. */
  add(row: Row, width: number, admit: (row: Row) => void): void {
    if (this.rows > 0 && width > 1 && this.notes.length < LONGEST_FOOTER && this.isNote(row)) {
      this.notes.push(row);
      return;
    }
    if (this.notes.length > 0) for (const note of this.notes.splice(0)) admit(this.remember(note));
    admit(this.remember(row));
    if (this.isAfterGap && !this.hasGaps) this.lineAfterGap = row.line;
    this.hasGaps ||= this.isAfterGap;
    this.isAfterGap = false;
  }

  /** A word and a number under the table could be either, so the user must say. */
  refuseStamp(refusal: Refusal): void {
    const last = this.last.toSorted((a, b) => a.line - b.line);
    const known = [...new Set([...this.first, ...last])];
    const at = last.findIndex((row) => {
      const above = known.filter(({ line }) => line < row.line);
      return above.length >= 2 && isStamp(row, row.line === this.lineAfterGap, above);
    });
    // Rows of data below it show that it is one of them.
    if (at < 0 || last.slice(at).some((row) => countFilled(row) > STAMP_FIELDS)) return;
    const { fields, line } = last[at];
    const below = last.length - at;
    if (below > 1 && !STAMP.test(fields[0].trim()) && line !== this.lineAfterGap) return;
    const problem = say`seems to end in a footer, ${{ text: fields.filter(isFilled).join(" ") }}, at line ${{ line }}.`;
    throw refusal(problem, footerRemedies(this.rows - below, this.rows));
  }

  private remember(row: Row): Row {
    if (this.rows < COMPARED_ROWS) this.first.push(row);
    this.last[this.rows++ % LONGEST_FOOTER] = row;
    return row;
  }

  private isNote(row: Row): boolean {
    if (row.isOrdinary && row.width > 1) return false;
    const { fields } = row;
    const at = fields.findIndex(isFilled);
    if (at !== fields.findLastIndex(isFilled) || !/\p{L}/u.test(fields[at]) || looksNumeric(fields[at])) return false;
    const isSetOff = this.isAfterGap && !this.hasGaps;
    return isSetOff || this.notes.length > 0 || (at === 0 && PROSE.test(fields[0].trim()));
  }
}

/** For a last row that may or may not be data, and has `above` of the table's `rows` before it. */
export function footerRemedies(above: number, rows: number): Words[] {
  return [say`${set("maxRows", above)} to leave it out`, say`${set("maxRows", rows)} to keep it`, "remove it"];
}

/** It stops counting once there are too many for a stamp. */
function countFilled(row: Row): number {
  const first = Array.from({ length: STAMP_FIELDS + 1 }, (_, col) => row.field(col));
  return first.every(isFilled) ? first.length : row.fields.filter(isFilled).length;
}

/** Whether a row is a word with a value or two, and unlike the rows above it. */
function isStamp(row: Row, isSetOff: boolean, above: Row[]): boolean {
  const label = row.field(0).trim();
  const filled = countFilled(row);
  if (filled < 2 || filled > STAMP_FIELDS || !/[\p{L}©]/u.test(label) || looksNumeric(label)) return false;
  if (above.some(({ fields }) => fields[0].trim() === label)) return false;
  if (STAMP.test(label) && (filled === 2 || filled < row.fields.length)) return true;
  const isSparse = above.every((other) => countFilled(other) > filled);
  if (isSetOff && isSparse) return true;
  const col = row.fields.findLastIndex(isFilled);
  const isSmall = ({ fields }: Row): boolean => !(Math.abs(parseFloat(fields[col])) >= 500);
  const isLoneYear = filled === 2 && YEAR.test(row.fields[col].trim()) && above.every(isSmall);
  // A count may be anything, so a year alone is not enough.
  const haveGroups = 2 * new Set(above.map(({ fields }) => fields[0])).size <= above.length;
  return isLoneYear && (isSparse || isSetOff || haveGroups);
}
