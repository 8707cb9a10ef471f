// The files that `eigengene cells` writes.
import type { MarkerTable } from "../../cells/index.js";
import type { ProgressListener } from "../../core/index.js";
import { prepareH5ad } from "../../io/index.js";
import { csvPieces, numberedColumns } from "../csv.js";
import type { Files } from "../output-folder.js";
import type { Run } from "./run.js";

const WRITERS: Record<string, (run: Run) => Files[string]> = {
  "cells.csv": cellsTable,
  "pca.csv": pcaTable,
  "markers.csv": markersTable,
  "run.json": runRecord,
  "report.html": report,
};

export const FILE_NAMES = Object.keys(WRITERS);

/** Each file's text is made only as it is written. */
export function resultFiles(run: Run, onProgress: ProgressListener): Files {
  async function* write(name: string, done: number): AsyncGenerator<string | Uint8Array> {
    onProgress({ step: "write", done, total: FILE_NAMES.length });
    yield* WRITERS[name](run);
  }
  return Object.fromEntries(FILE_NAMES.map((name, index) => [name, write(name, index)]));
}

export const H5AD_NAME = "cells.h5ad";

/** The source is read a second time, since the analysis keeps neither its counts nor its annotations. */
export async function* h5adFile(source: string, { analysis }: Run, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  yield* (await prepareH5ad("cells", source, { analysis, signal })).pieces;
}

function cellsTable({ analysis: { cellNames, qc, clusters, tsne, umap } }: Run): Iterable<string> {
  return csvPieces(cellNames.length, {
    barcode: (cell) => cellNames[cell],
    total_counts: (cell) => qc.totalCounts[cell],
    genes_detected: (cell) => qc.genesDetected[cell],
    percent_mito: (cell) => qc.percentMito[cell],
    cluster: (cell) => clusters.cluster[cell],
    ...(tsne && numberedColumns("tsne_", tsne.embedding)),
    ...(umap && numberedColumns("umap_", umap.embedding)),
  });
}

function pcaTable({ analysis: { cellNames, pca } }: Run): Iterable<string> {
  return csvPieces(cellNames.length, { barcode: (cell) => cellNames[cell], ...numberedColumns("PC", pca.scores) });
}

/** A run without markers writes the headings alone, so that no earlier run's table is left beside its results. */
function markersTable({ analysis: { markers } }: Run): Iterable<string> {
  const table = markers?.table as MarkerTable;
  return csvPieces(markers?.table.gene.length ?? 0, {
    cluster: (row) => table.group[row],
    gene: (row) => table.gene[row],
    score: (row) => table.score[row],
    log2_fold_change: (row) => table.log2FoldChange[row],
    p_value: (row) => sixDigits(table.pValue[row]),
    p_adj: (row) => sixDigits(table.pAdj[row]),
    log10_p_adj: (row) => table.log10PAdj[row],
    auc: (row) => table.auc[row],
    share_expressing: (row) => table.share[row],
    share_expressing_rest: (row) => table.shareRest[row],
  });
}

/** As text, which the table does not round to six decimals. */
function sixDigits(p: number): string {
  return String(Number(p.toPrecision(6)));
}

function runRecord({ analysis, warnings, threads, version }: Run): Iterable<string> {
  const { cellNames, geneNames, variableGenes, pca, seconds, options } = analysis;
  const record = {
    version,
    cells: cellNames.length,
    genes: geneNames.length,
    options,
    warnings,
    threads,
    seconds,
    pcaVariance: [...pca.variance],
    variableGenes,
  };
  return [`${JSON.stringify(record, null, 2)}\n`];
}

async function* report(run: Run): AsyncGenerator<string> {
  // Plot and linkedom take time and memory to load, which the analysis and --help should not pay for.
  const { cellsReport } = await import("./report.js");
  yield* cellsReport(run);
}
