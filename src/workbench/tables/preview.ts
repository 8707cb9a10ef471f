// What a table holds: its first rows, and its columns with their types.
import type { ColumnOverview as Column, Overview } from "eigengene/analyses";
import { type Cell, dataTable } from "../ui/data-table.js";
import { button, card, type Child, hint } from "../ui/element.js";
import { shortNumber } from "../ui/numbers.js";

const FIRST = { rows: 5, columns: 30 };

/** `chosen` are the types that were chosen by hand, and `onRetype` makes a column labels or undoes that. */
export function preview(table: Overview, chosen: Map<string, string>, onRetype: (name: string) => void): HTMLElement[] {
  const { columns, rows, source } = table;
  const firstValues = ({ values }: Column): Cell[] => Array.prototype.slice.call(values(), 0, FIRST.rows);
  // Without the space, an object would put names such as "2024" before all others.
  const head = columns.slice(0, FIRST.columns).map((column) => [`${column.name} `, firstValues(column)] as const);
  // The user's own numbers are not rounded.
  const inFull = head.map(([name, values]) => [
    name,
    (row: number) => (isMissing(values[row]) ? "NA" : `${values[row]}`),
  ]);

  function retype({ name, isNumeric }: Column): Child {
    // In a swapped table the file's own columns are the rows.
    if (source.transpose || !(isNumeric || chosen.get(name) === "text")) return null;
    const label = isNumeric ? "Use as labels" : "Use as numbers";
    return Object.assign(
      button(label, () => onRetype(name), "quiet"),
      { ariaLabel: `${label}: ${name}` },
    );
  }
  const names = columns.map(({ name }) => name);
  const types = columns.map(({ isNumeric }) => (isNumeric ? "Numbers" : "Labels"));
  const render = {
    Missing: (at: number) => shortNumber(Array.from(columns[at].values()).filter(isMissing).length),
    Values: (at: number) => describeValues(columns[at]),
    "": (at: number) => retype(columns[at]),
  };
  const listed = { Name: names, Type: types, Missing: [rows], Values: names, "": names };
  return [
    card(
      "First rows",
      dataTable(Object.fromEntries(head), { label: "First rows", render: Object.fromEntries(inFull) }),
      columns.length > FIRST.columns && hint(`The first ${FIRST.columns} of ${shortNumber(columns.length)} columns.`),
    ),
    card("Columns", dataTable(listed, { label: "Columns", pageSize: 10, render })),
  ];
}

function isMissing(value: unknown): boolean {
  return value === null || Number.isNaN(value);
}

function describeValues({ isNumeric, levels, values }: Column): string {
  const present = Array.from(values()).filter((value) => !isMissing(value));
  if (present.length === 0) return "None";
  if (!isNumeric) return levels?.join(", ") ?? `${shortNumber(new Set(present).size)} different`;
  const ends = [Math.min, Math.max].map((pick) => (present as number[]).reduce((a, b) => pick(a, b)));
  return ends.map((end) => Number(end.toPrecision(6))).join(" to ");
}
