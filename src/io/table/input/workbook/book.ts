// What the sheets of a workbook share: ECMA-376, part 1, 18.2 (the workbook), 18.4 (strings) and 18.8 (styles).
import type { TableFile } from "../file.js";
import { type TimeFormat, timeFormat } from "./dates.js";
import { type PartLink, linksOf, openParts, type Parts } from "./parts.js";

export interface Sheet {
  name: string;
  isHidden: boolean;
  path: string;
}

export interface Book {
  parts: Parts;
  links: PartLink[];
  sheets: Sheet[];
  isFrom1904: boolean;
}

/** What a cell refers to by number. */
export interface Lookups {
  strings: string[];
  /** By style, where it shows a date or a time. */
  formats: (TimeFormat | undefined)[];
}

export async function openBook(file: TableFile): Promise<Book> {
  const parts = await openParts(file);
  const path = (await linksOf(parts, "")).find(({ kind }) => kind === "officeDocument")?.path ?? "xl/workbook.xml";
  const links = await linksOf(parts, path);
  const paths = new Map(links.map((link) => [link.id, link.path]));
  const book: Book = { parts, links, sheets: [], isFrom1904: false };
  await parts.walk(path, {
    open(element, attributes) {
      const { name = "", id = "", state = "visible", date1904 } = attributes();
      if (element === "workbookPr") book.isFrom1904 ||= date1904 === "1" || date1904 === "true";
      if (element === "sheet") book.sheets.push({ name, isHidden: state !== "visible", path: paths.get(id) ?? name });
    },
  });
  if (book.sheets.length === 0) throw new Error("it has no sheets");
  return book;
}

export async function readLookups({ parts, links }: Book): Promise<Lookups> {
  const [strings, styles] = ["sharedStrings", "styles"].map((wanted) => links.find(({ kind }) => kind === wanted));
  return {
    // Some writers link to strings that they do not write, having none.
    strings: strings && parts.has(strings.path) ? await readSharedStrings(parts, strings.path) : [],
    formats: styles ? await readFormats(parts, styles.path) : [],
  };
}

/** Gathers a string from its runs of differently styled text, without the hints on how to pronounce it. */
export class RichText {
  private text = "";
  private lastRun = "";

  close(name: string, text: string): void {
    if (name === "t") this.text += this.lastRun = text;
    else if (name === "rPh") this.text = this.text.slice(0, this.text.length - this.lastRun.length);
  }

  take(): string {
    const { text } = this;
    this.text = "";
    return unescapeText(text);
  }
}

/** A character that XML cannot hold is written as `_x000D_`. */
export function unescapeText(text: string): string {
  const unescaped = text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return unescaped.replace(/\r+\n?/g, "\n");
}

async function readSharedStrings(parts: Parts, path: string): Promise<string[]> {
  const strings: string[] = [];
  const string = new RichText();
  await parts.walk(path, {
    close(name, text) {
      if (name === "si") strings.push(string.take());
      else string.close(name, text);
    },
  });
  return strings;
}

async function readFormats(parts: Parts, path: string): Promise<Lookups["formats"]> {
  const codes = new Map<number, string | undefined>();
  const ids: number[] = [];
  // Named and conditional styles have elements of the same names, in lists of their own.
  let list = "";
  await parts.walk(path, {
    open(name, attributes) {
      if (name === "numFmts" || name === "cellXfs") list = name;
      const { numFmtId = 0, formatCode } = attributes();
      if (name === "numFmt" && list === "numFmts") codes.set(Number(numFmtId), formatCode);
      if (name === "xf" && list === "cellXfs") ids.push(Number(numFmtId));
    },
    close(name) {
      if (name === list) list = "";
    },
  });
  return ids.map((id) => timeFormat(id, codes.get(id)));
}
