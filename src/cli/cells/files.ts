// The files that `eigengene cells` writes.
import { cellSteps, CSV_HEADINGS, contentsOf, type MarkerTable, type Study } from "../../cells/index.js";
import {
  type Column,
  type Factor,
  indicesBelow,
  type Matrix,
  pickEntries,
  pickNumbers,
  plainLines,
  type ProgressListener,
  type Supervision,
} from "../../core/index.js";
import {
  type Content,
  type CsvColumn,
  csvPieces,
  h5adPieces,
  makeUnique,
  numberedColumns,
  type SpillOptions,
} from "../../io/index.js";
import type { Run } from "./run.js";

/** The content of each file, by its name. */
export type Files = Record<string, Content>;

/** The SHA-256 of each file, by its name. They tell a later run which files nobody has changed. */
export type Checksums = Record<string, string>;

/** Only a run that integrates samples writes it. */
export const INTEGRATED_NAME = "integrated.csv";

const WRITERS: Record<string, (run: Run) => Content> = {
  "cells.csv": cellsTable,
  "pca.csv": (run) => componentsTable(run, run.analysis.pca.scores),
  [INTEGRATED_NAME]: (run) => componentsTable(run, run.analysis.integration?.scores as Matrix),
  "qc.csv": qualityTable,
  "markers.csv": markersTable,
  "report.html": report,
};

export const RECORD_NAME = "run.json";

export const FILE_NAMES = [...Object.keys(WRITERS), RECORD_NAME];

/** About how long the tables with a row for each cell are. They take nearly all the time of a large run's writing. */
const CHARACTERS_PER_CELL = 150;
const CHARACTERS_PER_SCORE = 9.5;

export const WRITING_TITLES = {
  write: "Writing results",
  graph: "Weighing the graph",
  measure: "Measuring counts",
  compress: "Compressing counts",
  h5ad: "Writing counts",
};

/** Each file's text is made only as it is written. */
export function resultFiles(run: Run, onProgress: ProgressListener): Files {
  const { pca, integration } = run.analysis;
  const scores = pca.scores.data.length + (integration?.scores.data.length ?? 0);
  const total = CHARACTERS_PER_CELL * pca.scores.rows + CHARACTERS_PER_SCORE * scores;
  let written = 0;
  async function* write(name: string): AsyncGenerator<string | Uint8Array> {
    for await (const piece of WRITERS[name](run)) {
      written += piece.length;
      onProgress({ step: "write", done: Math.min(written, total), total });
      yield piece;
    }
  }
  const names = Object.keys(WRITERS).filter((name) => integration || name !== INTEGRATED_NAME);
  return Object.fromEntries(names.map((name) => [name, write(name)]));
}

export const H5AD_NAME = "cells.h5ad";

export async function* h5adFile(study: Study, options: Supervision & SpillOptions): AsyncGenerator<Uint8Array> {
  yield* h5adPieces("cells", study.source, await contentsOf("cells", study, options), options, "h5ad");
}

function roundedTable(rows: number, columns: CsvColumn[]): Iterable<Uint8Array> {
  return csvPieces("cells", rows, columns, { rounded: true });
}

/** The columns that say which cell a row is of. */
function identities({ analysis: { cellNames, sample } }: Run): CsvColumn[] {
  return [["barcode", cellNames], ...(sample ? [["sample", sample] as CsvColumn] : [])];
}

/** Where the cells come from, the columns that the steps made, and then the maps. The doublets' scores are in qc.csv. */
function cellsTable(run: Run): Iterable<Uint8Array> {
  const { cellNames, named } = run.analysis;
  const made = Object.entries(named.cellData)
    .filter(([name]) => name !== "doublet_score")
    .map(([name, column]): CsvColumn => [CSV_HEADINGS[name] ?? name, column]);
  const maps = cellSteps().flatMap(({ name, map }) =>
    map && named.embeddings[map] ? numberedColumns(`${name}_`, named.embeddings[map]) : [],
  );
  const taken = [...identities(run), ...made, ...maps].map(([title]) => title);
  const titles = makeUnique([...taken, ...Object.keys(run.origins)]).slice(taken.length);
  const described = Object.values(run.origins).map((column, at): CsvColumn => [titles[at], column]);
  return roundedTable(cellNames.length, [...identities(run), ...described, ...made, ...maps]);
}

function componentsTable(run: Run, scores: Matrix): Iterable<Uint8Array> {
  return roundedTable(scores.rows, [...identities(run), ...numberedColumns("PC", scores)]);
}

/** A raw matrix has millions of barcodes with too few genes, of which there is nothing more to say. */
function qualityTable({ name, barcodes, analysis: { unfiltered } }: Run): Iterable<Uint8Array> {
  const { qc, kept, reason, sample, doubletScore } = unfiltered;
  const rows = indicesBelow(kept.length).filter((row) => reason.levels[reason.codes[row]] !== "few genes");
  const pick = (column: Column): CsvColumn[1] => pickEntries(column, rows) as CsvColumn[1];
  const reasons: Factor = { ...reason, levels: ["", ...reason.levels], codes: reason.codes.map((code) => code + 1) };
  return roundedTable(rows.length, [
    ["barcode", pick(barcodes)],
    ["sample", pick(sample ?? { kind: "factor", levels: [name], codes: new Int32Array(kept.length) })],
    ["kept", Array.from(rows, (row) => kept[row] === 1)],
    ["reason", pick(reasons)],
    ["doublet_score", doubletScore ? pick(doubletScore) : new Float64Array(rows.length).fill(NaN)],
    ["total_counts", pick(qc.totalCounts)],
    ["genes_detected", pickNumbers(qc.genesDetected, rows)],
    ["percent_mito", pick(qc.percentMito)],
  ]);
}

/** A run without markers writes the headings alone, so that no earlier run's table is left beside its results. */
function markersTable({ analysis: { markers } }: Run): Iterable<Uint8Array> {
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

export function runRecord({ analysis, notes, warnings, verdicts, threads, version }: Run, files: Checksums): string {
  const { cellNames, geneNames, variableGenes, pca, seconds, options } = analysis;
  const record = {
    version,
    cells: cellNames.length,
    genes: geneNames.length,
    options,
    notes,
    warnings,
    verdicts: verdicts.map(({ text }) => text),
    threads,
    seconds,
    files,
    pcaVariance: [...pca.variance],
    variableGenes,
  };
  return `${plainLines(JSON.stringify(record, null, 2))}\n`;
}

async function* report(run: Run): AsyncGenerator<string> {
  // Plot and linkedom take time and memory to load, which the analysis and --help should not pay for.
  const { cellsReport } = await import("./report.js");
  yield* cellsReport(run);
}
