// What there is to explore: a file's own results, or those of an analysis.
import type { Factor, Labels, Matrix } from "eigengene";
import type { CellClusters, FilterOptions, FilterResult } from "eigengene/cells";
import type { WorkerCellDataSet } from "eigengene/worker";
import type { Supervision } from "../ui/task.js";
import { type Counts, type Opened, type Source, STEPS, worker } from "./source.js";

/** Groups, or a number for each cell. */
export type Column = Factor | Float64Array;

/** Every column and map has an entry for each of `cellNames`. */
export interface Atlas {
  source: Source;
  cellNames: string[];
  geneNames: string[];
  columns: Map<string, Column>;
  /** What the data set calls those that are the file's own. */
  titles: Map<Column, string>;
  /** The first is the one to open on. */
  maps: Map<string, Matrix>;
  /** Absent where the file's values could not be read. */
  data?: WorkerCellDataSet;
  /** The same data set, unless all results are the file's own. */
  analysed?: WorkerCellDataSet;
}

export const CLUSTER = "Cluster";

/** The maps that an analysis can add, by the step that makes each. */
export const MAP_NAMES = Object.fromEntries(STEPS.flatMap(({ name, title, map }) => (map ? [[name, title]] : [])));

/** Words in the name of an embedding that is meant to be looked at, the likeliest first. */
const MAP_WORDS = [/umap/i, /t_?sne/i, /spatial|draw_graph/i, /./];

/** Whole numbers up to this, as many files hold their clusters, are taken for groups. */
const LARGEST_GROUP_NUMBER = 99;

export async function storedAtlas(opened: Opened, supervision: Supervision): Promise<Atlas> {
  const { source, cellNames, counts } = opened;
  const own = await resultsInFile(opened, [...cellNames.keys()], supervision);
  const columns = joined(new Map(counts && qualityColumns(counts.quality)), own.columns);
  return { ...own, source, cellNames, geneNames: counts?.quality.geneNames ?? [], columns, data: counts?.data };
}

export async function analysedAtlas(
  opened: Opened,
  { data }: Counts,
  filters: FilterOptions,
  supervision: Supervision,
): Promise<Atlas> {
  const filtered = await data.filter({ ...filters, ...supervision });
  const pca = await data.pca(supervision);
  const clusters = await data.cluster(supervision);

  const kept = [...opened.cellNames.keys()].filter((cell) => filtered.unfiltered.kept[cell]);
  const own = await resultsInFile(opened, kept, supervision);
  const computed = new Map<string, Column>([[CLUSTER, clusterColumn(clusters)], ...qualityColumns(filtered)]);
  return {
    source: opened.source,
    cellNames: filtered.cellNames,
    geneNames: filtered.geneNames,
    columns: joined(computed, own.columns),
    titles: own.titles,
    maps: joined(new Map([["PCA", planeOf(pca.scores, [...kept.keys()])]]), own.maps, Object.values(MAP_NAMES)),
    data,
    analysed: data,
  };
}

export function clusterColumn({ cluster, size }: CellClusters): Factor {
  return { kind: "factor", levels: Array.from(size, (_, number) => String(number)), codes: cluster };
}

function qualityColumns({ qc, mitoGenes }: FilterResult): [string, Column][] {
  const columns: [string, Column][] = [
    ["Total counts", qc.totalCounts],
    ["Genes detected", Float64Array.from(qc.genesDetected)],
  ];
  return mitoGenes.length > 0 ? [...columns, ["Mitochondrial %", qc.percentMito]] : columns;
}

async function resultsInFile(
  { source, cellData, embeddings }: Opened,
  cells: number[],
  { signal }: Supervision,
): Promise<Pick<Atlas, "columns" | "titles" | "maps">> {
  const columns = new Map<string, Column>();
  for (const [name, labels] of Object.entries(cellData)) {
    // Sorting the levels of a long column would hold up the page.
    const column = isReady(labels) ? labels : await worker.factor(labels, { signal });
    columns.set(name, pickCells(column, cells));
  }
  const rankOf = (name: string): number => MAP_WORDS.findIndex((word) => word.test(name));
  const maps = Object.entries(embeddings)
    .filter(([, { cols }]) => cols >= 2)
    .sort(([a], [b]) => rankOf(a) - rankOf(b));
  const inFile = [...columns].filter(([name]) => !Object.hasOwn(source.cellData ?? {}, name));
  const titles = new Map(inFile.map(([name, column]) => [column, name]));
  return { columns, titles, maps: new Map(maps.map(([name, matrix]) => [name, planeOf(matrix, cells)])) };
}

function isReady(labels: Labels): labels is Column {
  if (!(labels instanceof Float64Array)) return "codes" in labels;
  return labels.some((value) => value < -1 || value > LARGEST_GROUP_NUMBER || Math.abs(value % 1) > 0);
}

export function pickCells<Kind extends Column>(column: Kind, cells: number[]): Kind;
export function pickCells(column: Column, cells: number[]): Column {
  if (column instanceof Float64Array) return new Float64Array(cells.map((cell) => column[cell]));
  return { ...column, codes: new Int32Array(cells.map((cell) => column.codes[cell])) };
}

/** The first two columns of some rows. A lone component lies on a line. */
export function planeOf({ cols, data }: Matrix, cells: number[]): Matrix {
  const plane = new Float64Array(2 * cells.length);
  cells.forEach((cell, row) => {
    plane[2 * row] = data[cell * cols];
    plane[2 * row + 1] = cols > 1 ? data[cell * cols + 1] : 0;
  });
  return { rows: cells.length, cols: 2, data: plane };
}

/** Both, with a mark on any name of the file's that is taken. */
export function joined<Value>(
  computed: Map<string, Value>,
  own: Map<string, Value>,
  reserved: string[] = [],
): Map<string, Value> {
  const all = new Map(computed);
  for (const [name, value] of own) {
    let free = name;
    while (all.has(free) || reserved.includes(free)) free += " (file)";
    all.set(free, value);
  }
  return all;
}
