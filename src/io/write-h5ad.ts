import {
  type AsyncSteps,
  is,
  isRecord,
  option,
  readOptions,
  type Rules,
  runStepsAsync,
  type Supervision,
} from "../core/index.js";
import { type AnalysisToWrite, selectAll, selectAnalysed } from "./anndata/analysis.js";
import { annDataTree, type Contents } from "./anndata/write.js";
import { READ_COUNTS_OPTIONS, type ReadCountsOptions, SELECTING_NAMES } from "./counts/request.js";
import { compressTree } from "./hdf5/compress.js";
import { hdf5File } from "./hdf5/write.js";
import { isInMemory } from "./load-counts.js";
import type { Inputs } from "./save/inputs.js";
import { Saver } from "./save/saver.js";
import { Shelf, SPILL_OPTIONS, type SpillOptions, withShelf } from "./spill/shelf.js";
import { inputsOf } from "./study/listed.js";
import { loadStudy, type StudySource } from "./study/load.js";
import type { CountSet } from "./study/set.js";

export interface WriteH5adOptions extends ReadCountsOptions, SpillOptions {
  /**
   * What `analyzeCells` made of this source. Only its cells and genes are then written, with its results, and the
   * source is read with its options. By default all that was read is written.
   */
  analysis?: AnalysisToWrite;
  /**
   * Where to write the file, in Node. It appears only once it is whole, and may not be the source. By default a `Blob`
   * is returned instead.
   */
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
  /** Writes the file that `save` does, with the path among the options. */
  writeH5ad(options: Supervision & { path: string }): Promise<undefined>;
  writeH5ad(options?: Supervision & { path?: undefined }): Promise<Blob>;
}

function isWriter(source: unknown): source is AnnDataWriter {
  return isRecord(source) && typeof source.writeH5ad === "function";
}

const CALLER = "writeH5ad";

/**
 * Writes counts and their annotations, and any analysis of them, as a compressed AnnData file that scanpy opens, like
 * `adata.write_h5ad`. It returns the file as a `Blob`, unless it is given a `path`.
 *
 * The source is any that `analyzeCells` takes, counts in memory included, or a data set, of which it writes what `save`
 * does. What `readCounts` does not read, such as the other layers, is not written. It throws `shape-mismatch` where
 * `analysis` was made of other cells or genes.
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
  const write = await h5adWriter(CALLER, path, await inputsOf(CALLER, source, selected));
  return withShelf(CALLER, settings, async (shelf) => {
    const { input, where, samplesBy } = analysis?.options ?? {};
    const request = { ...selected, input, where, samplesBy, signal, shelf, withEmbeddings: true };
    const read = await runStepsAsync(CALLER, loadStudy(CALLER, source, request), settings);
    const counts = { ...read, logBase: analysis?.options.logBase ?? read.logBase };
    return write(counts, analysis ? selectAnalysed(CALLER, counts, analysis) : selectAll(counts), settings);
  });
}

/** Refuses a path that cannot be written, before any long work. Without a path, what it gives makes a `Blob`. */
export async function h5adWriter(
  caller: string,
  path: string | undefined,
  read: Inputs,
): Promise<(counts: CountSet, contents: Contents, options: Supervision & SpillOptions) => Promise<Blob | undefined>> {
  const saver =
    path === undefined ? undefined : await Saver.prepare(caller, [{ place: path, option: option("path") }], read);
  return async (counts, contents, options) => {
    const pieces = h5adPieces(caller, counts, contents, options);
    if (!saver) return runStepsAsync(caller, asBlob(pieces), { signal: options.signal });
    await saver.save([pieces], options.signal);
    return undefined;
  };
}

/**
 * The file from its start to its end, with reports of progress that end in `step`. Its first bytes say how long it is,
 * so the compressed arrays wait on a shelf until all are made. The counts' own shelf must stay open.
 */
export async function* h5adPieces(
  caller: string,
  counts: CountSet,
  contents: Contents,
  options: Supervision & SpillOptions,
  step = "write",
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const shelf = await Shelf.open(caller, options);
  try {
    const tree = await runStepsAsync(caller, annDataTree(caller, counts, contents), options);
    const { pieces, size } = hdf5File(await runStepsAsync(caller, compressTree(tree, shelf), options), shelf);
    let done = 0;
    for (const piece of pieces) {
      yield piece;
      done += piece.length;
      options.onProgress?.({ step, done, total: size });
    }
  } finally {
    await shelf.close();
  }
}

/** Each piece becomes a Blob at once, which a browser may move to disk. It pauses only so that an abort can arrive. */
async function* asBlob(pieces: AsyncIterable<Uint8Array<ArrayBuffer>>): AsyncSteps<Blob> {
  const parts: Blob[] = [];
  for await (const piece of pieces) {
    parts.push(new Blob([piece]));
    yield { step: "write", done: parts.length, total: Infinity };
  }
  return new Blob(parts, { type: "application/x-hdf5" });
}
