// Which of a study's annotations go on its site, and in which order.
import { CSV_HEADINGS } from "../../../cells/index.js";
import {
  type Diagnostic,
  isFactor,
  isMissing,
  type LabelList,
  looksLikeCodes,
  note,
  readFactor,
  readVector,
  say,
  showList,
} from "../../../core/index.js";
import { annotationNamed, type Columns, withUsedLevels } from "../../../io/index.js";
import type { ColumnEntry } from "../../../site/index.js";

export interface SiteColumn extends ColumnEntry {
  values: Int16Array | Float32Array;
}

const CALLER = "publish";

/** The names of annotations to open on, the likeliest first. */
const ANNOTATION_WORDS = [/^type$|cell.?type/i, /annot|label/i, /^cluster$/, /leiden|louvain|cluster/i];

/** As many as the map colours. A column with more is likely to hold ids. */
const MOST_GROUPS = 1000;

function rankOf(name: string): number {
  const rank = ANNOTATION_WORDS.findIndex((word) => word.test(name));
  return rank < 0 ? ANNOTATION_WORDS.length : rank;
}

/** Those that are `wanted`, in that order, or else all, with the groups before the numbers. */
export function chooseColumns(all: Columns, wanted?: string[]): { columns: SiteColumn[]; diagnostics: Diagnostic[] } {
  const names = wanted ?? Object.keys(all).filter((name) => name !== "barcode" && !repeatsClusters(all, name));
  const read = [...new Set(names)].map((name) => readColumn(name, annotationNamed(CALLER, all, name)));
  const ids = read.filter(({ levels = [] }) => levels.length > MOST_GROUPS);
  const columns = read.filter((column) => !ids.includes(column));
  const placeOf = ({ name, levels }: SiteColumn): number => (levels ? rankOf(name) : ANNOTATION_WORDS.length + 1);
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
    const isClustering = rankOf(name) < ANNOTATION_WORDS.length;
    const codes = looksLikeCodes(isClustering ? "cluster" : name, numbers);
    if (codes !== "yes") return { name, values: new Float32Array(numbers) };
  }
  const { levels, codes } = withUsedLevels(readFactor(CALLER, name, column));
  return { name, levels, values: new Int16Array(codes) };
}
