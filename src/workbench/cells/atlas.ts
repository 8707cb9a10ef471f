// What there is to explore: a file's own results, or those of an analysis.
import type { Factor, Labels, Matrix } from "eigengene";
import type { CellClusters, CellResults, FilterOptions, FilterResult } from "eigengene/cells";
import type { WorkerCellDataSet } from "eigengene/worker";
import { fileStem } from "../ui/download.js";
import type { Supervision } from "../ui/task.js";
import { mapsAmong, planeOf } from "./maps.js";
import { withoutResults } from "./saved.js";
import { type FileAnnotations, type OpenedSource, STEPS, worker } from "./source.js";

/** Groups, or a number for each cell. */
export type Column = Factor | Float64Array;

/** A set of cells with all that the page can show of them. Every column and map has an entry for each of `cellNames`. */
export interface Atlas {
  /** What the names of its exports start with. */
  name: string;
  cellNames: string[];
  geneNames: string[];
  columns: Map<string, Column>;
  /** What the data set calls its annotations. */
  titles: Map<Column, string>;
  /** The first is the one to open on. */
  maps: Map<string, Matrix>;
  /** Absent where the file's values could not be read. */
  data?: WorkerCellDataSet;
  /** The same data set, unless all results are the file's own. */
  analysed?: WorkerCellDataSet;
  /** Whether the results were computed in this tab, so that no file has them. */
  isNew: boolean;
  /** Where its cells are some of another atlas's. */
  subset?: Subset;
}

export interface Subset {
  /** Which cells they are, such as "type B". */
  name: string;
  /** Which cells the other atlas has, such as "all cells". */
  parentName: string;
  /** Gives the other atlas an annotation with the names of these cells. */
  copyNames(title: string, names: Factor, supervision: Supervision): Promise<void>;
}

export const CLUSTER = "Cluster";

/** The maps that an analysis can add, by the step that makes each. */
export const MAP_NAMES = Object.fromEntries(STEPS.flatMap(({ name, title, map }) => (map ? [[name, title]] : [])));

/** Whole numbers up to this, as many files hold their clusters, are taken for groups. */
const LARGEST_GROUP_NUMBER = 99;

/** What the source says of the cells. */
type Own = Pick<Atlas, "columns" | "titles" | "maps">;

/** A saved study as it was left, or else the file's own map and annotations. */
export async function storedAtlas(opened: OpenedSource, supervision: Supervision): Promise<Atlas> {
  const { source, cellNames, counts } = opened;
  const [name, cells] = [fileStem(source.name), [...cellNames.keys()]];
  if (counts?.saved) {
    const own = await resultsInFile(withoutResults(opened, counts.saved), cells, supervision);
    return { ...atlasOfResults(counts.data, counts.saved, own), name, isNew: false };
  }
  const own = await resultsInFile(opened, cells, supervision);
  const columns = withFreeNames(new Map(counts && qualityAnnotations(counts.quality)), own.columns);
  const geneNames = counts?.quality.geneNames ?? [];
  return { ...own, name, cellNames, geneNames, columns, data: counts?.data, isNew: false };
}

/** Filters and clusters a data set, which integrates its samples on the way. `kept` are the cells that passed. */
export async function analysedAtlas(
  name: string,
  data: WorkerCellDataSet,
  filters: FilterOptions,
  supervision: Supervision,
): Promise<Atlas & { kept: number[] }> {
  const { unfiltered } = await data.filter({ ...filters, ...supervision });
  await data.cluster(supervision);
  const kept = [...data.cellNames.keys()].filter((cell) => unfiltered.kept[cell]);
  const own = await resultsInFile(data, kept, supervision);
  return { ...atlasOfResults(data, await data.results(), own), name, isNew: true, kept };
}

function atlasOfResults(data: WorkerCellDataSet, results: CellResults, own: Own): Omit<Atlas, "name" | "isNew"> {
  const { filter, cluster } = results as Required<CellResults>;
  const { cellNames, geneNames } = filter;
  const computed = new Map<string, Column>([[CLUSTER, clusterColumn(cluster)], ...qualityAnnotations(filter)]);
  const made = Object.entries({
    [MAP_NAMES.tsne]: results.tsne?.embedding,
    [MAP_NAMES.umap]: results.umap?.embedding,
    "PCA, integrated": results.integrate?.scores,
    PCA: results.pca?.scores,
  });
  const cells = [...cellNames.keys()];
  const maps = new Map(made.flatMap(([name, points]) => (points ? [[name, planeOf(points, cells)]] : [])));
  return {
    cellNames,
    geneNames,
    columns: withFreeNames(computed, own.columns),
    titles: own.titles,
    maps: withFreeNames(maps, own.maps, Object.values(MAP_NAMES)),
    data,
    analysed: data,
  };
}

export function clusterColumn({ cluster, size }: CellClusters): Factor {
  return { kind: "factor", levels: Array.from(size, (_, number) => String(number)), codes: cluster };
}

function qualityAnnotations({ qc, mitoGenes }: FilterResult): [string, Column][] {
  const columns: [string, Column][] = [
    ["Total counts", qc.totalCounts],
    ["Genes detected", Float64Array.from(qc.genesDetected)],
  ];
  return mitoGenes.length > 0 ? [...columns, ["Mitochondrial %", qc.percentMito]] : columns;
}

async function resultsInFile(
  { cellData, embeddings }: FileAnnotations,
  cells: number[],
  { signal }: Supervision,
): Promise<Own> {
  const columns = new Map<string, Column>();
  for (const [name, labels] of Object.entries(cellData)) {
    // Sorting the levels of a long column would hold up the page.
    const column = isReady(labels) ? labels : await worker.factor(labels, { signal });
    columns.set(name, columnAt(column, cells));
  }
  const titles = new Map([...columns].map(([name, column]) => [column, name]));
  const maps = new Map(mapsAmong(embeddings).map(([name, matrix]) => [name, planeOf(matrix, cells)]));
  return { columns, titles, maps };
}

function isReady(labels: Labels): labels is Column {
  if (!(labels instanceof Float64Array)) return "codes" in labels;
  return labels.some((value) => value < -1 || value > LARGEST_GROUP_NUMBER || Math.abs(value % 1) > 0);
}

export function columnAt<Kind extends Column>(column: Kind, cells: number[]): Kind;
export function columnAt(column: Column, cells: number[]): Column {
  if (column instanceof Float64Array) return new Float64Array(cells.map((cell) => column[cell]));
  return { ...column, codes: new Int32Array(cells.map((cell) => column.codes[cell])) };
}

/** The entries of both maps. A name of the file's `own` that is taken gets " (file)" added. */
export function withFreeNames<Value>(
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
