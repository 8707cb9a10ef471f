// Tells a sheet of samples' files from any other table.
import { EigengeneError, runStepsAsync } from "../../core/index.js";
import { statsOf } from "../save/node.js";
import { type Reading, readContent, readHead } from "../source/content.js";
import type { SourceFile } from "../source/file.js";
import type { TableSettings } from "../table/options.js";
import { isValue } from "../table/values.js";
import { readQuantities, USUAL_FILES } from "./formats.js";
import { hold, holdAny } from "./held.js";
import { type Locator, locatorFor } from "./places.js";
import { parseSampleSheet, type SampleSheet } from "./sheet.js";

/** Room for 10,000 samples. A workbook has to be read whole before its titles show, so it gets less. */
const MOST_BYTES = { text: 2 ** 22, workbook: 2 ** 18 };

/** A table whose first files are none of them counts lists something else, such as images. */
const FILES_TRIED = 3;

/** The path of a file of text, or of a folder. */
const NAMED_AS_TABLE = /\.(txt|tsv|csv|tab|out|sf|results|counts?)(\.gz)?$|[/\\][^.\s]*$/i;

const NAMED_AS_COUNTS = /quant\.sf|abundance\.tsv|ReadsPerGene|htseq|counts?\b|\.results\b/i;

/** Whether a table with a column of paths is a sheet of the kind that is looked for. */
type Judge = (reading: Reading, sheet: SampleSheet, locate: Locator) => boolean | Promise<boolean>;

/** Those of the files that are sample sheets. It reads only the start of any other. */
export async function sheetsAmong(
  reading: Reading,
  files: SourceFile[],
  settings: TableSettings,
  judge: Judge = listsCounts,
): Promise<SourceFile[]> {
  const sheets: SourceFile[] = [];
  for (const file of files) {
    // A pipe can be read only once.
    if (typeof file.origin === "string" && !statsOf(file.origin)?.isFile()) continue;
    if (files.length > 1 && !/\.(csv|tsv|txt|tab|xlsx|parquet)(\.gz)?$/i.test(file.name)) continue;
    const others = files.filter((other) => other !== file);
    if (await unlessRefused(reading, isSheet(reading, file, others, settings, judge))) sheets.push(file);
  }
  return sheets;
}

async function isSheet(
  reading: Reading,
  file: SourceFile,
  others: SourceFile[],
  settings: TableSettings,
  judge: Judge,
): Promise<boolean> {
  const head = await readHead(readContent(reading, file));
  const isWorkbook = head.startsWith("PK");
  // UTF-16 has a zero beside each letter.
  if (!isWorkbook && !/\bpath\b/i.test(head.replaceAll("\0", ""))) return false;
  const held = await hold(reading, file, MOST_BYTES[isWorkbook ? "workbook" : "text"]);
  const sheet = await runStepsAsync(reading.caller, parseSampleSheet(held.open(), settings));
  return judge(reading, sheet, locatorFor(reading.caller, file, others));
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
