// Options that give something for each row of the data.
import { type Factor, readFactor, requireSameLength, type Shape } from "../core/index.js";
import { groupColor, MAIN_COLOR, MUTED_COLOR } from "./colors.js";
import { groupLegend, type LegendEntry } from "./header.js";

/** What the option must be as long as, under the name that a message gives it. */
type Rows = Record<string, { length: number }>;

export function readRowLabels(caller: string, name: string, groups: unknown, rows: Rows): Factor {
  const factor = readFactor(caller, name, groups);
  requireSameLength(caller, { ...rows, [name]: factor.codes });
  return factor;
}

/** The same for an option that may be left out. */
export function readOptionalLabels(caller: string, name: string, labels: unknown, rows: Rows): Factor | undefined {
  return labels === undefined ? undefined : readRowLabels(caller, name, labels, rows);
}

/** The option `labels`. A missing one is empty. */
export function readRowNames(caller: string, labels: unknown, rows: Rows): string[] {
  const { levels, codes } = readRowLabels(caller, "labels", labels, rows);
  return Array.from(codes, (code) => levels[code] ?? "");
}

const MOST_NAMED_BY_DEFAULT = 50;

/** No figure has room for more names beside its points. */
export const MOST_NAMES = 300;

/** The names of the rows of the argument `name`, or none, as the option `labels` asks. */
export function nameRows(caller: string, name: string, x: Omit<Shape, "cols">, labels: unknown): string[] {
  if (labels === undefined) return x.rows <= MOST_NAMED_BY_DEFAULT ? (x.rowNames ?? []) : [];
  if (labels === false) return [];
  if (labels === true) return x.rowNames ?? Array.from({ length: x.rows }, (_, row) => String(row));
  return readRowNames(caller, labels, { [name]: { length: x.rows } });
}

/** The rows of each group that has any. */
export function groupsWithRows({ levels, codes }: Factor): { code: number; name: string; rows: number[] }[] {
  const groups = levels.map((name, code) => ({ code, name, rows: [] as number[] }));
  codes.forEach((code, row) => groups[code]?.rows.push(row));
  return groups.filter(({ rows }) => rows.length > 0);
}

/** The rows that share each key, in the order in which the keys first come. */
export function rowsByKey<Key>(rows: Iterable<number>, keyOf: (row: number) => Key): Map<Key, number[]> {
  const members = new Map<Key, number[]>();
  for (const row of rows) {
    const key = keyOf(row);
    if (!members.get(key)?.push(row)) members.set(key, [row]);
  }
  return members;
}

/** The indices of the `count` largest sizes, largest first. */
export function largestFirst(sizes: Float64Array, count: number): number[] {
  return [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, count);
}

/** The colour of each row, and the legend that explains it. */
export function colorRows(
  groups?: Factor,
  hasUngrouped = groups?.codes.includes(-1),
): { colorOf: (row: number) => string; legend: LegendEntry[] } {
  if (!groups) return { colorOf: () => MAIN_COLOR, legend: [] };
  const legend: LegendEntry[] = groupLegend(groups.levels);
  if (hasUngrouped) legend.push({ label: "No group", color: MUTED_COLOR });
  return { colorOf: (row) => groupColor(groups.codes[row]), legend };
}
