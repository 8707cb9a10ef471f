// The samples that a sheet or a list names.
import {
  type AsyncSteps,
  EigengeneError,
  inCode,
  isRecord,
  type Label,
  readOptions,
  runStepsAsync,
  say,
} from "../../core/index.js";
import type { Columns } from "../counts/annotations.js";
import { asNumericColumn } from "../counts/annotations.js";
import { findCandidates } from "../folder/candidates.js";
import type { SampleChoice } from "../folder/choose.js";
import { isInMemory } from "../load-counts.js";
import { onlySheet, sheetsAmong, unlessRefused } from "../samples/find.js";
import { sourceLocator } from "../samples/places.js";
import { forSample, readSampleSheet, type SampleSheet } from "../samples/sheet.js";
import type { Inputs } from "../save/inputs.js";
import type { Reading } from "../source/content.js";
import { folderName, type SourceFile } from "../source/file.js";
import { TABLE_NAME } from "../source/format.js";
import { filesInFolder, filesOf, isFolder, placeOf } from "../source/locate.js";
import { READ_TABLE_OPTIONS } from "../table/options.js";
import { isValue } from "../table/values.js";

export interface Listing {
  samples: { sample: string; source: unknown }[];
  /** A row for each sample. */
  described: Columns;
}

/** With more columns of numbers, a table is of counts, and one of its genes or annotations happens to be called "path". */
const MOST_NUMERIC_COLUMNS = 100;

/** The samples, if the source is a list of them, a sheet, or a folder with a sheet in it. */
export async function* listSamples(reading: Reading, source: unknown): AsyncSteps<Listing | undefined> {
  const { caller } = reading;
  if (Array.isArray(source) && source.some(isEntry)) return fromEntries(caller, source);
  const place = placeOf(source);
  const isInFolder = typeof place === "string" && (await isFolder(caller, place));
  const files = isInFolder ? await filesInFolder(caller, place) : filesOf(caller, source);
  const settings = readOptions(caller, {}, READ_TABLE_OPTIONS);
  const search = { judge: listsSources, isStrict: isInFolder || files.length > 1 };
  const found = onlySheet(caller, await sheetsAmong(reading, mayBeSheets(files), settings, search));
  if (!found) return undefined;
  const sheet = yield* readSampleSheet(reading, found, settings);
  const others = isInFolder ? [] : files.filter((file) => file !== found);
  return fromSheet(sheet, sourceLocator(caller, found, others));
}

/** The files that a study is read from, which may not be overwritten. */
export async function inputsOf(caller: string, source: unknown, { sample, genome }: SampleChoice): Promise<Inputs> {
  if (isInMemory(source)) return {};
  const mayList = isOnDisk(source) || Array.isArray(source);
  // The reader says what is wrong with a sheet.
  const listed = mayList
    ? await unlessRefused({ caller }, runStepsAsync(caller, listSamples({ caller }, source), {}))
    : undefined;
  const samples = listed?.samples.flatMap(({ source }) => (isInMemory(source) ? [] : [source])) ?? [];
  return { inputs: [source, ...samples], sample, genome };
}

function isOnDisk(source: unknown): boolean {
  return typeof placeOf(source) === "string";
}

/** Beside a matrix, a table is about that matrix. Files without a name are tried too. */
function mayBeSheets(files: SourceFile[]): SourceFile[] {
  const matrices = findCandidates(files).filter(({ matrix }) => matrix && !matrix.prefix);
  const taken = new Set(matrices.map(({ file }) => folderName(file.name)));
  const isUnnamed = ({ origin }: SourceFile): boolean => origin instanceof Blob || origin instanceof Uint8Array;
  return files.filter((file) => !taken.has(folderName(file.name)) && (TABLE_NAME.test(file.name) || isUnnamed(file)));
}

function listsSources(_: Reading, { rows, columns }: SampleSheet): boolean {
  const numeric = Object.values(columns).filter((column) => column instanceof Float64Array).length;
  return numeric <= MOST_NUMERIC_COLUMNS && (numeric === 0 || rows.some(({ path }) => !isValue(path)));
}

function fromSheet(sheet: SampleSheet, locate: ReturnType<typeof sourceLocator>): Listing {
  const { rows, columns, refusal } = sheet;
  const [lineOfName, lineOfFile] = [new Map<string, number>(), new Map<string, number>()];
  const samples = rows.map(({ sample, path, line }) => {
    if (lineOfName.has(sample)) {
      const problem = say`has the sample ${{ sample }} at lines ${lineOfName.get(sample) as number} and ${{ line }}.`;
      throw refusal(problem, ["give each library a name of its own, and what they share a column such as donor"]);
    }
    lineOfName.set(sample, line);
    let found: ReturnType<typeof locate>;
    try {
      found = locate(path);
    } catch (error) {
      throw forSample(error, sample);
    }
    if (lineOfFile.has(found.identity)) {
      const problem = say`has ${{ path }} at line ${{ line }}, which is the source of line ${lineOfFile.get(found.identity) as number} too.`;
      throw refusal(problem, ["correct it"]);
    }
    lineOfFile.set(found.identity, line);
    return { sample, source: found.source };
  });
  const described = Object.entries(columns).filter(([name]) => !/^samples?$/i.test(name));
  return { samples, described: Object.fromEntries(described) };
}

function isEntry(entry: unknown): entry is Record<string, unknown> {
  return isRecord(entry) && ("source" in entry || "sample" in entry);
}

function fromEntries(caller: string, entries: unknown[]): Listing {
  const names = new Set<string>();
  const rows = entries.map((entry, index) => {
    const { sample, source, ...described } = isEntry(entry) ? entry : ({} as Record<string, unknown>);
    const name = typeof sample === "string" || typeof sample === "number" ? String(sample) : "";
    if (name === "" || source === undefined) {
      const problem = say`entry ${{ index }} of the list of samples lacks its ${name ? "source" : "name"}.`;
      throw new EigengeneError("invalid-argument", caller, problem, [
        inCode('write each as { sample: "a", source: "a.h5" }'),
      ]);
    }
    if (names.has(name)) {
      const problem = say`the list has the sample ${{ sample: name }} twice.`;
      throw new EigengeneError("invalid-argument", caller, problem, ["give each a name of its own"]);
    }
    names.add(name);
    return { sample: name, source, described };
  });
  const titles = [...new Set(rows.flatMap(({ described }) => Object.keys(described)))];
  const columns = titles.map((title) => {
    const labels = rows.map(({ described }) => described[title] as Label);
    return [title, asNumericColumn(labels) ?? labels] as const;
  });
  return { samples: rows, described: Object.fromEntries(columns) };
}
