// What surrounds a heat map's cells: trees and strips to the left and above, names to the right and below.
import { type Markish, type RenderFunction, text } from "@observablehq/plot";
import { countOf, EigengeneError, option, say } from "../../core/index.js";
import { MUTED_COLOR } from "../colors.js";
import { svgElement } from "../element.js";
import { FONT_SIZE, fitLabel, marginFor, shortLabel } from "../labels.js";
import { COLOR_BAR_HEIGHT } from "../ramp.js";
import type { Size } from "../size.js";
import { branchesOf, heightRange, pathOf } from "./branches.js";
import { binsOf, type PixelBox, cellMarks } from "./cells.js";
import type { HeatmapSide } from "./heatmap-data.js";

type Axis = "row" | "col";

export interface HeatmapLayout {
  width: number;
  height: number;
  body: PixelBox;
  /** The most pixels that each side's names may take. */
  nameRoom: Record<Axis, number>;
}

const EDGE = 10;

/** In pixels. Finer branches would run together into a block. */
const NARROWEST_FORK = 4;
const STRIP = { width: 12, pitch: 15 };

/** Pixels for a row or a column: the range that it gets by default, and the least at which it is named. */
const PITCH = { widest: 26, narrowest: 11, least: 8 };
const MOST_NAMED_BY_DEFAULT = 100;
const USUAL_LENGTH = 560;
const NAME_ROOM = 200;

export function arrangeHeatmap(rows: HeatmapSide, cols: HeatmapSide, given: Partial<Size>): HeatmapLayout {
  const before = ({ tree, strips }: HeatmapSide, total = Infinity): number =>
    EDGE + (tree ? Math.min(80, total / 8) : 0) + STRIP.pitch * strips.length;
  const [left, top] = [before(rows, given.width), before(cols, given.height)];
  const roomIn = (total = Infinity): number => Math.min(NAME_ROOM, total / 4);
  const nameRoom = { row: roomIn(given.width), col: roomIn(given.height) };

  // The names that fit depend on the body's size, and that on the names. So they get the most that it could allow.
  const after = (side: HeatmapSide, across: HeatmapSide, room: number, length: number): number => {
    const { names, fontSize } = namesOf(side, length, room);
    const stripNames = across.strips.map(({ name }) => fitLabel(name, room));
    return Math.max(26, marginFor(names, fontSize), marginFor(stripNames));
  };
  const right = after(rows, cols, nameRoom.row, given.height ? given.height - top - COLOR_BAR_HEIGHT : lengthOf(rows));
  const below = after(cols, rows, nameRoom.col, given.width ? given.width - left : lengthOf(cols)) + COLOR_BAR_HEIGHT;

  const width = given.width ?? Math.max(280, left + lengthOf(cols) + right);
  const height = given.height ?? top + lengthOf(rows) + below;
  const body = { left, top, width: width - left - right, height: height - top - below };
  if (body.width < 1 || body.height < 1) {
    const problem = say`${{ width }} × ${{ height }} pixels leave no room for the cells.`;
    const remedies = [say`give a larger ${option("width")} and ${option("height")}, or none`];
    throw new EigengeneError("invalid-option", "plotHeatmap", problem, remedies);
  }
  return { width, height, body, nameRoom };
}

/** The pixels that a side gets by default. */
function lengthOf({ order: { length }, names }: HeatmapSide): number {
  const narrowest = names && length <= MOST_NAMED_BY_DEFAULT ? PITCH.narrowest * length : 0;
  return Math.min(PITCH.widest * length, Math.max(USUAL_LENGTH, narrowest));
}

/** The names in the order drawn, or none if they do not fit into `length` pixels. Few enough go by their numbers. */
function namesOf({ order, names }: HeatmapSide, length: number, room: number): { names: string[]; fontSize: number } {
  const pitch = length / order.length;
  const fontSize = Math.min(FONT_SIZE, Math.floor(pitch) - 1);
  const fit = (line: number): string => fitLabel(shortLabel(names?.[line] ?? String(line)), room, fontSize);
  return { names: pitch < PITCH.least ? [] : Array.from(order, fit), fontSize };
}

/** The tree, the strips and the names of the rows or of the columns. */
export function sideMarks(
  axis: Axis,
  side: HeatmapSide,
  { body, nameRoom }: HeatmapLayout,
  palettes: string[][],
): Markish {
  const { order, tree, strips } = side;
  const isRows = axis === "row";
  const [start, length] = isRows ? [body.top, body.height] : [body.left, body.width];
  const [near, depth] = isRows ? [body.left, body.width] : [body.top, body.height];
  const pitch = length / order.length;
  const place = <T>(along: T, across: T): { x: T; y: T } =>
    isRows ? { x: across, y: along } : { x: along, y: across };
  // Text that runs down the page is turned, and ends at the cells.
  const [level, turned] = [{ textAnchor: "start" } as const, { textAnchor: "end", rotate: -90 } as const];

  const bins = binsOf(order, length);
  const stripMarks = strips.map(({ name, codes }, index) => {
    const from = near - STRIP.pitch * (index + 1);
    const [corner, size, cells] = [place(start, from), place(length, STRIP.width), place(bins.length, 1)];
    const colorAt = (row: number, col: number): string => palettes[index][codes[bins[row + col][0]]] ?? MUTED_COLOR;
    const box = { left: corner.x, top: corner.y, width: size.x, height: size.y };
    return [
      cellMarks({ rows: cells.y, cols: cells.x, colorAt }, box, `${axis}-strip`),
      text([fitLabel(name, nameRoom[isRows ? "col" : "row"])], {
        ...place(start + length + 5, from + STRIP.width / 2),
        ...(isRows ? turned : level),
        fontSize: 11,
        fontWeight: 600,
      }),
    ];
  });

  const treeMark: RenderFunction = (_index, _scales, _values, _frame, { document }) => {
    if (!tree) return null;
    const [base, top] = heightRange("plotHeatmap", tree.height);
    const foot = near - STRIP.pitch * strips.length - 3;
    const d = pathOf(branchesOf(tree, base, NARROWEST_FORK / pitch), ([along, height]) => {
      const { x, y } = place(start + pitch * along, foot - (foot - EDGE) * ((height - base) / (top - base)));
      return [x, y];
    });
    const style = { fill: "none", stroke: "currentColor", "stroke-width": pitch < 4 ? 0.6 : 1 };
    return svgElement(document, "path", { class: `${axis}-tree`, ...style, d });
  };

  const { names, fontSize } = namesOf(side, length, nameRoom[axis]);
  const far = near + depth + 5;
  const nameMark =
    names.length > 0
      ? text(names, {
          ...place(
            names.map((_, line) => start + pitch * (line + 0.5)),
            names.map(() => far),
          ),
          ...(isRows ? level : turned),
          fontSize,
          className: `${axis}-names`,
        })
      : text([countOf(order.length, isRows ? "row" : "column")], {
          ...place(start + length / 2, far + 7),
          rotate: isRows ? -90 : 0,
        });
  return [treeMark, stripMarks, nameMark];
}
