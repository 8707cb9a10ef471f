// The title and the legend. Plot's own would wrap the SVG in HTML, which is no file that a viewer opens.
import { countOf } from "../core/index.js";
import { ACCENT_COLOR, groupColor } from "./colors.js";
import { type Attributes, svgElement } from "./element.js";
import { LINE_HEIGHT, shortLabel, textWidth, wrapLabel } from "./labels.js";
import type { ColoredGroup } from "./palette.js";

export interface LegendEntry {
  label: string;
  /** Without one, the entry is a note. */
  color?: string;
  /** The name by which its colour is chosen. */
  group?: string;
  /** By default "dot". */
  shape?: keyof typeof SWATCHES;
  /** Whether a note is in a colour that draws the eye. */
  isWarning?: boolean;
}

export interface Header {
  title?: string;
  legend?: readonly LegendEntry[];
}

const SWATCHES = {
  dot: (fill: string): Attributes => ({ d: "M4,0a4.5,4.5 0 1 0 9,0a4.5,4.5 0 1 0 -9,0", fill }),
  square: (fill: string): Attributes => ({ d: "M3,-5.5h11v11h-11z", fill }),
  shade: (fill: string): Attributes => ({ ...SWATCHES.square(fill), "fill-opacity": 0.35 }),
  line: (stroke: string): Attributes => ({ d: "M0,0h15", stroke, "stroke-width": 2.5 }),
  dashed: (stroke: string): Attributes => ({ ...SWATCHES.line(stroke), "stroke-dasharray": "4 1.5" }),
};

const TITLE = { fontSize: 15, height: 28, lineHeight: 19 };
const ENTRY = { swatch: 19, gap: 14, height: 18 };
const INSET = 12;
const MOST_ENTRIES = 36;
const MOST_LINES = 3;

/** A legend of groups in the colours of `groupColor`. */
export function groupLegend(levels: readonly string[], shape?: LegendEntry["shape"]): (LegendEntry & ColoredGroup)[] {
  return levels.map((level, code) => ({ label: shortLabel(level), group: level, color: groupColor(code), shape }));
}

/** The title, and under it the legend in as many lines as it needs. Its top is at 0. */
export function drawHeader(
  document: Document,
  { title, legend = [] }: Header,
  width: number,
): { element: SVGElement; height: number } {
  const element = svgElement(document, "g", { "text-anchor": "start" });
  const room = width - 2 * INSET;
  let height = 0;
  if (title) {
    const style = { "aria-label": "title", "font-size": TITLE.fontSize, "font-weight": 600 };
    // Bold letters are a tenth wider.
    for (const line of wrapLabel(title, room, MOST_LINES, 1.1 * TITLE.fontSize)) {
      height += height > 0 ? TITLE.lineHeight : TITLE.height;
      element.append(svgElement(document, "text", { ...style, x: INSET, y: height - 6 }, line));
    }
  }
  if (legend.length === 0) return { element, height };

  const entries = legend.slice(0, MOST_ENTRIES);
  const unlisted = legend.length - entries.length;
  if (unlisted > 0) entries.push({ label: `and ${countOf(unlisted, "more", "more")}` });
  const keys = element.appendChild(svgElement(document, "g", { "aria-label": "legend" }));
  let x = 0;
  height += ENTRY.height + 4;
  for (const { label, color, shape = "dot", isWarning } of entries) {
    const indent = color ? ENTRY.swatch : 0;
    const lines = wrapLabel(label, room - indent, MOST_LINES);
    const length = indent + (lines.length > 1 ? room : textWidth(lines[0]));
    if (x > 0 && x + length > room) [x, height] = [0, height + ENTRY.height];
    const key = svgElement(document, "g", { transform: `translate(${Math.round(INSET + x)},${height - 7})` });
    if (color) key.append(svgElement(document, "path", SWATCHES[shape](color)));
    const style = { x: indent, dy: "0.32em", ...(isWarning && { fill: ACCENT_COLOR }) };
    key.append(...lines.map((line, at) => svgElement(document, "text", { ...style, y: at * LINE_HEIGHT }, line)));
    keys.append(key);
    x += length + ENTRY.gap;
    height += (lines.length - 1) * LINE_HEIGHT;
  }
  return { element, height };
}
