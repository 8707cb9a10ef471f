// The series matrix of NCBI's Gene Expression Omnibus: a table between two markers, under lines about its samples.
import type { Table, TableColumn } from "./column.js";
import type { Row } from "./input/row.js";
import { Notation } from "./values.js";

export function isSeriesLine(row: Row): boolean {
  return !row.isOrdinary && /^!(Series|Sample)_/i.test(row.field(0));
}

export function endsSeries(row: Row): boolean {
  return !row.isOrdinary && row.field(0) === "!series_matrix_table_end";
}

/** The title, source and characteristics of each of the named samples. */
export function describeSamples(lines: Row[], samples: string[]): Table {
  const accessions = lines.find(({ fields }) => fields[0] === "!Sample_geo_accession")?.fields ?? [];
  const positions = new Map(accessions.map((accession, position) => [accession, position]));
  const columns = new Map<string, string[]>();
  for (const { fields } of lines) {
    const [, kind, channel] = /^!Sample_(title|source_name|characteristics)(?:_(ch\d))?$/.exec(fields[0]) ?? [];
    if (!kind) continue;
    for (const [row, sample] of samples.entries()) {
      const field = fields[positions.get(sample) ?? -1];
      if (!field) continue;
      // Each sample lists its own "tag: value" pairs, so one line can hold several tags.
      const colon = kind === "characteristics" ? field.indexOf(":") : -1;
      const tag = colon > 0 ? field.slice(0, colon).trim() : kind;
      const name = channel && channel !== "ch1" ? `${tag}_${channel}` : tag;
      const column = columns.get(name) ?? samples.map(() => "");
      column[row] += (column[row] && "; ") + field.slice(colon + 1).trim();
      columns.set(name, column);
    }
  }
  return Object.fromEntries([...columns].map(([name, fields]) => [name, numbersOrText(fields)]));
}

/** Submitters write what they like here, and a word among the ages must not keep the matrix from being read. */
function numbersOrText(fields: string[]): TableColumn {
  const notation = new Notation({});
  const numbers = fields.map((field) => notation.number(field));
  const isNumeric = numbers.every((number) => number !== undefined) && !numbers.every(Number.isNaN);
  return isNumeric ? Float64Array.from(numbers) : fields.map((field) => notation.text(field));
}
