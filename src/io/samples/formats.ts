// The files in which aligners and quantifiers give the counts of one sample.
import { type AsyncSteps, countOf, pickEntries, say } from "../../core/index.js";
import { asText } from "../counts/annotations.js";
import type { Table, TableColumn } from "../table/column.js";
import type { TableHeading } from "../table/heading.js";
import { isLocation } from "../table/matrix-columns.js";
import { ALIGNER, ALIGNER_WORD, SUMMARY } from "../table/measurements/vocabulary.js";
import type { ColumnType } from "../table/options.js";
import { type HeldFile, type HeldTable, parseHeld } from "./held.js";

export type SampleFormat = "HTSeq" | "STAR" | "featureCounts" | "salmon" | "kallisto" | "RSEM";

/** What a sample's folder may hold. */
export const USUAL_FILES = ["quant.sf", "abundance.tsv", "ReadsPerGene.out.tab"].flatMap((name) => [
  name,
  `${name}.gz`,
]);

interface CountColumns {
  format: SampleFormat;
  /** The column of counts. STAR has three: unstranded, forward and reverse. */
  counts: string[];
  /** The column of effective lengths, where the counts are a quantifier's estimates. */
  length?: string;
}

const TITLED: CountColumns[] = [
  { format: "salmon", counts: ["NumReads"], length: "EffectiveLength" },
  { format: "kallisto", counts: ["est_counts"], length: "eff_length" },
  { format: "RSEM", counts: ["expected_count"], length: "effective_length" },
  // As the Genomic Data Commons hands it out.
  { format: "STAR", counts: ["unstranded", "stranded_first", "stranded_second"] },
];

const ESTIMATES = /\t(NumReads|est_counts|expected_count)\b/;

/** One file's numbers, with a value for each of its lines. */
export interface Quantities {
  format: SampleFormat;
  ids: string[];
  /** The columns of counts, then any of lengths. */
  values: Float64Array[];
  hasLengths: boolean;
  /** The lines that are genes or transcripts, and not totals or the aligner's summaries. */
  features: number[];
  /** The other columns of text, such as symbols, for the features alone. */
  annotations: Table;
  /** The file's titles, and the places of `values` among them. */
  titles: string[];
  hasHeader: boolean;
  places: number[];
}

export async function* readQuantities(held: HeldFile): AsyncSteps<Quantities> {
  const { refusal, head } = held.open();
  // A quantifier's 86.384 has three decimals, and is no 86,384.
  const decimal = ESTIMATES.test(head) && /\t\d+\.\d/.test(head) ? "." : undefined;
  const table = yield* parseHeld(held, columnTypeOf, decimal);
  const { heading, columns, names, lines } = table;
  const namer = names[placeOfIds(heading)];
  const ids = asText(columns[namer]);
  const features = findFeatures(ids);
  const layout = findCountColumns(
    table,
    ids.some((id) => ALIGNER.test(id)),
  );
  if (!layout) {
    const found = countOf(names.filter((name) => columns[name] instanceof Float64Array).length, "column");
    throw refusal(`has ${found} of numbers, and is not one sample's counts in any format that is known.`, [
      "list a file of HTSeq, STAR, featureCounts, salmon, kallisto or RSEM",
    ]);
  }

  const wanted = [...layout.counts, ...(layout.length ? [layout.length] : [])];
  for (const name of wanted) {
    const values = columns[name] as unknown[];
    // kallisto gives no length to some transcripts that have no reads.
    const matters = (row: number): boolean => name !== layout.length || columns[wanted[0]][row] !== 0;
    const stray = features.find((row) => !isCountOrLength(values[row]) && matters(row));
    if (stray === undefined) continue;
    const problem = say`has ${{ value: values[stray] as number }} for ${{ id: ids[stray] }} at line ${{ line: lines[stray] }}, which is no ${name === layout.length ? "length" : "count"}.`;
    throw refusal(problem, ["make the file again"]);
  }
  const seen = new Set<string>();
  for (const row of features) {
    const [id, line] = [ids[row], lines[row]];
    if (id === "") throw refusal(say`has no id at line ${{ line }}.`, ["make the file again"]);
    if (seen.has(id)) throw refusal(say`has ${{ id }} a second time at line ${{ line }}.`, ["make the file again"]);
    seen.add(id);
  }

  const texts =
    layout.format === "featureCounts" ? [] : names.filter((name) => name !== namer && Array.isArray(columns[name]));
  return {
    format: layout.format,
    ids,
    values: wanted.map((name) => columns[name] as Float64Array),
    hasLengths: layout.length !== undefined,
    features,
    annotations: Object.fromEntries(texts.map((name) => [name, pickEntries(columns[name], features) as TableColumn])),
    titles: heading.titles,
    hasHeader: heading.hasHeader,
    places: wanted.map((name) => names.indexOf(name)),
  };
}

function columnTypeOf(title: string, col: number, heading: TableHeading): ColumnType | undefined {
  if (col === placeOfIds(heading) || isLocation(title, heading)) return "text";
  return TITLED.some(({ counts, length }) => counts.includes(title) || length === title) ? "number" : undefined;
}

function placeOfIds({ titles }: TableHeading): number {
  return Math.max(
    titles.findIndex((title) => title === "Name" || title === "target_id"),
    0,
  );
}

function isCountOrLength(value: unknown): boolean {
  return typeof value === "number" && value >= 0 && value < Infinity;
}

function findFeatures(ids: string[]): number[] {
  const hasSummaries = ids.some((id) => ALIGNER.test(id));
  const isSummary = (id: string): boolean =>
    SUMMARY.test(id) || (hasSummaries && (ALIGNER.test(id) || ALIGNER_WORD.test(id)));
  return [...ids.keys()].filter((row) => !isSummary(ids[row]));
}

function findCountColumns({ columns, names }: HeldTable, hasSummaries: boolean): CountColumns | undefined {
  const titled = (title: string): string | undefined =>
    names.find((name) => name.toLowerCase() === title.toLowerCase());
  const known = TITLED.find(({ counts, length = counts[0] }) => [...counts, length].every(titled));
  if (known) {
    return { ...known, counts: known.counts.map(titled) as string[], length: known.length && titled(known.length) };
  }
  const counts = names.filter((name) => columns[name] instanceof Float64Array);
  if (titled("Geneid") && counts.length === 2 && counts[0] === titled("Length")) {
    return { format: "featureCounts", counts: [counts[1]] };
  }
  if (counts.length === 3 && hasSummaries) return { format: "STAR", counts };
  return counts.length === 1 ? { format: "HTSeq", counts } : undefined;
}
