// What a file's own columns say of its samples, and which of its cells are wanted.
import {
  countOf,
  didYouMean,
  EigengeneError,
  type Factor,
  findLevels,
  isFactor,
  type Label,
  type LabelList,
  leaveOut,
  note,
  option,
  readFactor,
  say,
  set,
  type Words,
} from "../../core/index.js";
import { asText, type Columns } from "../counts/annotations.js";
import { listNames } from "../counts/cell-names.js";
import { type CountSet, withUsedLevels } from "./set.js";

/** For each column, the label that a cell must have, or those of which it must have one. */
export type Where = Record<string, Label | Label[]>;

/** What scanpy's and Seurat's users call the column of samples. */
const SAMPLE_TITLE = /^(sample([._ ]?(id|name))?|orig\.ident|library([._ ]?id)?)$/i;

/** With fewer cells on average, "samples" are wells or plates' rows. */
const LEAST_CELLS_PER_SAMPLE = 20;

/** The word for `samplesBy` that says to look for no samples. */
const NONE = "none";

export function annotationNamed(caller: string, columns: Columns, name: string, ...remedies: Words[]): LabelList {
  if (Object.hasOwn(columns, name)) return columns[name];
  const names = Object.keys(columns);
  const known =
    names.length > 0
      ? say`${didYouMean(name, names)} It has ${{ names }}.`
      : " It has none at all; an AnnData or loom file may.";
  throw new EigengeneError(
    "invalid-argument",
    caller,
    say`the source has no annotation ${{ name }}.${known}`,
    remedies,
  );
}

/** The set with the samples of the column `samplesBy` or, where it `guesses`, of one that is titled so. */
export function withSampleColumn(caller: string, counts: CountSet, samplesBy?: string, guesses = false): CountSet {
  const { cellData, cellNames, diagnostics = [] } = counts;
  if (samplesBy === NONE && !Object.hasOwn(cellData, NONE)) return { ...counts, samples: undefined, sampleColumns: [] };
  if (samplesBy !== undefined) {
    const samples = readFactor(caller, samplesBy, annotationNamed(caller, cellData, samplesBy, leaveOut("samplesBy")));
    const lacking = samples.codes.filter((code) => code < 0).length;
    if (lacking === 0) return describedBy(counts, samplesBy, withUsedLevels(samples));
    const first = listNames(cellNames)[samples.codes.indexOf(-1)];
    const problem = say`${{ column: samplesBy }} gives no sample for ${countOf(lacking, "cell")}, such as ${{ cell: first }}.`;
    throw new EigengeneError("invalid-argument", caller, problem, [
      "fill it in",
      say`leave them out with ${option("where")}`,
    ]);
  }
  if (counts.samples || !guesses) return counts;

  for (const column of Object.keys(cellData).filter((title) => SAMPLE_TITLE.test(title))) {
    const samples = withUsedLevels(readFactor(caller, column, cellData[column]));
    const count = samples.levels.length;
    if (count < 2 || count * LEAST_CELLS_PER_SAMPLE > cellNames.length || samples.codes.includes(-1)) continue;
    const problem = say`Took the annotation ${{ column }} for that of ${countOf(count, "sample")}.`;
    const told = note("samples-found", problem, say`${set("samplesBy", NONE)} or to another, if it is not`);
    return describedBy({ ...counts, diagnostics: [...diagnostics, told] }, column, samples);
  }
  return counts;
}

/** Whether `samplesBy` names the samples that the set has already. */
export function hasSamples({ cellData, samples }: CountSet, samplesBy: string): boolean {
  if (!Object.hasOwn(cellData, samplesBy)) return samplesBy === NONE && !samples;
  return samples !== undefined && haveSameLabels(cellData[samplesBy], samples);
}

export function haveSameLabels(first: LabelList, second: LabelList): boolean {
  const labels = asText(first);
  return asText(second).every((label, cell) => label === labels[cell]);
}

function describedBy(counts: CountSet, column: string, samples: Factor): CountSet {
  const sampleColumns = Object.keys(counts.cellData).filter(
    (name) => name !== column && name !== "sample" && isConstantWithin(counts.cellData[name], samples),
  );
  const cellData = Object.hasOwn(counts.cellData, "sample") ? counts.cellData : { ...counts.cellData, sample: samples };
  return { ...counts, cellData, samples, sampleColumns };
}

/** Whether all the cells of a group have one value, or all have none. */
export function isConstantWithin(column: LabelList, groups: Pick<Factor, "codes">): boolean {
  const values = isFactor(column) ? column.codes : column;
  const first = new Map<number, unknown>();
  for (let cell = 0; cell < groups.codes.length; cell++) {
    const group = groups.codes[cell];
    if (!first.has(group)) first.set(group, values[cell]);
    else if (!Object.is(first.get(group), values[cell])) return false;
  }
  return true;
}

/** The rows that meet every condition. There is at least one. */
export function rowsWhere(caller: string, columns: Columns, rows: number, where: Where): number[] {
  let kept = Array.from({ length: rows }, (_, row) => row);
  for (const [column, given] of Object.entries(where)) {
    const { levels, codes } = readFactor(caller, column, annotationNamed(caller, columns, column));
    const wanted = [given].flat().map(String);
    const places = findLevels(wanted, levels);
    const label = wanted.find((_, at) => places[at] < 0);
    if (label !== undefined) {
      const problem = say`no cell has ${{ label }} for ${{ column }}.${didYouMean(label, levels)} It has ${{ levels }}.`;
      throw new EigengeneError("invalid-argument", caller, problem);
    }
    const isWanted = new Set(places);
    kept = kept.filter((row) => isWanted.has(codes[row]));
  }
  if (kept.length > 0) return kept;
  const problem = say`no cell meets all the conditions on ${{ columns: Object.keys(where) }}.`;
  throw new EigengeneError("degenerate-data", caller, problem, ["loosen them"]);
}
