// From a text file or a workbook to rows of fields.
import { leaveOut, say } from "../../../core/index.js";
import { asUtf8, decodeUtf8, joinBytes, withoutLines } from "../../source/text.js";
import { guessDelimiter } from "./delimiter.js";
import { chain, type TableFile } from "./file.js";
import type { Row } from "./row.js";
import { splitRows } from "./split.js";
import type { TableSettings } from "../options.js";
import { readWorksheet, type SheetRows } from "./sheet.js";
import { limitOf } from "../../source/file.js";

export interface RowStream {
  /** None in a workbook. */
  delimiter?: string;
  batches: AsyncGenerator<Row[]>;
  /** Only in a workbook, whose rows are all in the first batch. */
  complete?: SheetRows["complete"];
}

/** Room for a million barcodes. */
const LONGEST_ROW = 2 ** 25;

/** The delimiter is guessed from this much text, or from more if that has too few lines. */
const HEAD = { bytes: 2 ** 17, lines: 8 };

/** The text of a batch of rows. It stays in the cache with its numbers. */
const BATCH_BYTES = 2 ** 18;

type TextFile = Pick<TableFile, "caller" | "content" | "refusal">;

export async function openRows(file: TableFile, settings: TableSettings): Promise<RowStream> {
  if (file.format === "workbook") {
    const { rows, complete } = await readWorksheet(file, settings);
    return { batches: chain([rows], []), complete };
  }
  if (settings.sheet === undefined) return openText(file, settings);
  throw file.refusal("is not a workbook, so it has no sheets.", [leaveOut("sheet")], "invalid-option");
}

/** `guess` finds the delimiter in the first lines, if neither the settings nor the file name it. */
export async function openText(
  file: TextFile,
  { encoding, skip = 0, delimiter }: TableSettings,
  guess = (head: string): string => guessDelimiter(file.caller, head),
): Promise<RowStream> {
  const lastLineEnd = Uint8Array.of(0x0a);
  const pieces = chain(withoutLines(asUtf8(file.content, file.refusal, encoding), skip), [lastLineEnd]);
  const first: Uint8Array[] = [];
  for (let [bytes, lines] = [0, 0]; bytes < HEAD.bytes || (lines < HEAD.lines && bytes < LONGEST_ROW);) {
    const next = await pieces.next();
    if (next.done) break;
    first.push(next.value);
    bytes += next.value.length;
    if (lines < HEAD.lines) lines += decodeUtf8(next.value).split(/\r\n?|\n/, HEAD.lines + 1).length - 1;
  }
  const start = joinBytes(first);
  const text = decodeUtf8(start).replace(/\r\n?/g, "\n");
  // Excel's way to name the delimiter.
  const [declaration = "", declared] = /^"?sep=([^"\n])"?[,;\t]*(?=\n)/i.exec(text) ?? [];
  const head = text.slice(declaration.length);
  delimiter ??= declared ?? guess(head);
  const rest = start.subarray(new TextEncoder().encode(declaration).length);
  return { delimiter, batches: splitText(file, chain([rest], pieces), delimiter, skip + 1) };
}

async function* splitText(
  { caller, refusal }: TextFile,
  pieces: AsyncIterable<Uint8Array>,
  delimiter: string,
  line: number,
): AsyncGenerator<Row[]> {
  const misquoted = (at: number): Error =>
    refusal(say`has a quotation mark that does not enclose a whole field, at line ${{ line: at }}.`, [
      "remove it",
      "close the field",
    ]);
  // What is left of an unfinished row, and the pieces since.
  let waiting: Uint8Array[] = [new Uint8Array()];
  let added = 0;
  function* takeRows(): Generator<Row[]> {
    const split = splitRows(caller, waiting, delimiter, line);
    [waiting, added, line] = [[split.rest], 0, split.line];
    // The rows above a fault may be all that is wanted.
    yield split.misquoted ? split.rows.slice(0, split.rows.indexOf(split.misquoted)) : split.rows;
    if (split.hasZero) throw refusal("is not text.", ["save it as CSV", "check its encoding"]);
    if (split.misquoted) throw misquoted(split.misquoted.line);
    if (split.rest.length > LONGEST_ROW && decodeUtf8(split.rest).length > LONGEST_ROW) {
      const problem = say`has a row of more than ${limitOf(LONGEST_ROW, "character")} at line ${{ line }}.`;
      throw refusal(problem, ["look there for a quotation mark that is never closed"], "limit-exceeded");
    }
  }

  for await (const piece of pieces) {
    waiting.push(piece);
    added += piece.length;
    // Waiting for a long row to double keeps the time linear.
    if (added >= Math.max(BATCH_BYTES, waiting[0].length)) yield* takeRows();
  }
  yield* takeRows();
  if (waiting[0].length > 0) throw misquoted(line);
}
