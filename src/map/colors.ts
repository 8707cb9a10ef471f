// Which colour each cell has.
import { MAIN_COLOR, MUTED_COLOR, ZERO_COLOR } from "../plot/colors.js";
import { shadeOf, usualShades } from "../plot/shades.js";
import type { Gradient, Grouping } from "./data.js";

export interface Coloring {
  /** As `#rrggbb`. The first is for cells that have no group or value. */
  palette: string[];
  /** Each cell's place in the palette. */
  shades: Uint16Array;
  /** Whether later colours are painted over earlier ones. Otherwise they mingle. */
  isRanked: boolean;
}

export type Scheme = "light" | "dark";

/** On a dark page the usual greys would outshine the colours. */
const DARK_GREYS = new Map([
  [ZERO_COLOR, "#3a414d"],
  [MUTED_COLOR, "#59616f"],
]);

export function colorByGroup(cells: number, grouping?: Grouping): Coloring {
  const shades = new Uint16Array(cells);
  if (!grouping) return { palette: [MUTED_COLOR, MAIN_COLOR], shades: shades.fill(1), isRanked: false };
  const { levels, codes, listed } = grouping;
  const shadeOfCode = new Uint16Array(levels.length);
  listed.forEach(({ code }, place) => (shadeOfCode[code] = place + 1));
  for (let cell = 0; cell < cells; cell++) shades[cell] = codes[cell] < 0 ? 0 : shadeOfCode[codes[cell]];
  return { palette: [MUTED_COLOR, ...listed.map(({ color }) => color)], shades, isRanked: false };
}

export function colorByValue({ values, limits, zeros }: Gradient): Coloring {
  const greys = [MUTED_COLOR, ZERO_COLOR];
  const shades = new Uint16Array(values.length);
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell];
    if (!Number.isFinite(value)) continue;
    shades[cell] = value === 0 && zeros > 0 ? 1 : greys.length + shadeOf(value, limits);
  }
  return { palette: [...greys, ...usualShades(limits)], shades, isRanked: true };
}

export function channelsOf(color: string): number[] {
  return [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
}

/** A colour as it is shown. The darkest would be lost on a dark page, so there all are a little lighter. */
export function inScheme(color: string, scheme: Scheme): string {
  if (scheme === "light") return color;
  const lighter = channelsOf(color).map((channel) => Math.round(channel + 0.2 * (255 - channel)));
  return DARK_GREYS.get(color) ?? `#${lighter.map((channel) => channel.toString(16)).join("")}`;
}

/** A page may be light although its reader prefers dark ones, so this goes by the colour of the page's text. */
export function schemeAt(element: Element, context: CanvasRenderingContext2D): Scheme {
  // A canvas reads every notation of CSS. The pixel is painted over by the next frame.
  context.fillStyle = getComputedStyle(element).color;
  context.clearRect(0, 0, 1, 1);
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
  return red + green + blue > 1.5 * 255 ? "dark" : "light";
}
