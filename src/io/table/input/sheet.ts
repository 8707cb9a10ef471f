// A sheet of an Excel workbook, as the rows of text that it would be saved as.
import { choose, EigengeneError, fact, say, set } from "../../../core/index.js";
import type { TableHeading } from "../heading.js";
import type { TableSettings } from "../options.js";
import type { TableFile } from "./file.js";
import { Row } from "./row.js";
import { type Book, openBook, readLookups, type Sheet } from "./workbook/book.js";
import { type SheetCells, placeName, readCells } from "./workbook/cells.js";
import { limitOf } from "../../source/file.js";
import { MISSING } from "../values.js";

export interface SheetRows {
  rows: Row[];
  /** Does what must wait until the table is found: refuses its broken cells, and fills in its merged ones. */
  complete(heading: TableHeading, body: Row[]): void;
}

/** A sheet is filled out to a rectangle, however few of its cells have a value. */
const MOST_CELLS = 2 ** 25;

export function sheetNames(file: TableFile): Promise<string[]> {
  return withBook(file, async ({ sheets }) => sheets.map(({ name }) => name));
}

export async function readWorksheet(file: TableFile, settings: TableSettings): Promise<SheetRows> {
  const { sheet, skip = 0 } = settings;
  const [{ name }, cells] = await withBook(file, (book) => firstTable(book, candidates(file, book.sheets, sheet)));
  if (cells.height * cells.width > MOST_CELLS) {
    const problem = say`has a sheet that spans more than ${limitOf(MOST_CELLS, "cell")}.`;
    throw file.refusal(problem, ["delete any stray cell far from the table", "save it as CSV"], "limit-exceeded");
  }
  const rows: Row[] = [];
  for (let row = skip; row < cells.height; row++) {
    const fields = cells.rows.get(row) ?? [];
    for (let col = 0; col < cells.width; col++) fields[col] ??= "";
    rows.push(Row.of(row + 1, fields));
  }

  function complete({ start, hasHeader }: TableHeading, body: Row[]): void {
    const lines = new Set(body.map(({ line }) => line));
    if (hasHeader) lines.add(start - 1);
    const accepted = [settings.missing ?? []].flat();
    for (const flaw of cells.flaws) {
      if (!lines.has(flaw.row + 1)) continue;
      const where = say`in cell ${fact("line", flaw.row + 1, placeName(flaw))} of the sheet ${{ sheet: name }}`;
      if (flaw.error === undefined) {
        throw file.refusal(say`has a formula without a saved value ${where}.`, [
          "open it in a spreadsheet, and save it",
        ]);
      }
      if (!accepted.includes(flaw.error)) {
        const missing = set("missing", [settings.missing ?? MISSING, flaw.error].flat());
        throw file.refusal(say`has the error ${{ text: flaw.error }} ${where}.`, ["correct its formula", missing]);
      }
      cells.rows.get(flaw.row)?.fill("", flaw.col, flaw.col + 1);
    }
    fillDown(cells, start - 1);
  }
  return { rows, complete };
}

async function withBook<Result>(file: TableFile, read: (book: Book) => Promise<Result>): Promise<Result> {
  try {
    return await read(await openBook(file));
  } catch (error) {
    if (error instanceof EigengeneError) throw error;
    const problem = `is a zip file, but not a whole .xlsx workbook (${(error as Error).message}).`;
    throw file.refusal(problem, ["unzip it if it is an archive", "copy or save it again"]);
  }
}

/** The sheet that is asked for, or else those that the workbook shows. */
function candidates({ refusal }: TableFile, sheets: Sheet[], wanted?: string | number): Sheet[] {
  if (wanted === undefined) return sheets.every(({ isHidden }) => isHidden) ? sheets : sheets.filter(isShown);
  const sheet =
    typeof wanted === "number"
      ? sheets[wanted]
      : sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (sheet) return [sheet];
  const names = sheets.map(({ name }) => name);
  throw refusal(say`has no sheet ${{ sheet: wanted }}.`, [choose("sheet", names)], "invalid-option");
}

function isShown({ isHidden }: Sheet): boolean {
  return !isHidden;
}

/** A cover sheet has a single column of prose, and is taken only if there is nothing better. */
async function firstTable(book: Book, sheets: Sheet[]): Promise<[Sheet, SheetCells]> {
  const lookups = await readLookups(book);
  const covers: [Sheet, SheetCells][] = [];
  for (const sheet of sheets) {
    const cells = await readCells(book, lookups, sheet);
    const isTable = cells.hasNumbers || [...cells.rows.values()].some((fields) => Object.keys(fields).length > 1);
    if (isTable) return [sheet, cells];
    covers.push([sheet, cells]);
  }
  return covers.find(([, { height }]) => height > 0) ?? covers[0];
}

/** A cell that is merged over several rows of data holds for each of them. */
function fillDown({ rows, merges, height }: SheetCells, firstRow: number): void {
  for (const [{ row: top, col }, last] of merges) {
    const label = rows.get(top)?.[col];
    if (top < firstRow || !label) continue;
    for (let row = top + 1; row <= last.row && row < height; row++) {
      const fields = rows.get(row);
      if (fields) fields[col] = label;
    }
  }
}
