// A sample sheet that says where each sample's data are. It knows nothing of what those files hold.
import { type AsyncSteps, EigengeneError, errorFrom, type Phrase, say } from "../../core/index.js";
import { asText } from "../counts/annotations.js";
import type { Reading } from "../source/content.js";
import { type Refusal, type SourceFile } from "../source/file.js";
import type { Table } from "../table/column.js";
import type { ColumnPlan } from "../table/dealer.js";
import { type TableFile, withTableFile } from "../table/input/file.js";
import type { TableSettings } from "../table/options.js";
import { parseFrame } from "../table/parse.js";

export interface SheetRow {
  sample: string;
  /** As the sheet spells it. */
  path: string;
  line: number;
}

export interface SampleSheet {
  rows: SheetRow[];
  /** All its columns but the paths. */
  columns: Table;
  refusal: Refusal;
}

export const PATH_TITLE = /^path$/i;

/** The titles of the samples' names, the likeliest first. */
const NAME_TITLES = [/^samples?$/i, /^sample[._ ]?(id|name)s?$/i, /^(names?|id|run|library)$/i];

// "007" is a name, not the number 7.
const typeOf: ColumnPlan["typeOf"] = (title) =>
  [PATH_TITLE, ...NAME_TITLES.slice(0, 2)].some((pattern) => pattern.test(title)) ? "text" : undefined;

export async function* readSampleSheet(
  reading: Reading,
  file: SourceFile,
  settings: TableSettings,
): AsyncSteps<SampleSheet> {
  const sheet = yield* withTableFile(reading, file, (opened) => parseSampleSheet(opened, settings));
  const { rows, refusal } = sheet;
  if (rows.length === 0) throw refusal("has a header but no samples.");
  for (const { sample, path, line } of rows) {
    if (path === "") {
      const whose = sample ? say` for the sample ${{ sample }}` : "";
      throw refusal(say`has no path${whose} at line ${{ line }}.`, ["fill it in", "remove the line"]);
    }
    if (sample === "") throw refusal(say`has no name for the sample at line ${{ line }}.`, ["fill it in"]);
  }
  return sheet;
}

/** The sheet as it is, gaps and all. */
export async function* parseSampleSheet(file: TableFile, settings: TableSettings): AsyncSteps<SampleSheet> {
  const { refusal } = file;
  const { frame: table, lines } = yield* parseFrame(file, settings, typeOf);
  const titles = Object.keys(table);
  const pathTitle = titles.find((title) => PATH_TITLE.test(title));
  if (pathTitle === undefined) {
    throw refusal(say`has no column "path". It has ${{ columns: titles }}.`, ["list each sample's file in one"]);
  }

  const { [pathTitle]: listed, ...columns } = table;
  const paths = asText(listed);
  const names = findSampleNames(columns, titles[0]) ?? namesFromPaths(paths);
  const rows = paths.map((path, at) => ({ sample: names[at], path, line: lines[at] }));
  return { rows, columns, refusal };
}

/** The column that is titled as names are, or else a first column of text that never repeats itself. */
function findSampleNames(columns: Table, first: string): string[] | undefined {
  const titles = Object.keys(columns);
  const areDistinct = (title: string): boolean => new Set<unknown>(columns[title]).size === columns[title].length;
  const [ofSamples, ofIds, others] = NAME_TITLES.map((pattern) => titles.filter((title) => pattern.test(title)));
  const guesses = [...others, ...(titles.includes(first) && Array.isArray(columns[first]) ? [first] : [])];
  const title = [...ofSamples, ...ofIds].at(0) ?? guesses.find(areDistinct);
  return title === undefined ? undefined : asText(columns[title]);
}

/** Each path without the folders and the endings that all share: "a1" for "salmon/a1/quant.sf". */
function namesFromPaths(paths: string[]): string[] {
  const parts = paths.map((path) => path.split(/(?<=[/\\])|(?=[/\\.])/));
  const shortest = parts.reduce((least, { length }) => Math.min(least, length), parts[0]?.length ?? 0);
  const isShared = (at: number): boolean => parts.every((each) => each.at(at) === parts[0].at(at));
  let [front, back] = [0, 0];
  while (front + 1 < shortest && isShared(front)) front++;
  while (front + back + 1 < shortest && isShared(-1 - back)) back++;
  return parts.map((each) => each.slice(front, each.length - back).join(""));
}

/** An error that arose with one sample's file, now with the sample's name. */
export function forSample(error: unknown, sample: string): unknown {
  if (!(error instanceof EigengeneError)) return error;
  const problem: Phrase = say`for the sample ${{ sample }}, ${error.diagnostic.problem}`;
  return errorFrom({ ...error.diagnostic, problem }, { cause: error.cause });
}
