// A network's edges as a few paths, one for each width and sign.
import type { RenderFunction } from "@observablehq/plot";
import { extentOf, showRounded } from "../axes.js";
import { ACCENT_COLOR } from "../colors.js";
import { svgElement } from "../element.js";
import type { Place } from "../embedding/groups.js";
import type { LegendEntry } from "../header.js";

export interface Edge {
  from: number;
  to: number;
  weight: number;
}

export interface EdgeStyle {
  directed: boolean;
  /** Of a vertex, in pixels. */
  radius: number;
}

const EDGE_COLOR = "#7b8594";

/** Edges of different weights have this many widths. */
const WIDTHS = 8;

/** In pixels: between the control points of repeated edges, and the size of a loop. */
const BEND = 16;
const LOOP = 26;

/** What the widths and the dashes of the edges mean, where they differ. */
export function edgeLegend(edges: Edge[]): LegendEntry[] {
  const [least, most] = weightRange(edges).map((weight) => showRounded(weight));
  const legend: LegendEntry[] = [];
  if (least !== most && edges.length > 0) {
    legend.push({ label: `Width: weight, ${least} to ${most}`, color: EDGE_COLOR, shape: "line" });
  }
  if (edges.some(({ weight }) => weight < 0)) legend.push({ label: "Negative", color: ACCENT_COLOR, shape: "dashed" });
  return legend;
}

function weightRange(edges: Edge[]): [number, number] {
  return extentOf(edges.map(({ weight }) => Math.abs(weight)));
}

export function edgeLayer(edges: Edge[], places: Place[], { directed, radius }: EdgeStyle): RenderFunction {
  const [least, most] = weightRange(edges);
  // The more edges, the finer and paler.
  const fineness = Math.max(0.25, Math.min(1, 14 / Math.sqrt(edges.length)));
  const bundles = new Map<string, { width: number; isNegative: boolean; lines: string; heads: string }>();
  const turns = countRepeats(edges, places.length);
  for (const [at, { from, to, weight }] of edges.entries()) {
    const level = Math.round((WIDTHS - 1) * ((Math.abs(weight) - least) / (most - least)));
    const width = fineness * (most > least ? 0.7 + 0.45 * level : 1.4);
    const key = `${width} ${weight < 0}`;
    const bundle = bundles.get(key) ?? { width, isNegative: weight < 0, lines: "", heads: "" };
    bundles.set(key, bundle);

    const controls = controlsOf(places[from], places[to], from === to, turns[at]);
    const headLength = directed ? 6 * fineness + 1.7 * width : 0;
    const approach = controls.at(-1) ?? places[from];
    const [tip, neck] = [radius, radius + headLength].map((length) => toward(places[to], approach, length));
    bundle.lines += `M${pathPoint(places[from])}${"LQC"[controls.length]}${[...controls, neck].map(pathPoint).join(" ")}`;
    if (directed) {
      bundle.heads += `M${[tip, beside(neck, tip, 0.42), beside(neck, tip, -0.42)].map(pathPoint).join(" ")}z`;
    }
  }

  return (_index, _scales, _values, _frame, { document }) => {
    const paths = [...bundles.values()].flatMap(({ width, isNegative, lines, heads }) => {
      const color = isNegative ? ACCENT_COLOR : EDGE_COLOR;
      const stroke = {
        stroke: color,
        "stroke-width": width.toFixed(2),
        "stroke-dasharray": isNegative ? "5 3" : "none",
      };
      const path = svgElement(document, "path", { class: "edges", fill: "none", ...stroke, d: lines });
      return heads ? [path, svgElement(document, "path", { class: "arrowheads", fill: color, d: heads })] : [path];
    });
    return svgElement(document, "g", { opacity: (1 + 3 * fineness) / 4 }, ...paths);
  };
}

interface Turn {
  /** Which of the edges between two vertices this is, and how many there are. */
  copy: number;
  copies: number;
  /** -1 for an edge from the later vertex to the earlier, whose left is the other's right. */
  side: number;
}

function countRepeats(edges: Edge[], vertices: number): Turn[] {
  const counts = new Map<number, number>();
  const pairs = edges.map(({ from, to }) => Math.min(from, to) * vertices + Math.max(from, to));
  const copyOf = pairs.map((pair) => {
    const copy = counts.get(pair) ?? 0;
    counts.set(pair, copy + 1);
    return copy;
  });
  return edges.map(({ from, to }, at) => ({
    copy: copyOf[at],
    copies: counts.get(pairs[at]) ?? 1,
    side: Math.sign(to - from),
  }));
}

/** The control points of a Bézier curve: none for a lone edge, one for a repeated edge, and two for a loop. */
function controlsOf(start: Place, end: Place, isLoop: boolean, { copy, copies, side }: Turn): Place[] {
  if (isLoop) {
    const size = LOOP * (1 - (0.5 * copy) / copies);
    return [-0.8, 0.8].map((across) => ({ x: start.x + across * size, y: start.y - size }));
  }
  if (copies === 1) return [];
  const middle = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  const offset = side * (copy - (copies - 1) / 2) * Math.min(1, 4 / copies);
  return [beside(middle, toward(middle, end, BEND), offset)];
}

function toward(from: Place, to: Place, pixels: number): Place {
  const share = pixels / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

/** A step from `from` at a right angle to the way to `to`, and `share` times as long. */
function beside(from: Place, to: Place, share: number): Place {
  return { x: from.x - share * (to.y - from.y), y: from.y + share * (to.x - from.x) };
}

function pathPoint({ x, y }: Place): string {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}
