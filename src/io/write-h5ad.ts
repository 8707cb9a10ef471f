import {
  is,
  isRecord,
  option,
  type ProgressListener,
  readOptions,
  type Rules,
  runStepsAsync,
  type Steps,
  type Supervision,
} from "../core/index.js";
import { type AnalysisToWrite, selectAll, selectAnalysed, type Selection } from "./anndata/analysis.js";
import { annDataTree } from "./anndata/write.js";
import { READ_COUNTS_OPTIONS, type ReadCountsOptions, SELECTING_NAMES } from "./counts/request.js";
import { type Hdf5File, hdf5File } from "./hdf5/write.js";
import { isInMemory } from "./load-counts.js";
import type { Inputs } from "./save/inputs.js";
import { Saver } from "./save/saver.js";
import { SPILL_OPTIONS, type SpillOptions, withShelf } from "./spill/shelf.js";
import { loadStudy, type StudySource } from "./study/load.js";
import type { CountSet } from "./study/set.js";

export interface WriteH5adOptions extends ReadCountsOptions, SpillOptions {
  /** What `analyzeCells` made of this source. Only its cells and genes are written, with its results. */
  analysis?: AnalysisToWrite;
  /** Where to write the file, in Node. It appears only once it is whole, and may not be the source. */
  path?: string;
}

function isAnalysis(value: unknown): value is AnalysisToWrite {
  return isRecord(value) && value.kind === "cellAnalysis" && isRecord(value.named);
}

const WRITE_H5AD_OPTIONS = {
  analysis: is.satisfying("the result of analyzeCells", isAnalysis).optional(),
  path: is.string().optional(),
  ...READ_COUNTS_OPTIONS,
  ...SPILL_OPTIONS,
} satisfies Rules<WriteH5adOptions>;

/** A data set of `openCells`, here or in a worker. */
export interface AnnDataWriter {
  /** Writes the kept cells and genes and the results that stand, as the function `writeH5ad` does. */
  writeH5ad(options: Supervision & { path: string }): Promise<undefined>;
  writeH5ad(options?: Supervision & { path?: undefined }): Promise<Blob>;
}

function isWriter(source: unknown): source is AnnDataWriter {
  return isRecord(source) && typeof source.writeH5ad === "function";
}

const CALLER = "writeH5ad";

/**
 * Writes counts and their annotations, and any analysis of them, as an AnnData file that scanpy opens. Of a data set
 * it writes the results that stand. It returns the file as a `Blob`, unless it is given a `path`.
 *
 * @example
 * const file = await writeH5ad("examples/pbmc700");
 * const { counts } = await readCounts(file);
 */
export function writeH5ad(
  source: StudySource | AnnDataWriter,
  options: WriteH5adOptions & { path: string },
): Promise<undefined>;
export function writeH5ad(
  source: StudySource | AnnDataWriter,
  options?: WriteH5adOptions & { path?: undefined },
): Promise<Blob>;
export async function writeH5ad(
  source: StudySource | AnnDataWriter,
  options?: WriteH5adOptions,
): Promise<Blob | undefined> {
  if (isWriter(source)) return source.writeH5ad(options as Supervision);
  const { path, ...settings } = readOptions(CALLER, options, WRITE_H5AD_OPTIONS);
  const { analysis, signal } = settings;
  // The source is read as it was for its analysis, unless the caller says otherwise.
  const earlier = isInMemory(source) ? undefined : analysis?.options;
  const selected: ReadCountsOptions = Object.fromEntries(
    SELECTING_NAMES.map((name) => [name, settings[name] ?? earlier?.[name]]),
  );
  const write = await h5adWriter(path, { ...selected, inputs: [source] });
  return withShelf(CALLER, settings, async (shelf) => {
    const { input, where } = analysis?.options ?? {};
    const request = { ...selected, input, where, signal, shelf, withEmbeddings: true };
    const read = await runStepsAsync(CALLER, loadStudy(CALLER, source, request), settings);
    const counts = { ...read, logBase: analysis?.options.logBase ?? read.logBase };
    return write(counts, analysis ? selectAnalysed(CALLER, counts, analysis) : selectAll(counts), settings);
  });
}

/** Refuses a path that cannot be written, before any long work. Without a path, what it gives makes a `Blob`. */
export async function h5adWriter(
  path: string | undefined,
  read: Inputs,
): Promise<(counts: CountSet, selection: Selection, supervision: Supervision) => Promise<Blob | undefined>> {
  const saver =
    path === undefined ? undefined : await Saver.prepare(CALLER, [{ place: path, option: option("path") }], read);
  return async (counts, selection, supervision) => {
    const file = await runStepsAsync(CALLER, layOutH5ad(CALLER, counts, selection), supervision);
    if (saver) {
      await saver.save([piecesOf(file, "write", supervision.onProgress)], supervision.signal);
      return undefined;
    }
    const parts: Blob[] = [];
    await runStepsAsync(CALLER, collect(file, parts), supervision);
    return new Blob(parts, { type: "application/x-hdf5" });
  };
}

/** The file's pieces are made from the blocks as they are asked for, so the blocks' shelf must stay open. */
export function* layOutH5ad(caller: string, counts: CountSet, selection: Selection): Steps<Hdf5File> {
  return hdf5File(yield* annDataTree(caller, counts, selection));
}

/** The file's pieces, with a report of progress after each. */
export function* piecesOf(
  { pieces, size }: Hdf5File,
  step: string,
  onProgress?: ProgressListener,
): Generator<Uint8Array> {
  let done = 0;
  for (const piece of pieces) {
    yield piece;
    done += piece.length;
    onProgress?.({ step, done, total: size });
  }
}

/** Each piece becomes a Blob at once, which a browser may move to disk. */
function* collect({ pieces, size }: Hdf5File, parts: Blob[]): Steps<void> {
  let done = 0;
  for (const piece of pieces) {
    parts.push(new Blob([piece]));
    done += piece.length;
    yield { step: "write", done, total: size };
  }
}
