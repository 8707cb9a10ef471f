// Tells a sheet of samples' files from any other table.
import { EigengeneError, runStepsAsync, say } from "../../core/index.js";
import { statsOf } from "../save/node.js";
import { type Reading, readContent, readHead } from "../source/content.js";
import type { SourceFile } from "../source/file.js";
import { TABLE_NAME } from "../source/format.js";
import { openRows } from "../table/input/rows.js";
import type { TableSettings } from "../table/options.js";
import { isValue } from "../table/values.js";
import { readQuantities, USUAL_FILES } from "./formats.js";
import { type HeldFile, holdFile, holdAny } from "./held.js";
import { type Locator, locatorFor } from "./places.js";
import { parseSampleSheet, PATH_TITLE, type SampleSheet } from "./sheet.js";

/** Room for 10,000 samples. A workbook has to be read whole before its titles show, so it gets less. */
const MOST_BYTES = { text: 2 ** 22, workbook: 2 ** 18 };

/** A table whose first files are none of them counts lists something else, such as images. */
const FILES_TRIED = 3;

/** The header of a sheet is among this many of its first rows. */
const TITLE_ROWS = 5;

/** The path of a file of text, or of a folder. */
const NAMED_AS_TABLE = /\.(txt|tsv|csv|tab|out|sf|results|counts?)(\.gz)?$|[/\\][^.\s]*$/i;

const NAMED_AS_COUNTS = /quant\.sf|abundance\.tsv|ReadsPerGene|htseq|counts?\b|\.results\b/i;

/** Whether a table with a column of paths is a sheet of the kind that is looked for. */
type Judge = (reading: Reading, sheet: SampleSheet, locate: Locator) => boolean | Promise<boolean>;

interface SheetSearch {
  judge?: Judge;
  /** Whether a faulty table with a column of paths is an error. Where nothing else reads it, its fault would go unseen. */
  isStrict?: boolean;
}

/** Those of the files that are sample sheets. It reads only the start of any other. */
export async function sheetsAmong(
  reading: Reading,
  files: SourceFile[],
  settings: TableSettings,
  { judge = listsCounts, isStrict = false }: SheetSearch = {},
): Promise<SourceFile[]> {
  const sheets: SourceFile[] = [];
  for (const file of files) {
    // A pipe can be read only once.
    if (typeof file.origin === "string" && !statsOf(file.origin)?.isFile()) continue;
    if (files.length > 1 && !TABLE_NAME.test(file.name)) continue;
    const held = await unlessRefused(reading, holdIfLikely(reading, file));
    if (!held) continue;
    const isMeant = isStrict && (await unlessRefused(reading, hasPathTitle(held, settings)));
    const parsing = runStepsAsync(reading.caller, parseSampleSheet(held.open(), settings));
    const sheet = await (isMeant ? parsing : unlessRefused(reading, parsing));
    const others = files.filter((other) => other !== file);
    if (sheet && (await judge(reading, sheet, locatorFor(reading.caller, file, others)))) sheets.push(file);
  }
  return sheets;
}

/** The one sheet among those that were found, if there is any. */
export function onlySheet(caller: string, sheets: SourceFile[]): SourceFile | undefined {
  if (sheets.length <= 1) return sheets.at(0);
  const problem = say`there are several sample sheets: ${{ sheets: sheets.map(({ name }) => name) }}.`;
  throw new EigengeneError("invalid-argument", caller, problem, ["give only one"]);
}

async function holdIfLikely(reading: Reading, file: SourceFile): Promise<HeldFile | undefined> {
  const head = await readHead(readContent(reading, file));
  const isWorkbook = head.startsWith("PK");
  // UTF-16 has a zero beside each letter.
  if (!isWorkbook && !/\bpath\b/i.test(head.replaceAll("\0", ""))) return undefined;
  return holdFile(reading, file, MOST_BYTES[isWorkbook ? "workbook" : "text"]);
}

async function hasPathTitle(held: HeldFile, settings: TableSettings): Promise<boolean> {
  for await (const rows of (await openRows(held.open(), settings)).batches) {
    return rows.slice(0, TITLE_ROWS).some(({ fields }) => fields.some((field) => PATH_TITLE.test(field.trim())));
  }
  return false;
}

/**
 * With numbers, it could also be a table of measurements that says where they were taken from. Files that are absent
 * or faulty are judged by their names, so that the error is about them. A single column of numbers is seldom a matrix.
 */
async function listsCounts(reading: Reading, { rows, columns }: SampleSheet, locate: Locator): Promise<boolean> {
  const numeric = Object.values(columns).filter((column) => column instanceof Float64Array).length;
  if (numeric === 0 && rows.some(({ path }) => !isValue(path))) return true;
  const holdsCounts = async (path: string): Promise<boolean> => {
    const held = await holdAny(reading, locate(path, USUAL_FILES));
    const { values, hasLengths } = await runStepsAsync(reading.caller, readQuantities(held), {
      signal: reading.signal,
    });
    return hasLengths || values[0].every(Number.isInteger);
  };
  for (const { path } of rows.slice(0, FILES_TRIED)) {
    if (NAMED_AS_TABLE.test(path) && (numeric === 1 || NAMED_AS_COUNTS.test(path))) return true;
    // An address is not fetched on a guess.
    if (!path.includes("://") && (await unlessRefused(reading, holdsCounts(path)))) return true;
  }
  return false;
}

/** Whoever reads the file next says what is wrong with it. */
export async function unlessRefused<Answer>({ signal }: Reading, answer: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof EigengeneError && !signal?.aborted) return undefined;
    throw error;
  }
}
