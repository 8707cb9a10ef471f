// One plot for each level of a column, side by side on the same axes.
import { text } from "@observablehq/plot";
import { countOf, EigengeneError, type Factor, indicesBelow } from "../core/index.js";
import { MARGINS, type Panel } from "./figure.js";
import { nothingToDraw, requireReadable } from "./input.js";
import { fitLabel, FONT_SIZE } from "./labels.js";
import { groupsWithRows } from "./rows.js";
import { heightFor, type Size } from "./size.js";

export interface Facet {
  /** Absent where there is only the one plot. */
  name?: string;
  rows: number[];
}

type Named = Pick<Facet, "name">;

const MOST_FACETS = 36;
const NAME_HEIGHT = 22;

/** A row without a label is in none. */
export function facetsOf(caller: string, labels: Factor | undefined, rows: number): Facet[] {
  if (!labels) return [{ rows: [...indicesBelow(rows)] }];
  const facets = groupsWithRows(labels);
  if (facets.length === 0) throw nothingToDraw(caller, "no value has a facet");
  requireReadable(caller, facets.length, "facet", MOST_FACETS);
  return facets;
}

/** Up to three panels stand in a row, and more in about a square. */
export function columnsFor(count: number): number {
  return count <= 3 ? count : Math.ceil(Math.sqrt(count));
}

export function inRows<Item>(items: readonly Item[], across: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / across) }, (_, row) =>
    items.slice(row * across, (row + 1) * across),
  );
}

/** Among several, a panel is this share of the plot's usual size, unless the whole has a size. */
const SHRINKING = 0.65;

const LEAST_SIDE = 120;

/** The size of each of `count` panels. */
export function panelSize(caller: string, count: number, whole: Partial<Size>, usual: Size): Size {
  const across = columnsFor(count);
  const sideOf = (side: keyof Size, parts: number): number =>
    (whole[side] ?? parts * usual[side] * (count > 1 ? SHRINKING : 1)) / parts;
  const size = { width: sideOf("width", across), height: sideOf("height", Math.ceil(count / across)) };
  if (whole.width !== undefined && whole.height === undefined) size.height = heightFor(size.width, size.height);
  if (Math.min(size.width, size.height) >= LEAST_SIDE) return size;
  const problem = `at this size ${countOf(count, "facet")} have no room.`;
  throw new EigengeneError("invalid-option", caller, problem, ["make the figure larger", "draw fewer of them"]);
}

/** The room that a panel leaves above its plot. */
export function marginAbove({ name }: Named, usual: number): number {
  return name === undefined ? usual : usual + NAME_HEIGHT;
}

/** The panels in rows, each under its name. */
export function arrangeFacets<Part extends Named>(facets: Part[], panelOf: (facet: Part) => Panel): Panel[][] {
  const panels = facets.map((facet) => {
    const panel = panelOf(facet);
    if (facet.name === undefined) return panel;
    const top = panel.marginTop ?? panel.margin ?? MARGINS.marginTop;
    const name = text([fitLabel(facet.name, panel.width - MARGINS.marginLeft)], {
      frameAnchor: "top",
      dy: FONT_SIZE - top - 4,
      fontWeight: 600,
      className: "facet",
    });
    return { ...panel, marks: [panel.marks, name] };
  });
  return inRows(panels, columnsFor(panels.length));
}
