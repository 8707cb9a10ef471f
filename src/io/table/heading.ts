// Where a table starts among its first rows, and what its columns are called.
import { countOf, say, set } from "../../core/index.js";
import { makeUnique } from "../counts/names.js";
import type { TableFile } from "./input/file.js";
import { isFilled, type Row } from "./input/row.js";
import type { TableSettings } from "./options.js";
import { lineAfterTitles } from "./titles.js";
import { commonest, isValue, unguard } from "./values.js";
import type { Refusal } from "../source/file.js";

export interface TableHeading {
  /** The name of each column as the file has it, or `""`. */
  titles: string[];
  hasHeader: boolean;
  /** The line from which on the rows are data. */
  start: number;
  /** How many of the first columns name the rows, where the file says so. */
  indexColumns?: number;
}

/** What heads a column of names, even if those are numbers. */
export const NAMES_TITLE =
  /^(id_ref|(.+[._ ])?id|names?|index|unnamed: 0|#|no\.|nr\.?|well|row([._ ]?names?)?|(sample|animal|mouse|subject|patient)[._ ]?(#|no\.?|number)|(gene|entrez|probe(set)?|feature|sample|cell|barcode|subject|patient)s?([._ ]?(gene)?[._ ]?(id|name|symbol)s?)?)$/i;

const MOST_ROWS = 200;

/** Whether a row is empty, or only a rule of dashes or the fence of a block of Markdown. */
export function isBlank(row: Row): boolean {
  if (row.isOrdinary) return false;
  const { fields } = row;
  return (
    fields.every((field) => /^[\s-]*$|^\s*`{3,}\w*\s*$/.test(field)) && (fields.length > 1 || fields[0]?.trim() !== "-")
  );
}

function isMarked(row: Row): boolean {
  return !row.isOrdinary && row.field(0).trimStart().startsWith("#");
}

/** `#1` and `#ff0000` are data, so a row that starts with `#` is a comment only where it does not fit the table. */
export function isComment(row: Row, width: number): boolean {
  if (!isMarked(row)) return false;
  return row.width < width || row.extent > width || (row.extent === 1 && /^\s*#[#\s]/.test(row.fields[0]));
}

export function columnNames({ titles, hasHeader }: TableHeading): string[] {
  return makeUnique(titles.map((title, col) => title || (col === 0 && hasHeader ? "row" : `V${col + 1}`)));
}

/** `rows` has none that is blank. */
export function findHeading(file: TableFile, rows: Row[], settings: TableSettings, delimiter?: string): TableHeading {
  const { refusal } = file;
  const comments = rows.findIndex((row) => !isMarked(row));
  const top = rows.slice(0, Math.max(comments, 0) + MOST_ROWS);
  const mayHaveTitles = settings.skip === undefined && settings.header !== false;
  const firstLine = mayHaveTitles
    ? lineAfterTitles(
        top.filter((row) => !isMarked(row)),
        refusal,
      )
    : undefined;
  const head = top.filter(({ line }) => line >= (firstLine ?? 0));
  const unmarked = head.every(isMarked) ? head : head.filter((row) => !isMarked(row));
  const shape = usualShape(unmarked, settings.fill);
  const header = settings.header === false ? undefined : findHeader(head, unmarked, shape, settings, refusal);
  if (!header) {
    const first = unmarked.find((row) => settings.skip !== undefined || !isTitle(row, shape)) ?? unmarked[0];
    return { titles: new Array<string>(shape.width).fill(""), hasHeader: false, start: first.line };
  }

  const titles = header.fields.slice(0, Math.max(shape.width, header.extent)).map((field) => unguard(field.trim()));
  if (!unmarked.includes(header)) titles[0] = titles[0].replace(/^#\s*(?=\S)/, "");
  if (titles[0] && !titles.at(-1) && shape.numeric.at(-1) === titles.length - 1 && shape.numeric[0] > 0) {
    const problem = say`has no title for its last column at line ${{ line: header.line }}, so the others may be one place too far left.`;
    throw refusal(problem, ["give every column a title", say`${set("skip")} if the header is further down`]);
  }
  // R leaves out the title of its row names, which are all different.
  const below = unmarked.filter(({ line }) => line > header.line);
  const isShort =
    titles.length === shape.width - 1 &&
    (!NAMES_TITLE.test(titles[0]) || startWithRowNames(below, delimiter, file.head.startsWith('"'))) &&
    new Set(below.map((row) => row.field(0))).size === below.length;
  return { titles: isShort ? ["", ...titles] : titles, hasHeader: true, start: header.line + 1 };
}

/**
 * Whether a title such as `gene` belongs to the second field of these rows. It may be that the header lacks another
 * title instead, or that a comma or a space within a value has made a field too many, unless the text is quoted.
 */
function startWithRowNames(rows: Row[], delimiter: string | undefined, isQuoted: boolean): boolean {
  const areCounted = rows.every((row, at) => row.field(0) === String(at + 1));
  const areNumbered = rows.every((row) => /^\d+$/.test(row.field(0)));
  const haveNamesNext = rows.some((row) => isFilled(row.field(1)) && !isValue(row.field(1)));
  if (isQuoted) return areNumbered || haveNamesNext;
  if (delimiter === ",") return false;
  return areCounted || (haveNamesNext && (areNumbered || delimiter !== " "));
}

interface RowShape {
  width: number;
  /** The columns that hold numbers in a third of the rows or more. */
  numeric: number[];
}

function usualShape(rows: Row[], fill?: boolean): RowShape {
  const lengths = rows.map(({ width }) => width);
  const length = fill ? Math.max(...lengths) : commonest(lengths);
  const usual = rows.filter((row) => row.width === length);
  const width = Math.max(...usual.map((row) => row.extent));
  const last = usual.slice(-20);
  const isNumeric = (col: number): boolean => {
    let [filled, numbers] = [0, 0];
    // The rows that are left need not be decoded once they cannot change the answer.
    for (let at = 0; at < last.length && 3 * numbers < filled + last.length - at; at++) {
      const field = last[at].fields[col];
      if (isValue(field)) numbers++;
      if (isFilled(field)) filled++;
    }
    return numbers > 0 && 3 * numbers >= filled;
  };
  return { width, numeric: Array.from({ length: width }, (_, col) => col).filter(isNumeric) };
}

/** A line of prose, alone on its row. */
function isTitle({ fields }: Row, { width }: RowShape): boolean {
  const at = fields.findIndex(isFilled);
  const isAlone = at >= 0 && at === fields.findLastIndex(isFilled);
  return width > 1 && isAlone && !isValue(fields[at]) && (width > 2 || at === 0);
}

function findHeader(
  head: Row[],
  rows: Row[],
  shape: RowShape,
  settings: TableSettings,
  refusal: Refusal,
): Row | undefined {
  const { width, numeric } = shape;
  const fits = (row: Row): boolean => row.width >= width - 1 && row.extent <= width;
  const hasValues = (row: Row): boolean => numeric.some((col) => isValue(row.fields[col]));
  if (settings.skip !== undefined && !hasValues(rows[0])) return rows[0];

  // A short first line may be a title with a number in it.
  const isData = (row: Row, at: number): boolean => fits(row) && hasValues(row) && (at > 0 || 2 * row.extent > width);
  const firstValues = rows.findIndex(isData);
  if (firstValues < 0) return headerOfWords(rows, shape);

  // Of the rows above the numbers, the header is the first that spans the table, or else the last that nearly does.
  const above = rows.slice(0, firstValues);
  const named = above.filter((row) => !isTitle(row, shape));
  const header = named.find((row) => row.extent === width) ?? named.findLast(fits);
  if (header) return header;

  const first = rows[firstValues];
  // The header may be the comment just above, or R's over a single column.
  const before = head[head.indexOf(first) - 1] as Row | undefined;
  if (before && isMarked(before) && before.width === width && before.extent === width) return before;
  if (before && width === 2 && before.width === 1 && !isMarked(before)) return before;

  // The first row has numbers in it, which may be names, such as times or doses.
  const { fields, line } = first;
  const hasWordAboveNumbers = numeric.some((col) => isFilled(fields[col] ?? "") && !isValue(fields[col]));
  const hasCorner = !isFilled(fields[0]) || NAMES_TITLE.test(fields[0].trim());
  if (settings.header || hasWordAboveNumbers || hasCorner || fields.length < width) return first;
  // A header of the wrong length is reported with the row that it does not fit.
  if (named.length > 0) return named.at(-1);
  const isAllValues = fields.every((field) => isValue(field) || !isFilled(field));
  if (isAllValues && !startsWithScale(rows.slice(firstValues), numeric)) return undefined;
  const problem = say`starts at line ${{ line }} with ${{ text: fields.join(" ") }}, whose ${countOf(width, "field")} may be names or data.`;
  throw refusal(problem, [
    say`${set("header", true)} if they are names`,
    say`${set("header", false)} if they are data`,
    "give the columns titles that are words",
  ]);
}

/** Six random numbers are in order, one way or the other, once in 360 times. */
const LONG_SCALE = 6;

/** Whether the first row is in order, as doses and times are, and has something that sets it apart from all the rest. */
function startsWithScale(rows: Row[], numeric: number[]): boolean {
  const [first, ...rest] = rows.map(({ fields }) => {
    const texts = numeric.map((col) => (fields[col] ?? "").trim().replace(",", "."));
    const steps = texts.slice(1).map((text, at) => Number(text) - Number(texts[at]));
    return {
      isOrdered: steps.every((step) => step > 0) || steps.every((step) => step < 0),
      isEven: steps.every((step) => step === steps[0]),
      decimals: texts.reduce((total, text) => total + (/\.(\d*[1-9])/.exec(text)?.[1].length ?? 0), 0),
    };
  });
  if (numeric.length < 2 || rest.length < 2 || !first.isOrdered) return false;
  return (
    rest.every(({ decimals }) => decimals > 2 * first.decimals) ||
    (first.isEven && !rest.some(({ isEven }) => isEven)) ||
    (numeric.length >= LONG_SCALE && 2 * rest.filter(({ isOrdered }) => isOrdered).length < rest.length)
  );
}

/** Without numbers to go by, a line that is one field short is R's header unless it reads or stands like a title. */
function headerOfWords(rows: Row[], shape: RowShape): Row {
  const header = rows.find((row, at) => {
    const { fields } = row;
    if (isTitle(row, shape) || fields.length < shape.width - 1) return false;
    const next = rows.at(at + 1);
    if (!next || fields.length === shape.width) return true;
    return next.follows(row) && !NAMES_TITLE.test(next.fields[0]) && !fields.some((field) => field[0] === " ");
  });
  return header ?? rows[0];
}
