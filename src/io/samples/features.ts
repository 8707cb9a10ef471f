// The rows of the matrix: the files' own genes, or the genes of their transcripts.
import { type AsyncSteps, countOf, type Diagnostic, fact, note, option, say, set, warning } from "../../core/index.js";
import type { Reading } from "../source/content.js";
import type { SourceFile } from "../source/file.js";
import type { Table } from "../table/column.js";
import type { SampleFiles } from "./files.js";
import { holdFile } from "./held.js";
import type { SampleTotals } from "./tally.js";
import { genesByTable, ownGenes } from "./transcripts.js";

export interface SampleRows {
  rowNames: string[];
  rowData: Table;
  /** The row of each of a file's features, or -1. */
  rowOf: Int32Array;
  /** The transcripts that are of no known gene, if they were summed to genes. */
  unmatched?: string[];
}

/** To lose more of the reads than this changes the results. */
const TOLERABLE_LOSS = 0.05;

export async function* chooseFeatures(
  reading: Reading,
  { first, ids }: SampleFiles,
  tx2gene?: SourceFile,
): AsyncSteps<SampleRows> {
  const genes = tx2gene ? yield* genesByTable(ids, await holdFile(reading, tx2gene)) : ownGenes(ids, first);
  if (!genes) return { rowNames: ids, rowData: first.annotations, rowOf: Int32Array.from(ids.keys()) };
  const rowNames = [...new Set(genes)].filter((gene) => gene !== undefined);
  const rows = new Map<string | undefined, number>(rowNames.map((gene, row) => [gene, row]));
  const rowOf = Int32Array.from(genes, (gene) => rows.get(gene) ?? -1);
  return { rowNames, rowData: {}, rowOf, unmatched: ids.filter((_, at) => rowOf[at] < 0) };
}

export function describeFeatures(
  { rowNames, rowOf, unmatched }: SampleRows,
  { first }: SampleFiles,
  tally: SampleTotals,
): Diagnostic[] {
  const summaries = first.ids.length > rowOf.length ? idsOutside(first.ids, first.features) : [];
  const notes = summaries.length > 0 ? [note("set-aside", say`Set aside the summaries: ${{ summaries }}.`)] : [];
  if (!unmatched) {
    if (!first.hasLengths || first.titles[0] === "gene_id") return notes;
    const problem = "Each row is a transcript, not a gene.";
    return [
      ...notes,
      warning("transcripts", problem, say`${set("tx2gene")} to a table of transcripts and their genes`),
    ];
  }
  const transcripts = countOf(rowOf.length - unmatched.length, "transcript");
  notes.push(note("summed-transcripts", `Summed ${transcripts} to ${countOf(rowNames.length, "gene")}.`));
  if (unmatched.length === 0) return notes;
  const lost = tally.lost / tally.totals.reduce((sum, total) => sum + total, tally.lost);
  const count = fact("unmatched", unmatched.length, countOf(unmatched.length, "transcript"));
  const problem = say`Left out ${count} that ${option("tx2gene")} lacks, with ${(100 * lost).toFixed(1)}% of the reads, such as ${{ transcript: unmatched[0] }}.`;
  const remedy = "check that it is from the annotation that the samples were quantified with";
  return [
    ...notes,
    lost > TOLERABLE_LOSS ? warning("unmatched-transcripts", problem, remedy) : note("unmatched-transcripts", problem),
  ];
}

function idsOutside(ids: string[], lines: number[]): string[] {
  const dropped = new Set(lines);
  return ids.filter((_, line) => !dropped.has(line));
}
