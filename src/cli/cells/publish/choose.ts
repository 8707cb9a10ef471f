// Which of a study's maps and annotations go on its site, and in which order.
import { type CellDataSet, CSV_HEADINGS, type KeptCells, keptCellsOf } from "../../../cells/index.js";
import {
  type Diagnostic,
  isFactor,
  isMissing,
  type LabelList,
  looksLikeCodes,
  type Matrix,
  note,
  readFactor,
  readVector,
  say,
  showList,
  type Supervision,
} from "../../../core/index.js";
import { columnNamed, type Columns, withUsedLevels } from "../../../io/index.js";
import type { ColumnEntry } from "../../../site/index.js";

export interface SiteMap {
  name: string;
  points: Matrix;
}

export interface SiteColumn extends ColumnEntry {
  values: Int16Array | Float32Array;
}

const CALLER = "publish";

/** The names of embeddings that are meant to be looked at, and of annotations to open on, the likeliest first. */
const MAP_WORDS = [/umap/i, /t_?sne/i, /spatial|draw_graph/i];
const ANNOTATION_WORDS = [/^type$|cell.?type/i, /annot|label/i, /^cluster$/, /leiden|louvain|cluster/i];

const MAP_TITLES = new Map([
  ["X_umap", "UMAP"],
  ["X_tsne", "t-SNE"],
]);

/** As many as the map colours. A column with more is likely to hold ids. */
const MOST_GROUPS = 1000;

function rankOf(name: string, words: RegExp[]): number {
  const rank = words.findIndex((word) => word.test(name));
  return rank < 0 ? words.length : rank;
}

/** Components and other matrices of many columns are no maps. */
export function chooseMaps(embeddings: Record<string, Matrix>): SiteMap[] {
  return Object.entries(embeddings)
    .filter(([name, { cols }]) => cols === 2 || (cols === 3 && rankOf(name, MAP_WORDS) < MAP_WORDS.length))
    .sort(([a], [b]) => rankOf(a, MAP_WORDS) - rankOf(b, MAP_WORDS))
    .map(([name, points]) => ({ name: MAP_TITLES.get(name) ?? name, points }));
}

/** Those that are `wanted`, in that order, or else all, with the groups before the numbers. */
export function chooseColumns(all: Columns, wanted?: string[]): { columns: SiteColumn[]; diagnostics: Diagnostic[] } {
  const names = wanted ?? Object.keys(all).filter((name) => name !== "barcode" && !repeatsClusters(all, name));
  const read = [...new Set(names)].map((name) => readColumn(name, columnNamed(CALLER, all, name)));
  const ids = read.filter(({ levels = [] }) => levels.length > MOST_GROUPS);
  const columns = read.filter((column) => !ids.includes(column));
  const placeOf = ({ name, levels }: SiteColumn): number =>
    levels ? rankOf(name, ANNOTATION_WORDS) : ANNOTATION_WORDS.length + 1;
  if (!wanted) columns.sort((a, b) => placeOf(a) - placeOf(b));
  if (ids.length === 0) return { columns, diagnostics: [] };
  const problem = say`Left out ${showList(ids.map(({ name }) => name))}, since a map cannot show more than ${MOST_GROUPS} groups.`;
  return { columns, diagnostics: [note("too-many-groups", problem)] };
}

/** The clusters that stand are also a column under the name of their method. */
function repeatsClusters(all: Columns, name: string): boolean {
  const [column, clusters] = [all[name], all.cluster];
  if (CSV_HEADINGS[name] !== "cluster" || !isFactor(column) || !isFactor(clusters)) return false;
  return column.codes.every((code, cell) => code === clusters.codes[cell]);
}

function readColumn(name: string, column: LabelList): SiteColumn {
  if (!isFactor(column) && Array.from(column).every((value) => typeof value === "number" || isMissing(value))) {
    const numbers = readVector(CALLER, name, column);
    const isClustering = rankOf(name, ANNOTATION_WORDS) < ANNOTATION_WORDS.length;
    const codes = looksLikeCodes(isClustering ? "cluster" : name, numbers);
    if (codes !== "yes") return { name, values: new Float32Array(numbers) };
  }
  const { levels, codes } = withUsedLevels(readFactor(CALLER, name, column));
  return { name, levels, values: new Int16Array(codes) };
}

/** A source without a map gets a UMAP, and clusters to colour that by. */
export async function withMap(caller: string, study: CellDataSet, supervision: Supervision): Promise<KeptCells> {
  const kept = await keptCellsOf(caller, study, supervision);
  if (chooseMaps(kept.embeddings).length > 0) return kept;
  if (!Object.hasOwn(kept.columns, "cluster")) await study.cluster(supervision);
  await study.umap(supervision);
  return keptCellsOf(caller, study, supervision);
}
