import {
  type AsyncSteps,
  type Diagnostic,
  EigengeneError,
  inCode,
  noted,
  type Noted,
  readOptions,
  runStepsAsync,
  say,
  type Supervision,
  SUPERVISION_OPTIONS,
} from "../core/index.js";
import type { Annotations } from "./counts/annotations.js";
import { READ_COUNTS_OPTIONS, type ReadCountsOptions } from "./counts/request.js";
import { openOneSample } from "./open-source.js";
import { rLayout } from "./r/layout.js";
import { storeLayoutOf } from "./read-source.js";
import type { Source } from "./source/locate.js";
import { fileName } from "./source/file.js";
import { Shelf } from "./spill/shelf.js";
import type { StoreLayout } from "./store/read.js";

export interface ReadAnnotationsOptions extends Pick<ReadCountsOptions, "sample">, Supervision {}

/** What a file says of its cells. `notes` say what was chosen. */
export interface CellAnnotations extends Omit<Annotations, "geneData">, Noted {
  kind: "cellAnnotations";
  cellNames: string[];
}

const CALLER = "readAnnotations";

/**
 * Reads the names, annotations and embeddings of the cells in an AnnData, loom or R file, as `readCounts` does, but
 * none of its matrices. So it is quick, and takes a file whose values are scaled or absent. It throws `invalid-file`
 * for an aligner's folder or a table.
 *
 * @example
 * const file = await writeH5ad("examples/pbmc700");
 * const { cellNames, cellData, embeddings } = await readAnnotations(file);
 */
export async function readAnnotations(source: Source, options?: ReadAnnotationsOptions): Promise<CellAnnotations> {
  const settings = readOptions(CALLER, options, { sample: READ_COUNTS_OPTIONS.sample, ...SUPERVISION_OPTIONS });
  return runStepsAsync(CALLER, annotationsOf(source, settings), settings);
}

async function* annotationsOf(source: Source, { sample, signal }: ReadAnnotationsOptions): AsyncSteps<CellAnnotations> {
  const reading = { caller: CALLER, signal };
  const opened = yield* openOneSample(reading, source, { sample });
  if ("saved" in opened) {
    const layout = yield* rLayout(reading, opened.saved, { shelf: new Shelf(CALLER), withEmbeddings: true });
    return yield* annotationsIn(layout, [...opened.diagnostics, ...layout.diagnostics]);
  }
  if (!("store" in opened)) {
    const { name } = "table" in opened ? opened.table : opened.matrix.matrix;
    const problem = say`${fileName(name)} is not an AnnData, loom or R file.`;
    throw new EigengeneError("invalid-file", CALLER, problem, [inCode("read a 10x folder or a table with readCounts")]);
  }
  const { store } = opened;
  try {
    return yield* annotationsIn(yield* storeLayoutOf(store, {}), opened.diagnostics);
  } finally {
    store.close?.();
  }
}

async function* annotationsIn(layout: StoreLayout, diagnostics: Diagnostic[]): AsyncSteps<CellAnnotations> {
  const { cellNames, cellData } = layout;
  const embeddings = layout.readEmbeddings ? yield* layout.readEmbeddings() : {};
  return { kind: "cellAnnotations", cellNames, cellData, embeddings, ...noted(diagnostics) };
}
