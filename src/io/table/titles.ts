// Titles above a table that have several fields, and so could pass for its header.
import { say, set } from "../../core/index.js";
import { isFilled, type Row } from "./input/row.js";
import { isValue } from "./values.js";
import type { Refusal } from "../source/file.js";

/** How far down the header is looked for. */
const MOST_TITLES = 30;

/** What stands under a header, as a second line of it. */
const UNIT = /^([([].*[)\]]|[kcdmµμunp]?(g|m|l|s|mol|v|a|da|pa)|h|min|days?|years?|units?|%|°.*|\S+\/\S+)$/i;

/** So many rows of a few categories make it unlikely that the first is data, if it has none of them. */
const MANY_ROWS = 12;

/**
 * The line of the header, if there are such titles above it. A title gives itself away by its form, or by the empty
 * line under it. The header names its columns with words that none of them holds.
 */
export function lineAfterTitles(rows: Row[], refusal: Refusal): number | undefined {
  const firstLines: Line[] = [];
  const lineAt = (at: number): Line => (firstLines[at] ??= describeLine(rows[at]));
  const isAllWords = !rows.some(({ fields }) => fields.some(isValue));
  // Among words alone, nothing tells a title from R's header, which leaves out the title of the row names.
  const mayLack = isAllWords ? 1 : 0;
  for (let at = Math.min(MOST_TITLES, rows.length - 2); at > 0; at--) {
    const hasGap = !rows[at].follows(rows[at - 1]) && rows[at + 1].follows(rows[at]);
    // People also leave a line empty between the groups of a table.
    const isSetOff = hasGap && !(isAllWords && repeatsWord(rows.slice(0, at).map(trimmedFields)));
    const isTitle = (row: Row, place: number): boolean =>
      readsAsTitle(lineAt(place), rows[at], mayLack) || (isSetOff && !row.fields.some(isValue));
    if (!rows.slice(0, at).every(isTitle)) continue;
    // Titles of one field need no such care.
    const hasSeveralFields = firstLines.slice(0, at).some(({ filled }) => filled.length > 1);
    if (hasSeveralFields && headsColumns(rows, at)) return rows[at].line;
  }
  if (rows.length > MANY_ROWS && isOddAmongCategories(rows)) {
    const problem = say`seems to have its header at line ${{ line: rows[1].line }}, since ${{ text: trimmedFields(rows[1]).join(" ") }} is like no row below.`;
    const [above, second] = rows.map(({ line }) => line - 1);
    throw refusal(problem, [
      say`${set("skip", second)} if it is`,
      say`${set("skip", above)} if it is data`,
      "remove any title above the header",
    ]);
  }
  return undefined;
}

/** What is asked of a line that may be a title. It is worked out once, since a line may have a million fields. */
interface Line {
  texts: string[];
  filled: string[];
  hasSpaced: boolean;
  /** Whether a field after the first is empty. */
  hasGap: boolean;
}

function describeLine(row: Row): Line {
  const texts = trimmedFields(row);
  return { texts, filled: texts.filter(Boolean), hasSpaced: row.fields.some(isSpaced), hasGap: texts.includes("", 1) };
}

function trimmedFields({ fields }: Row): string[] {
  return fields.map((field) => field.trim());
}

function isSpaced(field: string): boolean {
  return field[0] === " " && /^ \S/.test(field);
}

/** `mayLack` is by how many fields a line may be shorter than the header without that making it a title. */
function readsAsTitle({ texts, filled, hasSpaced, hasGap }: Line, header: Row, mayLack: number): boolean {
  const isSentence = hasSpaced && !header.fields.some(isSpaced);
  const isLabelled = /:( |$)/.test(filled[0]);
  const isDated = filled.length === 2 && /\b(19|20)\d\d\b/.test(filled[1]);
  const isSparse =
    header.extent > Math.max(texts.length, 1) + mayLack ||
    (hasGap && header.fields.some((field, col) => col > 0 && !texts[col] && isFilled(field)));
  return filled.length === 1 || isSentence || isLabelled || isDated || (isSparse && !filled.every(isValue));
}

function headsColumns(rows: Row[], at: number): boolean {
  if (rows[at].fields.some((field) => isValue(field.trim()))) return false;
  const header = trimmedFields(rows[at]);
  const names = header.filter(Boolean);
  if (names.length < 2 || new Set(names).size < names.length) return false;
  if (2 * names.filter((name) => UNIT.test(name)).length > names.length) return false;
  const below = rows.slice(at + 1).map(trimmedFields);
  const hasUnnamed = below[0].some((field, col) => col > 0 && field && !header[col]);
  if (hasUnnamed || recurs(header, below)) return false;
  // A word over numbers, or over categories that it is none of, is no observation.
  const columns = header.flatMap((name, col) => (name ? [filledFields(below, col)] : []));
  const isNumeric = (column: string[]): boolean => 2 * column.filter(isValue).length > column.length;
  const numeric = columns.filter(isNumeric).length;
  return numeric > 0 || columns.some(isCategorical);
}

/** Whether the second row, of words alone, stands over columns that are all categories and is in none of them. */
function isOddAmongCategories(rows: Row[]): boolean {
  const [first, second] = rows;
  if (second.width < 2 || first.width !== second.width || !headsColumns(rows, 1)) return false;
  const below = rows.slice(2).map(trimmedFields);
  return second.fields.every((_, col) => {
    const column = filledFields(below, col);
    return isCategorical(column) && !column.some(isValue);
  });
}

/** Whether two lines in a row have the same word in the same place. */
function repeatsWord(lines: string[][]): boolean {
  return lines.some((fields, at) => at > 0 && recurs(fields, [lines[at - 1]]));
}

function recurs(header: string[], below: string[][]): boolean {
  return below.some((fields) => header.some((name, col) => name && fields[col] === name));
}

function filledFields(table: string[][], col: number): string[] {
  return table.map((fields) => fields[col]).filter(Boolean);
}

/** Whether each value comes more than once. */
function isCategorical(column: string[]): boolean {
  return column.length > 0 && column.every((value) => column.indexOf(value) < column.lastIndexOf(value));
}
