// Names beside points, clear of one another and of the named points.
import type { RenderFunction } from "@observablehq/plot";
import { svgElement } from "../element.js";
import { shortLabel, textWidth } from "../labels.js";
import type { ToPixels } from "./layer.js";

export interface NamedPoint {
  x: number;
  y: number;
  name: string;
  /** Of the name. By default, that of all text. */
  color?: string;
  /** The side on which the name is wanted, in radians clockwise from the right. */
  angle?: number;
}

/** By its centre and half its sides, in pixels. */
interface Box {
  x: number;
  y: number;
  across: number;
  up: number;
}

const FONT_SIZE = 11;
const POINT_RADIUS = 3.5;

/** From the edge of a point to that of its name. Past the first, a line joins them. */
const GAPS = [1.5, 9.5, 18, 28, 40, 54, 70];

/** In sixteenths of a turn: the sides first, then above and below, then between. */
const DIRECTIONS = [0, 8, 12, 4, 14, 10, 2, 6, 15, 9, 1, 7, 13, 11, 3, 5].map((step) => (step * Math.PI) / 8);

/** A mark that names points, the most important first. A name for which there is no room is left out. */
export function pointNames(named: readonly NamedPoint[], radius = POINT_RADIUS): RenderFunction {
  return (_index, scales, _values, frame, { document }) => {
    const [toX, toY] = [scales.x as ToPixels, scales.y as ToPixels];
    const points = named.map(({ x, y }) => ({ x: toX(x), y: toY(y), across: radius, up: radius }));
    const taken: Box[] = [...points];
    const isFree = (box: Box): boolean =>
      box.x - box.across >= frame.marginLeft &&
      box.x + box.across <= frame.width &&
      box.y - box.up >= 0 &&
      box.y + box.up <= frame.height - frame.marginBottom &&
      !taken.some((other) => overlap(box, other));

    const lines = svgElement(document, "g", { stroke: "currentColor", "stroke-opacity": 0.45, "stroke-width": 0.7 });
    const halo = { stroke: "white", "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke" };
    const names = svgElement(document, "g", { "aria-label": "names", "font-size": FONT_SIZE, ...halo });
    for (const [at, point] of points.entries()) {
      const text = shortLabel(named[at].name);
      const { angle } = named[at];
      const half = { across: textWidth(text, FONT_SIZE) / 2 + 1, up: FONT_SIZE / 2 + 1 };
      const wanted = angle === undefined ? [] : [0, 0.5, -0.5, 1, -1].map((turn) => angle + turn);
      const box = [wanted, DIRECTIONS].flatMap((angles) => placesAround(point, angles, half)).find(isFree);
      if (!box || !text) continue;
      taken.push(box);
      const place = { x: box.x.toFixed(1), y: box.y.toFixed(1), dy: "0.32em" };
      names.append(svgElement(document, "text", { ...place, fill: named[at].color ?? "currentColor" }, text));
      const [x2, y2] = [nearest(point.x, box.x, box.across), nearest(point.y, box.y, box.up)];
      if (Math.hypot(x2 - point.x, y2 - point.y) < radius + GAPS[1] - 1) continue;
      lines.append(svgElement(document, "line", { x1: point.x, y1: point.y, x2, y2 }));
    }
    return svgElement(document, "g", {}, lines, names);
  };
}

function placesAround({ x, y, up: radius }: Box, angles: number[], { across, up }: Omit<Box, "x" | "y">): Box[] {
  return GAPS.flatMap((gap) =>
    angles.map((angle) => {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const toEdge = Math.max(Math.abs(cos), Math.abs(sin));
      return { x: x + cos * (radius + gap + across / toEdge), y: y + sin * (radius + gap + up / toEdge), across, up };
    }),
  );
}

function overlap(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.up + b.up;
}

function nearest(value: number, center: number, half: number): number {
  return Math.max(center - half, Math.min(center + half, value));
}
