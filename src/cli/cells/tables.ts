// The tables that `eigengene cells` writes. Those with a row for each cell are made a stretch of rows at a time, so that no
// list of all the names, nor of all the components, is needed.
import { cellSteps, CSV_HEADINGS, type MarkerTable } from "../../cells/index.js";
import { type Column, type Factor, indicesBelow, pickEntries, pickNumbers, pickRows } from "../../core/index.js";
import { type CsvColumn, csvPieces, eachName, inLists, makeUnique, numberedColumns } from "../../io/index.js";
import type { Run } from "./run.js";

const STRETCH_ROWS = 2 ** 14;

function roundedTable(rows: number, columns: CsvColumn[], withTitles = true): Iterable<Uint8Array> {
  return csvPieces("cells", rows, columns, { rounded: true, withTitles });
}

function rowsFrom(top: number, count: number): Int32Array {
  return indicesBelow(count).map((row) => top + row);
}

function picked(column: Column, rows: Int32Array): CsvColumn[1] {
  return pickEntries(column, rows) as CsvColumn[1];
}

/** The columns that say which cell a row is of. */
function identities({ analysis: { sample } }: Run, barcodes: string[], rows: Int32Array): CsvColumn[] {
  return [["barcode", barcodes], ...(sample ? [["sample", picked(sample, rows)] as CsvColumn] : [])];
}

/** Where the cells come from, the columns that the steps made, and then the maps. The doublets' scores are in qc.csv. */
export function* cellsTable(run: Run): Generator<Uint8Array> {
  const { cellNames, named } = run.analysis;
  let top = 0;
  for (const barcodes of inLists(eachName(cellNames), STRETCH_ROWS)) {
    const rows = rowsFrom(top, barcodes.length);
    const first = identities(run, barcodes, rows);
    const made = Object.entries(named.cellData)
      .filter(([name]) => name !== "doublet_score")
      .map(([name, column]): CsvColumn => [CSV_HEADINGS[name] ?? name, picked(column, rows)]);
    const maps = cellSteps().flatMap(({ name, map }) =>
      map && named.embeddings[map] ? numberedColumns(`${name}_`, pickRows(named.embeddings[map], rows)) : [],
    );
    const taken = [...first, ...made, ...maps].map(([title]) => title);
    const titles = makeUnique([...taken, ...Object.keys(run.origins)]).slice(taken.length);
    const described = Object.values(run.origins).map((column, at): CsvColumn => [titles[at], picked(column, rows)]);
    yield* roundedTable(rows.length, [...first, ...described, ...made, ...maps], top === 0);
    top += rows.length;
  }
}

export function* componentsTable(run: Run, embedding: string): Generator<Uint8Array> {
  const names = eachName(run.analysis.cellNames);
  let top = 0;
  for (const scores of run.sketch?.components[embedding].pieces() ?? [run.analysis.named.embeddings[embedding]]) {
    const barcodes = Array.from({ length: scores.rows }, () => names.next().value as string);
    const columns = [...identities(run, barcodes, rowsFrom(top, scores.rows)), ...numberedColumns("PC", scores)];
    yield* roundedTable(scores.rows, columns, top === 0);
    top += scores.rows;
  }
}

/** A raw matrix has millions of barcodes with too few genes, of which there is nothing more to say. */
export function* qualityTable({ name, barcodes: all, analysis: { unfiltered } }: Run): Generator<Uint8Array> {
  const { qc, kept, reason, sample, doubletScore } = unfiltered;
  let top = 0;
  for (const barcodes of inLists(eachName(all), STRETCH_ROWS)) {
    const rows = rowsFrom(top, barcodes.length).filter((row) => reason.levels[reason.codes[row]] !== "few genes");
    const codes = rows.map((row) => reason.codes[row] + 1);
    const reasons: Factor = { ...reason, levels: ["", ...reason.levels], codes };
    const columns: CsvColumn[] = [
      ["barcode", Array.from(rows, (row) => barcodes[row - top])],
      ["sample", sample ? picked(sample, rows) : new Array<string>(rows.length).fill(name)],
      ["kept", Array.from(rows, (row) => kept[row] === 1)],
      ["reason", reasons],
      ["doublet_score", doubletScore ? pickNumbers(doubletScore, rows) : new Float64Array(rows.length).fill(NaN)],
      ["total_counts", pickNumbers(qc.totalCounts, rows)],
      ["genes_detected", pickNumbers(qc.genesDetected, rows)],
      ["percent_mito", pickNumbers(qc.percentMito, rows)],
    ];
    yield* roundedTable(rows.length, columns, top === 0);
    top += barcodes.length;
  }
}

/** A run without markers writes the headings alone, so that no earlier run's table is left beside its results. */
export function markersTable({ analysis: { markers } }: Run): Iterable<Uint8Array> {
  const table: Partial<MarkerTable> = markers?.table ?? {};
  const { group = [], gene = [], score = [], log2FoldChange = [], pValue = [], pAdj = [] } = table;
  const { log10PAdj = [], auc = [], share = [], shareRest = [] } = table;
  return roundedTable(gene.length, [
    ["cluster", group],
    ["gene", gene],
    ["score", score],
    ["log2_fold_change", log2FoldChange],
    ["p_value", Array.from(pValue, sixDigits)],
    ["p_adj", Array.from(pAdj, sixDigits)],
    ["log10_p_adj", log10PAdj],
    ["auc", auc],
    ["share_expressing", share],
    ["share_expressing_rest", shareRest],
  ]);
}

/** As text, which the table does not round to six decimals. */
function sixDigits(p: number): string {
  return String(Number(p.toPrecision(6)));
}
