import { box, button, type Child, element, fill } from "./element.js";
import { shortNumber } from "./numbers.js";

export type Cell = string | number | boolean | null | undefined;

export interface DataTableOptions {
  /** What the table is, for a screen reader. */
  label: string;
  /** By default, 15. */
  pageSize?: number;
  /** How the cells of some columns are shown, by the column's name. */
  render?: Record<string, (row: number) => Child>;
}

/** Columns of equal length, a page at a time, so that the number of rows costs nothing. */
export function dataTable(
  columns: Record<string, ArrayLike<Cell>>,
  { label, pageSize = 15, render = {} }: DataTableOptions,
): HTMLElement {
  const shown = Object.entries(columns).map(([name, values]) => ({
    name,
    className: typeof values[0] === "number" ? "number" : "",
    content: Object.hasOwn(render, name) ? render[name] : (row: number) => formatCell(values[row]),
  }));
  const length = Object.values(columns)[0]?.length ?? 0;
  const body = element("tbody");
  const place = element("span", { className: "hint", role: "status" });
  let first = 0;
  const previous = button("Previous", () => showFrom(first - pageSize), "quiet");
  const next = button("Next", () => showFrom(first + pageSize), "quiet");

  function tableRow(row: number): HTMLElement {
    return element("tr", {}, ...shown.map(({ className, content }) => element("td", { className }, content(row))));
  }
  function showFrom(start: number): void {
    if (start < 0 || start >= length) return;
    first = start;
    const end = Math.min(first + pageSize, length);
    fill(body, ...Array.from({ length: end - first }, (_, offset) => tableRow(first + offset)));
    place.textContent = `${shortNumber(first + 1)}–${shortNumber(end)} of ${shortNumber(length)}`;
    // A button that is really disabled loses the keyboard's focus.
    previous.ariaDisabled = `${first === 0}`;
    next.ariaDisabled = `${end === length}`;
  }
  showFrom(0);

  const headings = shown.map(({ name, className }) => element("th", { scope: "col", className }, name));
  const table = element("table", { ariaLabel: label }, element("thead", {}, element("tr", {}, ...headings)), body);
  return box("data-table", box("scroller", table), length > pageSize && box("row pager", place, previous, next));
}

function formatCell(value: Cell): string {
  return typeof value === "number" ? shortNumber(value) : String(value ?? "NA");
}
