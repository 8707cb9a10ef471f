import {
  type Column,
  countOf,
  type DataFrame,
  EigengeneError,
  is,
  isFactor,
  type Label,
  type LabelList,
  pickEntries,
  readArgument,
  readFactor,
  readFrame,
  refuseOptions,
  say,
  show,
  unifySpellings,
  type Words,
} from "../../core/index.js";
import { rowsByLevel } from "./columns.js";
import { matchNames, placesAmong } from "./match-names.js";

/**
 * The row of a table for each of `names`, in their order, like R's `data[match(names, data$id), ]`: a sample sheet,
 * lined up with a matrix. The names are looked up in the column that holds most of them, and one that is absent or
 * repeated there is an error. They may differ as R or a path changes them: in letter case, punctuation, a leading X,
 * folders or a file's ending.
 *
 * @example
 * matchRows({ id: ["b", "c", "a"], dose: [2, 4, 1] }, ["a", "b"]).dose
 */
export function matchRows<Name extends string, Values extends Float64Array | Label[]>(
  data: Record<Name, Values>,
  names: readonly string[],
): Record<Name, Values>;
export function matchRows(data: DataFrame, names: readonly string[]): Record<string, LabelList>;
export function matchRows(data: DataFrame, names: readonly string[], ...extra: []): Record<string, LabelList> {
  refuseOptions("matchRows", extra);
  const caller = "matchRows";
  const { columns } = readFrame(caller, "data", data);
  const wanted = readArgument(caller, "names", names, is.arrayOf(is.string()));
  const rows =
    exactRows([...columns.values()], wanted) ?? rowsFound(caller, wanted, searchColumns(caller, [...columns], wanted));
  return Object.fromEntries([...columns].map(([name, column]) => [name, pickEntries(column, rows) as LabelList]));
}

/** Spares the search in the usual case: only one column could hold the names, and it has each once, as it is spelt. */
function exactRows(columns: Column[], names: readonly string[]): number[] | undefined {
  const number = Number(names[0]);
  const holders = columns.filter((column) => {
    const labels = (isFactor(column) ? column.levels : column) as Label[];
    return (Array.isArray(labels) && labels.includes(names[0])) || labels.indexOf(number) >= 0;
  });
  const [labels] = holders;
  if (holders.length !== 1 || !Array.isArray(labels) || !labels.every((label) => typeof label === "string")) return;
  const rows = placesAmong(names, labels);
  return rows.includes(-1) || unifySpellings(labels) !== labels ? undefined : rows;
}

/** Where some names are in a column. */
export interface NameSearch {
  heading: string;
  /** The rows that have each name. */
  places: number[][];
  absent: string[];
}

/** The search of the column that holds most of the names. Of several, that which has them once, unchanged and in order. */
export function searchColumns(
  caller: string,
  columns: [heading: string, column: Column][],
  names: readonly string[],
): NameSearch | undefined {
  const searches = columns.map(([heading, column]) => {
    const labels = readFactor(caller, `column ${show(heading)}`, column);
    const rows = rowsByLevel(labels);
    const levels = matchNames(names, labels.levels);
    const places = levels.map((level) => rows[level] ?? []);
    const flaws = [
      places.some((found) => found.length > 1),
      levels.some((level, at) => labels.levels[level] !== names[at]),
      places.some((found, at) => found[0] !== at),
    ];
    return { heading, places, absent: names.filter((_, at) => places[at].length === 0), flaws };
  });
  const byFlaws = (a: boolean[], b: boolean[]): number => a.reduce((order, flaw, k) => order || +flaw - +b[k], 0);
  return searches.sort((a, b) => a.absent.length - b.absent.length || byFlaws(a.flaws, b.flaws))[0];
}

/** The one row of each name, or else an error. */
export function rowsFound(caller: string, names: readonly string[], search: NameSearch | undefined): number[] {
  const refuse = (problem: Words, remedy: Words): EigengeneError =>
    new EigengeneError("shape-mismatch", caller, problem, [remedy]);
  if (!search || (search.absent.length === names.length && names.length > 0)) {
    throw refuse(say`no column of the table holds names such as ${{ name: names[0] }}.`, "add one that does");
  }
  const { heading, places, absent } = search;
  if (absent.length > 0) {
    const others = absent.length > 1 ? ` and ${countOf(absent.length - 1, "other name")}` : "";
    throw refuse(
      say`column ${{ column: heading }} lacks ${{ name: absent[0] }}${others}.`,
      "give each a row, under the same name",
    );
  }
  const repeated = places.findIndex((rows) => rows.length > 1);
  if (repeated >= 0) {
    throw refuse(say`column ${{ column: heading }} has ${{ name: names[repeated] }} more than once.`, "keep one");
  }
  return places.flat();
}
