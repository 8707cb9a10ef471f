// A small table that is held in memory, so that it can be read more than once.
import { type AsyncSteps, EigengeneError, fact, say, showBytes } from "../../core/index.js";
import { type Reading, readContent, readHead } from "../source/content.js";
import { COPY_AGAIN, offering, refusalOf, type SourceFile } from "../source/file.js";
import { tableFormatOf } from "../source/format.js";
import { joinBytes } from "../source/text.js";
import type { Table } from "../table/column.js";
import type { ColumnPlan } from "../table/dealer.js";
import { type TableHeading, NAMES_TITLE } from "../table/heading.js";
import { isFilled } from "../table/input/row.js";
import { chain, type TableFile } from "../table/input/file.js";
import { openRows } from "../table/input/rows.js";
import { parseFrame } from "../table/parse.js";
import { isValue } from "../table/values.js";

export interface HeldFile {
  source: SourceFile;
  /** Without any gzip. */
  bytes: Uint8Array;
  open(): TableFile;
}

/** Five times the largest output of salmon, for GENCODE's transcripts under their long names. */
const MOST_BYTES = 2 ** 28;

export async function holdFile(reading: Reading, source: SourceFile, mostBytes = MOST_BYTES): Promise<HeldFile> {
  const { caller } = reading;
  const { name } = source;
  // The options for reading are the sheet's, so they are no remedy here.
  const refusal = offering(refusalOf(caller, name), []);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of readContent(reading, source)) {
    chunks.push(chunk);
    if ((size += chunk.length) > mostBytes) break;
  }
  const head = await readHead(chunks);
  const format = tableFormatOf(name, head, refusal);
  if (size > mostBytes) {
    const limit = fact("limit", mostBytes, showBytes(mostBytes));
    throw refusal(say`is over the limit of ${limit}.`, ["check that it is the right file"], "limit-exceeded");
  }
  const bytes = joinBytes(chunks);
  return { source, bytes, open: () => ({ caller, name, format, head, content: chain(chunks, []), refusal }) };
}

/** The first of these files that can be read. Failing all, the first one's error. */
export async function holdAny(reading: Reading, [first, ...others]: SourceFile[]): Promise<HeldFile> {
  try {
    return await holdFile(reading, first);
  } catch (error) {
    if (others.length === 0 || !isAbsence(error)) throw error;
    return holdAny(reading, others).catch((later: unknown) => Promise.reject(isAbsence(later) ? error : later));
  }
}

/** Some servers answer with a page where they have no file. */
function isAbsence(error: unknown): boolean {
  return error instanceof EigengeneError && (error.code === "file-access" || "kind" in error.diagnostic.facts);
}

export interface HeldTable {
  heading: TableHeading;
  columns: Table;
  /** The columns' names, in the file's order. */
  names: string[];
  lines: number[];
}

/** Programs write these tables with or without a header, but never with numbers for titles. */
export async function* parseHeld(held: HeldFile, typeOf: ColumnPlan["typeOf"], decimal?: "."): AsyncSteps<HeldTable> {
  const file = held.open();
  const header = (await startsWithData(held.open())) ? false : undefined;
  const { heading, frame, columns, rows, lines } = yield* parseFrame(file, { header, decimal }, typeOf);
  if (rows === 0) throw file.refusal("has a header but no rows.", [COPY_AGAIN]);
  return { heading, columns: frame, names: columns.map(({ name }) => name), lines };
}

async function startsWithData(file: TableFile): Promise<boolean> {
  for await (const batch of (await openRows(file, {})).batches) {
    const first = batch.find(({ fields }) => fields.filter(isFilled).length > 1 && !fields[0].startsWith("#"));
    if (!first) continue;
    const [name, ...others] = first.fields.map((field) => field.trim());
    const isUnderTitle = batch.some(
      ({ line, fields }) => line < first.line && !isFilled(fields[0]) && fields.some(isFilled),
    );
    return !isUnderTitle && name !== "" && !NAMES_TITLE.test(name) && others.some(isValue);
  }
  return false;
}
