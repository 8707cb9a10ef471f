// The cells of one sheet, as text: ECMA-376, part 1, 18.3.
import { markAsText } from "../../values.js";
import { type Book, type Lookups, RichText, type Sheet, unescapeText } from "./book.js";
import { isoText, timeText } from "./dates.js";
import type { XmlAttributes } from "./parts.js";

/** Both count from 0. */
export interface CellPlace {
  row: number;
  col: number;
}

/** A cell without a value that should have one: it shows an error, or else is a formula that was never calculated. */
export interface Flaw extends CellPlace {
  error?: string;
}

export interface SheetCells {
  /** By row and column, with holes. */
  rows: Map<number, string[]>;
  height: number;
  width: number;
  hasNumbers: boolean;
  flaws: Flaw[];
  merges: [first: CellPlace, last: CellPlace][];
}

/** The errors of a calculation that has no answer for one row. The others come from a broken formula. */
const NO_ANSWER = new Set(["#N/A", "#DIV/0!", "#NUM!", "#VALUE!", "#NULL!"]);

const LETTERS = 26;
const A = 0x41;

export async function readCells(book: Book, lookups: Lookups, { path }: Sheet): Promise<SheetCells> {
  const cells: SheetCells = { rows: new Map(), height: 0, width: 0, hasNumbers: false, flaws: [], merges: [] };
  const inline = new RichText();
  // A row or a cell that does not give its place follows the last.
  let place: CellPlace = { row: -1, col: -1 };
  let cell: XmlAttributes = {};
  let value: string | undefined;
  let hasFormula = false;

  function flawed(error?: string): string {
    cells.flaws.push({ ...place, error });
    return "NA";
  }

  function cellText(): string {
    const { t: type = "n", s: style = 0 } = cell;
    if (type === "inlineStr") return markAsText(inline.take() || (value ?? ""));
    if (type === "str" && value !== undefined) return markAsText(unescapeText(value));
    if (!value) return hasFormula ? flawed() : "";
    if (type === "e") return NO_ANSWER.has(value) ? "" : flawed(value);
    if (type === "b") return String(value === "1" || value === "true");
    if (type === "d") return isoText(value);
    const number = Number(value);
    if (type === "s") {
      if (number in lookups.strings) return markAsText(lookups.strings[number]);
      throw new Error(`the text of cell ${placeName(place)} is lost`);
    }
    if (!Number.isFinite(number)) return value;
    const format = lookups.formats[Number(style)];
    cells.hasNumbers ||= !format;
    return format ? timeText(number, format, book.isFrom1904) : String(number);
  }

  await book.parts.walk(path, {
    open(name, attributes) {
      if (name === "c") {
        cell = attributes();
        place = cell.r ? parseCellName(cell.r) : { row: place.row, col: place.col + 1 };
        value = undefined;
        hasFormula = false;
      } else if (name === "row") place = { row: Number(attributes().r ?? place.row + 2) - 1, col: -1 };
      else if (name === "mergeCell") {
        const [first, last = first] = (attributes().ref ?? "").split(":").map(parseCellName);
        cells.merges.push([first, last]);
      }
    },
    close(name, text) {
      if (name === "v") value = text;
      else if (name === "f") hasFormula = true;
      else if (name === "c") put(cells, place, cellText());
      else inline.close(name, text);
    },
  });
  return cells;
}

function put(cells: SheetCells, { row, col }: CellPlace, text: string): void {
  if (text === "") return;
  const fields = cells.rows.get(row) ?? [];
  if (fields.length === 0) cells.rows.set(row, fields);
  fields[col] = text;
  cells.height = Math.max(cells.height, row + 1);
  cells.width = Math.max(cells.width, col + 1);
}

/** The columns are A to Z, then AA to ZZ, and so on. */
function parseCellName(name: string): CellPlace {
  const [, letters, digits] = /^([A-Z]{1,3})([1-9]\d*)$/.exec(name) ?? [];
  if (!letters) throw new Error("a cell has no proper place");
  let col = 0;
  for (let at = 0; at < letters.length; at++) col = LETTERS * col + letters.charCodeAt(at) - A + 1;
  return { row: Number(digits) - 1, col: col - 1 };
}

export function placeName({ row, col }: CellPlace): string {
  let letters = "";
  for (let rest = col; rest >= 0; rest = Math.floor(rest / LETTERS) - 1) {
    letters = String.fromCharCode(A + (rest % LETTERS)) + letters;
  }
  return `${letters}${row + 1}`;
}
