// The files that `eigengene cells` writes.
import { collectAfter, contentsOf, type Study } from "../../cells/index.js";
import { plainLines, type ProgressListener, type Supervision } from "../../core/index.js";
import { type Content, h5adPieces, type SpillOptions } from "../../io/index.js";
import type { Run } from "./run.js";
import { cellsTable, componentsTable, markersTable, qualityTable } from "./tables.js";

/** The content of each file, by its name. */
export type Files = Record<string, Content>;

/** The SHA-256 of each file, by its name. They tell a later run which files nobody has changed. */
export type Checksums = Record<string, string>;

/** Only a run that integrates samples writes it. */
export const INTEGRATED_NAME = "integrated.csv";

const WRITERS: Record<string, (run: Run) => Content> = {
  "cells.csv": cellsTable,
  "pca.csv": (run) => componentsTable(run, "X_pca"),
  [INTEGRATED_NAME]: (run) => componentsTable(run, "X_pca_harmony"),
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
  const { cellNames, pca, integration } = run.analysis;
  const scores = (integration ? 2 : 1) * pca.scores.cols;
  const total = cellNames.length * (CHARACTERS_PER_CELL + CHARACTERS_PER_SCORE * scores);
  let written = 0;
  async function* write(name: string): AsyncGenerator<string | Uint8Array> {
    collectAfter(cellNames.length);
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
  collectAfter(study.view.cells);
  const contents = await contentsOf("cells", study, options);
  // A file of gigabytes gains nothing by keeping its start in memory.
  const spillAfter = options.spillAfter ?? (contents.streamed && 0);
  yield* h5adPieces("cells", study.source, contents, { ...options, spillAfter }, "h5ad");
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
