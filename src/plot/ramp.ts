// Numbers as colours, and the bar that explains them. Plot's own continuous legend needs a canvas.
import { type Markish, rect, text } from "@observablehq/plot";
import { is, type Rule } from "../core/index.js";
import { extentOf, showTick } from "./axes.js";
import { MUTED_COLOR } from "./colors.js";
import { fitLabel, textWidth } from "./labels.js";
import { colorsThrough, toHex } from "./palette.js";
import { type Limits, roundLimits, shadeOf, SHADES, usualShades } from "./shades.js";

export type { Limits };

export interface Ramp {
  shades: string[];
  /** As `#rrggbb`. A missing value is grey. */
  colorOf: (value: number) => string;
  /** What the bar's start, middle and end stand for. */
  ticks: string[];
  hasMissing: boolean;
}

const BAR = { width: 130, height: 10 };
export const COLOR_BAR_HEIGHT = 56;

export function limitsRule(): Rule<Limits | undefined> {
  const isLimits = (value: unknown): value is Limits =>
    Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) && value[0] < value[1];
  return is.satisfying("two numbers, the lower first", isLimits).optional();
}

/** Values on both sides of 0 go from blue through white to red. Others go from dark to light, in viridis, or through `stops`. */
export function rampFor(values: Float64Array, limits?: Limits, stops?: readonly string[]): Ramp {
  const [least, most] = extentOf(values);
  const range = limits ?? roundLimits(least, most);
  const shades = stops ? shadesThrough(stops) : usualShades(range);
  const colorOf = (value: number): string => shades[shadeOf(value, range)] ?? MUTED_COLOR;
  const [low, high] = range;
  const [start, middle, end] = [low, low / 2 + high / 2, high].map(showTick);
  const ticks = [(least < low ? "≤ " : "") + start, middle, (most > high ? "≥ " : "") + end];
  return { shades, colorOf, ticks, hasMissing: values.some(Number.isNaN) };
}

function shadesThrough(stops: readonly string[]): string[] {
  const colorAt = colorsThrough(stops);
  return Array.from({ length: SHADES }, (_, step) => toHex(colorAt(step / (SHADES - 1))));
}

/** A bar in the band below `top`, for a figure whose scales are its pixels. It starts at `left` if there is room. */
export function colorBar(ramp: Ramp, label: string, place: { left: number; top: number; width: number }): Markish {
  const { shades, ticks, hasMissing } = ramp;
  const widest = Math.max(...ticks.map((tick) => textWidth(tick)));
  const inset = 10 + widest / 2;
  const keyWidth = hasMissing ? inset + 36 : 0;
  const width = Math.max(BAR.height, Math.min(Math.max(BAR.width, widest), place.width - 2 * inset - keyWidth));
  const left = Math.max(inset, Math.min(place.left, place.width - inset - width - keyWidth));
  const [y1, y2] = [place.top + 24, place.top + 24 + BAR.height];
  const startOf = (step: number): number => left + (width * step) / SHADES;
  const below = { y: y2 + 10, fontSize: 11, className: "color-bar-ticks" };
  // Long numbers leave no room for the middle one.
  const shown = 2 * widest > width ? [0, 2] : [0, 1, 2];
  const key = left + width + keyWidth - BAR.height;
  return [
    text([fitLabel(label, place.width - left)], { x: left, y: y1 - 10, textAnchor: "start" }),
    rect(shades, {
      x1: (_, step) => startOf(step),
      x2: (_, step) => startOf(step + 1),
      y1,
      y2,
      fill: { value: shades, scale: null },
      shapeRendering: "crispEdges",
    }),
    text(shown, { ...below, x: (tick) => left + (width * tick) / 2, text: (tick) => ticks[tick] }),
    hasMissing ? rect([0], { x1: key - BAR.height, x2: key + BAR.height, y1, y2, fill: MUTED_COLOR }) : null,
    hasMissing ? text(["missing"], { ...below, x: key }) : null,
  ];
}
