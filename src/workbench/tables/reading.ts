// The questions on how a file is read, and the controls that a reader's remedies name.
import type { Mention } from "eigengene";
import type { TableSource } from "eigengene/analyses";
import type { ColumnType } from "eigengene/io";
import { type FormAnswers, FormQuestions } from "./questions.js";
import { type Control, controlsOf } from "./remedies.js";

export const SWAP = "Swap rows and columns";
export const SAMPLE_SHEET = "Sample sheet";
export const TX2GENE = "Transcripts to genes";

/** All that the user has said of how one file is to be read. */
export interface Reading {
  file: File;
  /** Where it is a sheet of the samples' own files: all that came with it. */
  companions?: File[];
  /** Those of a workbook, once they are known. */
  sheets?: string[];
  answers: FormAnswers;
  /** The columns whose type was chosen by hand. */
  types: Map<string, ColumnType>;
}

/** A sample sheet is always read as a table. The file itself may be read as a matrix too. */
type Shape = "table" | "matrix";

type ReaderOptions = NonNullable<TableSource["reader"]>;

export function newReading(file: File, companions?: File[]): Reading {
  return { file, companions, answers: {}, types: new Map() };
}

/** Each replaces one of the reader's guesses. */
export function askReader(ask: FormQuestions, { types }: Reading, shape: Shape): ReaderOptions {
  const header = ask.optional("header", "Header", "Guess", [
    ["true", "Yes"],
    ["false", "No"],
  ]);
  const options = {
    header: header && header === "true",
    skip: ask.number("skip", "Lines to skip", "Guess"),
    delimiter: ask.optional("delimiter", "Separator", "Guess", [
      [",", "Comma"],
      [";", "Semicolon"],
      ["\t", "Tab"],
      [" ", "Spaces"],
      ["|", "Bar"],
    ]),
    decimal: ask.optional("decimal", "Decimal mark", "Guess", [
      [".", "Point"],
      [",", "Comma"],
    ]),
    thousands: ask.optional("thousands", "Thousands mark", "None", [
      [",", "Comma"],
      [".", "Point"],
      [" ", "Space"],
      ["'", "Apostrophe"],
    ]),
    maxRows: ask.number("maxRows", "Rows to read", "All"),
  };
  const missing = ask.list("missing", "Missing values", "NA, N/A, #N/A");
  const keep = shape === "matrix" && ask.list("keep", "Measurements to keep", "Rows or columns");
  const setAside = shape === "matrix" && ask.list("setAside", "Not measurements", "Rows or columns");
  const fill = ask.tick("fill", "Fill short rows");
  const columnTypes = types.size > 0 ? Object.fromEntries(types) : undefined;
  return { ...options, missing, fill, columnTypes, ...(keep && { keep }), ...(setAside && { setAside }) };
}

/** Which samples are wanted, and what the files of a sheet hold. */
export function askSamples(
  ask: FormQuestions,
  { companions }: Reading,
): Pick<TableSource, "exclude" | "strand" | "threePrime"> {
  const exclude = ask.list("exclude", "Samples to leave out", "None");
  if (!companions) return { exclude };
  const strand = ask.optional("strand", "Strand, for STAR", "As the reads lie", ["unstranded", "forward", "reverse"]);
  return { exclude, strand, threePrime: ask.tick("threePrime", "The reads are 3′ tags") };
}

/** The menu of a workbook's sheets, which is on show while the other questions are folded away. */
export function askSheet(ask: FormQuestions, { sheets = [] }: Reading, label = "Sheet"): string | undefined {
  return sheets.length < 2 ? undefined : ask.optional("sheet", label, "The first with a table", sheets);
}

/** A workbook that is its own sample sheet has the samples on another sheet than the measurements. */
export function likelySampleSheet(main: Reading, samples: Reading): string | undefined {
  if (main.file.name !== samples.file.name || main.file.size !== samples.file.size) return undefined;
  const { sheets = [] } = samples;
  const others = sheets.filter((name) => name !== (main.answers.sheet || sheets[0]));
  return others.find((name) => /sample|meta|pheno|design/i.test(name)) ?? others[0];
}

export function readerOptions(reading: Reading, shape: Shape, ask = new FormQuestions(reading.answers)): ReaderOptions {
  return { sheet: askSheet(ask, reading), ...askReader(ask, reading, shape) };
}

export function readingControls(reading: Reading, shape: Shape, onChange: () => void): Control[] {
  const ask = new FormQuestions(reading.answers);
  readerOptions(reading, shape, ask);
  const columnTypes: Control = {
    name: "columnTypes",
    label: "Use as labels",
    wording: retyping,
    apply(value) {
      const before = reading.types;
      reading.types = new Map(Object.entries((value ?? {}) as Record<string, ColumnType>));
      onChange();
      return () => void (reading.types = before);
    },
  };
  return [...controlsOf(ask.asked, reading.answers, onChange), columnTypes];
}

/** The last column of such a remedy is the new one. */
function retyping({ value }: Mention): string {
  const [column, type] = Object.entries(value ?? {}).at(-1) ?? [];
  return `read ${column === undefined ? "the column" : JSON.stringify(column)} as ${type === "number" ? "numbers" : "labels"}`;
}

/** Those of the main file: its reading, the way round and its sample sheet. */
export function fileControls(
  reading: Reading,
  isSwapped: boolean,
  onChange: () => void,
  onSwap: Control["apply"],
): Control[] {
  // An analysis may expect the file the other way round from the page, but any change to that is a swap.
  const swap = {
    name: "transpose",
    label: SWAP,
    kind: "tick",
    wording: () => `${isSwapped ? "untick" : "tick"} “${SWAP}”`,
    apply: onSwap,
  };
  const samples = { name: "samples", label: SAMPLE_SHEET, wording: () => "add a sample sheet" };
  const tx2gene = { name: "tx2gene", label: TX2GENE, wording: () => `set “${TX2GENE}”` };
  const ask = new FormQuestions(reading.answers);
  askSamples(ask, reading);
  return [
    ...readingControls(reading, "matrix", onChange),
    ...controlsOf(ask.asked, reading.answers, onChange),
    swap,
    reading.companions ? tx2gene : samples,
  ];
}
