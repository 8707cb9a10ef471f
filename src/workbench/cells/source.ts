// From files to a data set, or to as much of one as can be shown.
import { cellSteps, type FilterResult, type OpenCellsOptions } from "eigengene/cells";
import type { CellAnnotations } from "eigengene/io";
import { createWorker, type WorkerCellDataSet } from "eigengene/worker";
import { fetchExample } from "../ui/examples.js";
import type { Supervision } from "../ui/task.js";

export const worker = createWorker();

export const STEPS = cellSteps();

export const STEP_LABELS = Object.fromEntries(STEPS.map(({ name, title }) => [name, title]));

export interface Source {
  name: string;
  files: File[];
  /** The user's answers so far. */
  options: Pick<OpenCellsOptions, "sample" | "genome" | "layer" | "input" | "cellsIn">;
  /** Annotations that come from elsewhere than the files. */
  cellData?: CellAnnotations["cellData"];
}

export interface Counts {
  data: WorkerCellDataSet;
  /** With no cell or gene left out. */
  quality: FilterResult;
}

export interface Opened extends Pick<CellAnnotations, "cellNames" | "cellData" | "embeddings"> {
  source: Source;
  /** Absent where only the file's map and annotations could be read. `problem` is why. */
  counts?: Counts;
  problem?: unknown;
}

export function sourceOf(files: File[]): Source {
  const [first, ...inside] = files[0].name.split("/");
  const name = files.length === 1 || inside.length > 0 ? first : "Cells";
  return { name, files, options: {} };
}

export async function exampleSource({ signal }: Supervision): Promise<Source> {
  const names = ["cell_types.tsv", "matrix.mtx.gz", "features.tsv.gz", "barcodes.tsv.gz"];
  const [types, ...files] = await Promise.all(names.map((name) => fetchExample(`pbmc700/${name}`, signal)));
  const { cell_type } = await worker.readTable(types, { signal });
  return { name: "pbmc700", files, options: {}, cellData: { "Cell type": cell_type } };
}

export async function openSource(source: Source, supervision: Supervision): Promise<Opened> {
  try {
    const counts = await openCounts(source, supervision);
    const { cellNames, cellData, embeddings } = counts.data;
    return { source, counts, cellNames, cellData: { ...cellData, ...source.cellData }, embeddings };
  } catch (problem) {
    // A finished analysis is worth seeing even if its values are scaled, or it is not yet known what they are.
    const options = { sample: source.options.sample, ...supervision };
    const annotations = await worker.readAnnotations(source.files, options).catch(() => undefined);
    if (!annotations || !hasMap(annotations)) throw problem;
    return { ...annotations, source, problem };
  }
}

export function hasMap({ embeddings }: Pick<Opened, "embeddings">): boolean {
  return Object.values(embeddings).some(({ cols }) => cols >= 2);
}

const KEEP_ALL = { minGenes: 0, minCells: 0, maxPercentMito: 100, dropEmpty: false, doublets: false };

async function openCounts({ files, options }: Source, supervision: Supervision): Promise<Counts> {
  const data = await worker.openCells(files, { ...options, resume: false, ...supervision });
  try {
    return { data, quality: await data.filter({ ...KEEP_ALL, ...supervision }) };
  } catch (error) {
    await data.close();
    throw error;
  }
}
