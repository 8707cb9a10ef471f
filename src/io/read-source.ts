// Finds out what a source of counts is, and hands it to the reader of that format.
import { type AsyncSteps, leaveOut, showList } from "../core/index.js";
import { requireEngine } from "../engine/index.js";
import { annDataLayout } from "./anndata/layout.js";
import type { PackedCounts } from "./counts/block.js";
import type { ReadCountsOptions, Request } from "./counts/request.js";
import { readMatrixFiles } from "./folder/read.js";
import { loomLayout } from "./hdf5/loom.js";
import { type OpenedSource, openOneSample } from "./open-source.js";
import { rLayout } from "./r/layout.js";
import type { Reading } from "./source/content.js";
import { READABLE_KINDS } from "./source/format.js";
import { noteOnAbsentChunks } from "./store/absent.js";
import { type StoreLayout, readLayout } from "./store/read.js";
import { namesIn, type Store } from "./store/store.js";
import { readCountTable } from "./table/counts.js";
import { withTableFile } from "./table/input/file.js";
import { tenxLayout } from "./tenx/hdf5.js";
import { refusalOf } from "./source/file.js";

/** Reads counts into blocks of cells. Its progress has the steps "read", "pack" and "annotate". */
export async function* readPackedCounts(caller: string, source: unknown, request: Request): AsyncSteps<PackedCounts> {
  const reading = { caller, signal: request.signal };
  return yield* readOpened(reading, yield* openOneSample(reading, source, request), request);
}

export async function* readOpened(reading: Reading, opened: OpenedSource, request: Request): AsyncSteps<PackedCounts> {
  requireEngine();
  const counts = yield* readFormat(reading, opened, { ...request, genome: opened.genome });
  return { ...counts, diagnostics: [...opened.diagnostics, ...(counts.diagnostics ?? [])] };
}

async function* readFormat(reading: Reading, opened: OpenedSource, request: Request): AsyncSteps<PackedCounts> {
  if ("table" in opened) return yield* withTableFile(reading, opened.table, (file) => readCountTable(file, request));
  const { name } = "store" in opened ? opened.store : "saved" in opened ? opened.saved.file : opened.matrix.matrix;
  const refusal = refusalOf(reading.caller, name);
  try {
    if (request.cellsIn) {
      throw refusal(
        "is no table, and only a table can have its cells either way.",
        [leaveOut("cellsIn")],
        "invalid-option",
      );
    }
    const choice = (["keep", "setAside"] as const).find((name) => request[name]);
    if (choice) {
      throw refusal(
        "is no table, and only a table has rows or columns to choose among.",
        [leaveOut(choice)],
        "invalid-option",
      );
    }
    if ("saved" in opened) {
      const layout = yield* rLayout(reading, opened.saved, request);
      const counts = yield* readLayout({ caller: reading.caller, name }, layout, request);
      return { ...counts, diagnostics: [...layout.diagnostics, ...(counts.diagnostics ?? [])] };
    }
    if ("store" in opened) {
      const counts = yield* readLayout(opened.store, yield* storeLayoutOf(opened.store, request), request);
      return { ...counts, diagnostics: [...(counts.diagnostics ?? []), ...noteOnAbsentChunks(opened.store)] };
    }
    if ((request.layer ?? "X") === "X") return yield* readMatrixFiles(reading, opened.matrix, request);
    throw refusal(
      `is in a ${opened.matrix.layout.maker} folder, which has only one matrix.`,
      [leaveOut("layer")],
      "invalid-option",
    );
  } finally {
    if ("store" in opened) opened.store.close?.();
  }
}

export async function* storeLayoutOf(store: Store, options: ReadCountsOptions): AsyncSteps<StoreLayout> {
  const refusal = refusalOf(store.caller, store.name);
  if (await store.get("mod")) {
    throw refusal("is a MuData file, with several modalities.", ["save the one with the genes as .h5ad"]);
  }
  if ((await store.get("assays")) && (await store.get("cell.names"))) {
    throw refusal(`is an h5Seurat file, which cannot be read. ${READABLE_KINDS}`, [
      "in R, save the object with saveRDS",
      "convert it to .h5ad with SeuratDisk",
    ]);
  }
  if (await store.get("obs")) return yield* annDataLayout(store, options.layer);
  const matrix = await store.get("matrix");
  const layout = matrix?.kind === "array" ? await loomLayout(store, matrix) : await tenxLayout(store, options);
  if (layout) return layout;
  const contents = showList(await namesIn(store, "")) || "nothing that can be listed";
  throw refusal(`is not AnnData, loom or a 10x matrix: it holds ${contents}. ${READABLE_KINDS}`);
}
