import {
  type AsyncSteps,
  countOf,
  type Diagnosed,
  diagnosed,
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  leaveOut,
  type Matrix,
  note,
  type Noted,
  noted,
  option,
  readOptions,
  type Rules,
  runStepsAsync,
  say,
  set,
  type Settings,
} from "../core/index.js";
import { chooseFeatures, describeFeatures } from "./samples/features.js";
import { SampleFiles } from "./samples/files.js";
import { onlySheet, sheetsAmong } from "./samples/find.js";
import type { SampleFormat } from "./samples/formats.js";
import { locatorFor } from "./samples/places.js";
import { groupRuns } from "./samples/replicates.js";
import { readSampleSheet, type SampleSheet } from "./samples/sheet.js";
import { describeStrand, forwardShare, type Strand, strandOf, STRANDS } from "./samples/strand.js";
import { SampleTotals } from "./samples/tally.js";
import type { Reading } from "./source/content.js";
import type { SourceFile } from "./source/file.js";
import { filesOf, type SingleSource, type Source } from "./source/locate.js";
import type { Table } from "./table/column.js";
import { onlyFile } from "./table/input/file.js";
import { READ_TABLE_OPTIONS, type ReadTableOptions } from "./table/options.js";

/** The options of `readTable` are for the sheet. */
export interface ReadSamplesOptions extends ReadTableOptions {
  /**
   * A table of transcripts and their genes, in either order and with or without a header, by which a quantifier's
   * estimates are summed. Ids match with or without their versions. Transcripts that it lacks are left out and
   * reported; if they are over half, that is an error. By default the genes are those that GENCODE's ids or RSEM's
   * isoforms name, or else each row is a transcript, with a warning.
   */
  tx2gene?: SingleSource;
  /**
   * Which of STAR's columns to take. The wrong strand loses most reads, whereas `"unstranded"` loses only those where
   * genes overlap. By default, the strand that has over 75% of the reads in every sample, or else `"unstranded"`.
   */
  strand?: Strand;
  /**
   * Whether the reads are tags of the 3' end, whose number does not grow with length. Estimates are then only summed.
   * By default they are also freed of changes in transcript length, as the `lengthScaledTPM` of Soneson, Love and
   * Robinson (2015).
   */
  threePrime?: boolean;
}

/** Genes × samples. */
export interface SampleCounts extends Matrix, Noted, Diagnosed {
  /** The ids of the genes. */
  rowNames: string[];
  /** The names of the samples. */
  colNames: string[];
  /** The files' other columns of text, such as symbols. */
  rowData: Table;
  /** The sheet's columns, but for the paths. */
  colData: Table;
  /**
   * What to give `differentialExpression` as its option `values`, since estimated counts are fractions. It is absent
   * only for fractions that no known program wrote.
   */
  values?: "counts";
  /** The program whose layout the files have. `"HTSeq"` stands for any list of ids with one column of numbers. */
  format: SampleFormat;
  /** For STAR's files, the column that was taken. */
  strand?: Strand;
  /** The file that was read for each of the sheet's rows. */
  files: string[];
}

const READ_SAMPLES_OPTIONS = {
  tx2gene: is.satisfying("a path, URL, File, Blob or bytes", isSingleSource).optional(),
  strand: is.oneOf(...STRANDS).optional(),
  threePrime: is.boolean().or(false),
  ...READ_TABLE_OPTIONS,
} satisfies Rules<ReadSamplesOptions>;

type SampleSettings = Settings<typeof READ_SAMPLES_OPTIONS>;

function isSingleSource(value: unknown): value is SingleSource {
  const isObject = [URL, Blob, ArrayBuffer].some((type) => value instanceof type) || ArrayBuffer.isView(value);
  return isObject || (typeof value === "string" && value !== "");
}

/**
 * Reads a sample sheet whose `path` column lists a file for each sample, from HTSeq, STAR, featureCounts, salmon,
 * kallisto or RSEM, as genes × samples, like `edgeR::readDGE` and `tximport`. Genes are matched by id, and totals and
 * the aligner's summaries are set aside.
 *
 * Paths are relative to the sheet. One may be a folder that holds `quant.sf`, `abundance.tsv` or
 * `ReadsPerGene.out.tab`. A sheet on a server can name only web addresses. A sheet that is a `File` comes in a list
 * with its files, and can name only those.
 *
 * Samples are named by the column `sample`, or else by a first column of distinct text, or else by the part of their
 * paths that differs. Rows with one name are runs of one library and are summed; they may differ only in columns such
 * as `lane` or `run`.
 *
 * It throws, naming the sample, where files differ in their genes or their format, or one is listed twice or has no
 * counts.
 *
 * @example
 * const sheet = new File(["sample,path,drug\na,a.txt,no\nb,b.txt,yes"], "samples.csv");
 * const files = [new File(["ACTB\t9\nLYZ\t0\n"], "a.txt"), new File(["ACTB\t8\nLYZ\t6\n"], "b.txt")];
 * const { data, rowNames, colData } = await readSamples([sheet, ...files]);
 */
export async function readSamples(source: Source, options?: ReadSamplesOptions): Promise<SampleCounts> {
  const caller = "readSamples";
  const choices = readOptions(caller, options, READ_SAMPLES_OPTIONS);
  return runStepsAsync(
    caller,
    readListedSamples({ caller, signal: choices.signal }, filesOf(caller, source), choices),
    choices,
  );
}

/**
 * The names of those files that are sheets for `readSamples`, for a program that takes whatever its user drops. A table
 * with a column `path` and columns of numbers counts only if its first paths lead to counts, or are named so. A file
 * that cannot be read is no sheet.
 *
 * @example
 * await findSampleSheets([new File(["sample,path\na,a.txt"], "samples.csv"), new File(["ACTB\t9\n"], "a.txt")]);
 */
export async function findSampleSheets(source: Source, options?: ReadTableOptions): Promise<string[]> {
  const caller = "findSampleSheets";
  const settings = readOptions(caller, options, READ_TABLE_OPTIONS);
  const sheets = await sheetsAmong({ caller, signal: settings.signal }, filesOf(caller, source), settings);
  return sheets.map(({ name }) => name);
}

async function* readListedSamples(
  reading: Reading,
  given: SourceFile[],
  choices: SampleSettings,
): AsyncSteps<SampleCounts> {
  const { caller } = reading;
  const found = onlySheet(
    caller,
    given.length === 1 ? given : await sheetsAmong(reading, given, choices, { isStrict: true }),
  );
  if (!found) {
    const problem = `none of the ${countOf(given.length, "file")} is a sample sheet.`;
    throw new EigengeneError("invalid-argument", caller, problem, ['add a table with a column "path"']);
  }
  const sheet = yield* readSampleSheet(reading, found, choices);
  const others = given.filter((file) => file !== found);
  const files = new SampleFiles(reading, sheet, locatorFor(caller, found, others));
  return yield* readFiles(reading, sheet, files, choices);
}

async function* readFiles(
  reading: Reading,
  sheet: SampleSheet,
  files: SampleFiles,
  choices: SampleSettings,
): AsyncSteps<SampleCounts> {
  const { caller } = reading;
  const { names, sampleOf, colData } = groupRuns(sheet);
  const ofFirst = yield* files.read(0);
  const { format, hasLengths } = files.first;
  refuseUnsuited(caller, format, hasLengths, choices);
  const features = yield* chooseFeatures(
    reading,
    files,
    choices.tx2gene ? onlyFile(caller, choices.tx2gene) : undefined,
  );
  const isScaled = hasLengths && !choices.threePrime;
  const shares: number[] = [];

  /** Nothing, as soon as a library's own strand is not the one that was guessed. */
  async function* addUp(strand?: Strand, isGuess = false): AsyncSteps<SampleTotals | undefined> {
    const tally = new SampleTotals(caller, features.rowOf, features.rowNames.length, names.length);
    for (const [row, sample] of sampleOf.entries()) {
      const values = row === 0 ? ofFirst : yield* files.read(row);
      if (strand) shares[row] = forwardShare(values);
      if (isGuess && strand !== "unstranded" && strandOf(shares[row]) !== strand) return undefined;
      tally.add(sample, values[strand ? STRANDS.indexOf(strand) : 0], isScaled ? values[1] : undefined);
    }
    return tally;
  }
  let strand = format === "STAR" ? (choices.strand ?? strandOf(forwardShare(ofFirst))) : undefined;
  // The unstranded counts are right for any library.
  const tally =
    (yield* addUp(strand, strand && !choices.strand)) ?? ((yield* addUp((strand = "unstranded"))) as SampleTotals);
  const empty = tally.totals.indexOf(0);
  if (empty >= 0) {
    const problem = say`no gene has a count in the sample ${{ sample: names[empty] }}.`;
    throw new EigengeneError("degenerate-data", caller, problem, [
      strand ? leaveOut("strand") : "take it out of the sheet",
    ]);
  }
  if (isScaled) tally.scaleByLength();

  const matrix = tally.matrix();
  const diagnostics = [
    describeFiles(format, sampleOf.length, names.length),
    ...(strand ? describeStrand(strand, choices.strand !== undefined, shares, sheet.rows) : []),
    ...describeFeatures(features, files, tally),
    ...(isScaled ? [lengthNote()] : []),
  ];
  const isPlainTable = format === "HTSeq" && files.first.ids.length === files.ids.length;
  return {
    ...matrix,
    rowNames: features.rowNames,
    colNames: names,
    rowData: features.rowData,
    colData,
    ...((!isPlainTable || matrix.data.every(Number.isInteger)) && { values: "counts" }),
    format,
    ...(strand && { strand }),
    files: files.names,
    ...noted(diagnostics),
    ...diagnosed(diagnostics),
  };
}

function refuseUnsuited(
  caller: string,
  format: SampleFormat,
  hasLengths: boolean,
  { tx2gene, strand }: SampleSettings,
): void {
  if (strand && format !== "STAR") {
    const problem = say`${option("strand")} is for STAR's files, but these are from ${format}.`;
    throw new EigengeneError("invalid-option", caller, problem, [leaveOut("strand")]);
  }
  if (tx2gene && !hasLengths) {
    const problem = say`${option("tx2gene")} is for transcripts, but ${format} counts genes.`;
    throw new EigengeneError("invalid-option", caller, problem, [leaveOut("tx2gene")]);
  }
}

function describeFiles(format: SampleFormat, files: number, samples: number): Diagnostic {
  const summed = files > samples ? `, and summed those of the same name to ${countOf(samples, "sample")}` : "";
  return note(
    "read-samples",
    say`Read ${countOf(files, "file")} of counts from ${fact("format", format, format)}${summed}.`,
  );
}

function lengthNote(): Diagnostic {
  const problem = "The estimated counts are scaled, so that a change in transcript length is no change in expression.";
  return note("length-scaled", problem, say`${set("threePrime", true)} if the reads are tags of the 3' end`);
}
