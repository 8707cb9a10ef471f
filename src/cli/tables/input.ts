// The flags that say how a command's file is to be read.
import { buffer } from "node:stream/consumers";
import { InvalidArgumentError } from "commander";
import type { TableSource } from "../../analyses/index.js";
import { is } from "../../core/index.js";
import type { ReadTableOptions } from "../../io/index.js";
import { type Flag, listFlag, numberFlag } from "../flags.js";
import { usageError } from "../messages.js";
import { STANDARD } from "./destinations.js";

type ReaderFlags = Omit<ReadTableOptions, "columnTypes" | "signal" | "onProgress">;

export interface InputFlags extends ReaderFlags, Pick<TableSource, "exclude" | "strand" | "threePrime"> {
  tx2gene?: string;
  transpose?: boolean;
  samples?: string;
  text?: string[];
  rowNames?: string;
  keep?: string[];
  setAside?: string[];
}

export const INPUT_FLAGS: Record<keyof InputFlags, Flag> = {
  transpose: {
    help: "swap the file's rows and columns",
    opposite: "keep them as they are, whichever --samples describes",
  },
  samples: { value: "file", help: "a sample sheet, whose rows are matched to the samples by name" },
  exclude: listFlag("a,b,...", "samples to leave out, by name"),
  tx2gene: {
    value: "file",
    help: "for a sheet of salmon's or kallisto's files: a table of transcripts and their genes",
  },
  threePrime: {
    help: "for a sheet of salmon's or kallisto's files: the reads are 3' tags, so do not correct for transcript length",
  },
  strand: {
    value: "name",
    help: "for a sheet of STAR's files: unstranded, forward or reverse (default: as the counts show)",
  },
  text: listFlag("a,b,...", "columns to read as labels, though they hold numbers"),
  rowNames: { value: "column", help: "the column that names a matrix's rows (default: the first, if it is text)" },
  keep: listFlag("a,b,...", "a matrix's rows or columns that are measurements, though they look like totals or ids"),
  setAside: listFlag("a,b,...", "a matrix's rows or columns of numbers that are not measurements"),
  sheet: { value: "name", help: "which sheet of a workbook, by name or index from 0", parse: parseSheet },
  delimiter: { value: "char", help: "the character between fields, or tab", parse: parseDelimiter },
  decimal: { value: "char", help: "the decimal mark, . or ," },
  thousands: { value: "char", help: "the character that groups digits" },
  header: { value: "true|false", help: "whether the first row names the columns", parse: parseBoolean },
  skip: numberFlag("how many lines come before the table"),
  maxRows: numberFlag("how many rows to read at most"),
  fill: { help: "pad short rows with missing values" },
  missing: listFlag("a,b,...", "the spellings of a missing value"),
  encoding: { value: "name", help: "the text's encoding, such as shift_jis" },
};

function parseSheet(text: string): string | number {
  // A longer number is more likely a name, such as a year.
  return /^\d{1,2}$/.test(text) ? Number(text) : text;
}

function parseDelimiter(text: string): string {
  return ["tab", "\\t"].includes(text) ? "\t" : text;
}

function parseBoolean(text: string): boolean {
  const word = is.oneOf("true", "false").accept(text);
  if (!word) throw new InvalidArgumentError("Give true or false.");
  return word.value === "true";
}

export async function sourceFromFlags(file: string, flags: InputFlags): Promise<TableSource> {
  const { transpose, samples, text, rowNames, keep, setAside, exclude, tx2gene, strand, threePrime } = flags;
  if ([file, samples, tx2gene].filter((path) => path === STANDARD).length > 1) {
    throw usageError("only one file can come from standard input.");
  }
  const { sheet, delimiter, decimal, thousands, header, skip, maxRows, fill, missing, encoding } = flags;
  const columnTypes = text && Object.fromEntries(text.map((name) => [name, "text" as const]));
  const reader = { sheet, delimiter, decimal, thousands, header, skip, maxRows, fill, missing, encoding, columnTypes };
  return {
    file: await fileAt(file),
    // Only the reader of matrices knows these.
    reader: { ...reader, ...((rowNames ?? keep ?? setAside) !== undefined && { rowNames, keep, setAside }) },
    samples: samples === undefined ? undefined : await fileAt(samples),
    tx2gene: tx2gene === undefined ? undefined : await fileAt(tx2gene),
    exclude,
    strand,
    threePrime,
    transpose,
  };
}

async function fileAt(path: string): Promise<string | File> {
  if (path !== STANDARD) return path;
  if (process.stdin.isTTY) throw usageError("- stands for standard input, but nothing is piped in. Name a file.");
  return new File([await buffer(process.stdin)], "standard input");
}
