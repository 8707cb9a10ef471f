// From files to a data set, or to as much of one as can be shown.
import {
  type CellCounts,
  type CellResults,
  type CellReview,
  cellSteps,
  type FilterResult,
  type OpenCellsOptions,
} from "eigengene/cells";
import type { CellAnnotations } from "eigengene/io";
import { createWorker, type WorkerCellDataSet } from "eigengene/worker";
import { fetchExample } from "../ui/examples.js";
import type { Supervision } from "../ui/task.js";
import { mapsAmong } from "./maps.js";

export const worker = createWorker();

export const STEPS = cellSteps();

export const STEP_LABELS = Object.fromEntries(STEPS.map(({ name, title }) => [name, title]));

export interface Source {
  name: string;
  content: File[] | CellCounts;
  /** The user's answers so far. */
  options: Pick<OpenCellsOptions, "sample" | "genome" | "layer" | "input" | "cellsIn">;
}

export interface Counts {
  data: WorkerCellDataSet;
  /** Of all the cells and genes of the source. */
  quality: FilterResult;
  review: CellReview;
  /** The steps of a saved study that has clusters. */
  saved?: CellResults;
}

export type FileAnnotations = Pick<CellAnnotations, "cellData" | "embeddings">;

export interface OpenedSource extends FileAnnotations {
  source: Source;
  cellNames: string[];
  /** Absent where only the file's map and annotations could be read. `problem` is why. */
  counts?: Counts;
  problem?: unknown;
}

export function droppedSource(files: File[]): Source {
  // A file in a folder has its path as its name.
  const dropped = new Set(files.map(({ name }) => name.split("/")[0]));
  const [name] = dropped.size === 1 ? dropped : ["Cells"];
  return { name, content: files, options: {} };
}

export async function exampleSource({ signal }: Supervision): Promise<Source> {
  const names = ["cell_types.tsv", "matrix.mtx.gz", "features.tsv.gz", "barcodes.tsv.gz"];
  const [types, ...files] = await Promise.all(names.map((name) => fetchExample(`pbmc700/${name}`, signal)));
  const { cell_type } = await worker.readTable(types, { signal });
  const counts = await worker.readCounts(files, { signal });
  return { name: "pbmc700", content: { ...counts, cellData: { "Cell type": cell_type } }, options: {} };
}

export async function openInWorker(source: Source, supervision: Supervision): Promise<OpenedSource> {
  try {
    const counts = await openCounts(source, supervision);
    const { cellNames, cellData, embeddings } = counts.data;
    return { source, counts, cellNames, cellData, embeddings };
  } catch (problem) {
    if (!Array.isArray(source.content)) throw problem;
    // A finished analysis is worth seeing even if its values are scaled, or it is not yet known what they are.
    const options = { sample: source.options.sample, ...supervision };
    const annotations = await worker.readAnnotations(source.content, options).catch(() => undefined);
    if (!annotations || !hasMap(annotations)) throw problem;
    return { ...annotations, source, problem };
  }
}

export function hasMap({ embeddings }: Pick<OpenedSource, "embeddings">): boolean {
  return mapsAmong(embeddings).length > 0;
}

const KEEP_ALL = { minGenes: 0, minCells: 0, maxPercentMito: 100, dropEmpty: false, doublets: false };

async function openCounts({ content, options }: Source, supervision: Supervision): Promise<Counts> {
  let data = await worker.openCells(content, { ...options, ...supervision });
  try {
    const saved = await data.results();
    if (saved.filter && saved.cluster) {
      return { data, quality: saved.filter, review: await data.review(supervision), saved };
    }
    if (Object.keys(saved).length > 0) {
      // Filtering would discard the saved steps, so their results are read as annotations.
      await data.close();
      data = await worker.openCells(content, { ...options, resume: false, ...supervision });
    }
    const quality = await data.filter({ ...KEEP_ALL, ...supervision });
    return { data, quality, review: await data.review(supervision) };
  } catch (error) {
    await data.close();
    throw error;
  }
}
