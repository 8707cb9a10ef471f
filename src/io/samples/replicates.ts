// Rows of a sheet that have the same sample are runs of one library, as in the sheets of nf-core.
import { pickEntries, say } from "../../core/index.js";
import type { Table, TableColumn } from "../table/column.js";
import type { SampleSheet } from "./sheet.js";

export interface Libraries {
  names: string[];
  /** The sample of each of the sheet's rows. */
  sampleOf: number[];
  /** The sheet's columns, with a value for each sample. */
  colData: Table;
}

/** What may differ between the runs of one library. */
const OF_RUN = /lane|run|flow[._ ]?cell|fastq|bam|file|accession|^tech/i;

export function groupRuns({ rows, columns, refusal }: SampleSheet): Libraries {
  const firstRows = new Map<string, number>();
  for (const [at, { sample }] of rows.entries()) if (!firstRows.has(sample)) firstRows.set(sample, at);
  const firstOf = rows.map(({ sample }) => firstRows.get(sample) as number);
  const kept = Object.entries(columns).filter(([column, values]) => {
    const odd = firstOf.findIndex((first, at) => !Object.is(values[first], values[at]));
    if (odd < 0 || OF_RUN.test(column)) return odd < 0;
    const lines = [rows[firstOf[odd]].line, rows[odd].line];
    const problem = say`has the sample ${{ sample: rows[odd].sample }} at lines ${lines.join(" and ")}, which differ in ${{ column }}.`;
    throw refusal(problem, ["give each sample a name of its own"]);
  });
  const firsts = [...firstRows.values()];
  const places = new Map(firsts.map((first, place) => [first, place]));
  return {
    names: [...firstRows.keys()],
    sampleOf: firstOf.map((first) => places.get(first) as number),
    colData: Object.fromEntries(kept.map(([name, values]) => [name, pickEntries(values, firsts) as TableColumn])),
  };
}
