// The one plot of lines, of which profiles, curves and tails are made.
import { areaY, line, type Markish } from "@observablehq/plot";
import type { Figure } from "#dom";
import { domainOf, numberAxes } from "../axes.js";
import { arrangeFacets, marginAbove, panelSize } from "../facets.js";
import { drawPanels } from "../figure.js";
import type { LegendEntry } from "../header.js";
import { fitLabel, textWidth } from "../labels.js";
import { withLogTicks } from "../scale.js";
import type { FacetedAxes, LogAxes } from "../size.js";

export interface Trace {
  x: number[] | Float64Array;
  /** A `NaN` leaves a gap. */
  y: number[] | Float64Array;
  color: string;
  /** By default `"line"`. A shade is the area down to 0, and a faint line one of a crowd. */
  style?: keyof typeof STYLES;
  /** Whether it keeps each height until the next point. */
  isStepped?: boolean;
}

export interface LinePanel {
  name?: string;
  traces: Trace[];
  /** Drawn over the lines, within their range. */
  marks?: Markish;
}

export interface Lines extends FacetedAxes {
  legend?: LegendEntry[];
  log?: LogAxes;
  /** The names of the places 0, 1, 2 and so on, where those stand for labels. */
  names?: readonly string[];
  /** Values that the upright axis must show, besides the lines. */
  reach?: ArrayLike<number>[];
}

const STYLES = {
  line: { strokeWidth: 2 },
  faint: { strokeWidth: 0.7, strokeOpacity: 0.35 },
  shade: {},
} as const;

/** In a narrow panel, a few whole names say more than many stumps. */
const LEAST_NAME_ROOM = 70;

const SIZE = { width: 520, height: 340 };

function markOf({ x, y, color, style = "line", isStepped }: Trace): Markish {
  const shape = { x, curve: isStepped ? "step-after" : "linear", className: style } as const;
  if (style === "shade") return areaY(x, { ...shape, y1: 0, y2: y, fill: color, fillOpacity: 0.35 });
  return line(x, { ...shape, y, stroke: color, ...STYLES[style] });
}

/** As many of the names as fit along the axis. */
function namedTicks(
  names: readonly string[],
  width: number,
): { ticks: number[]; tickFormat: (place: number) => string } {
  const labels = names.map((name) => fitLabel(name, Math.max(width / 5, LEAST_NAME_ROOM)));
  const widest = labels.reduce((most, label) => Math.max(most, textWidth(label)), 0);
  const stride = Math.ceil(((widest + 4) * names.length) / (width - 90));
  return { ticks: [...names.keys()].filter((place) => place % stride === 0), tickFormat: (place) => labels[place] };
}

export function drawLines(caller: string, parts: LinePanel[], settings: Lines): Figure {
  const { look, legend, log, names, reach = [] } = settings;
  const traces = parts.flatMap((part) => part.traces);
  const floor = traces.some(({ style }) => style === "shade") ? [0] : [];
  const xDomain = domainOf(caller, ...traces.map(({ x }) => x));
  const yDomain = domainOf(caller, floor, ...reach, ...traces.map(({ y }) => y));
  const axes = numberAxes({ ...settings, ...panelSize(caller, parts.length, settings, SIZE) }, xDomain, yDomain);
  const x = { ...axes.x, ...(names && namedTicks(names, axes.width)) };
  const panels = arrangeFacets(parts, (part) =>
    withLogTicks({ ...axes, x, marginTop: marginAbove(part, 14), marks: [part.traces.map(markOf), part.marks] }, log),
  );
  return drawPanels(caller, { ariaLabel: `${settings.yLabel} against ${settings.xLabel}`, look, legend }, panels);
}

/** The mean of `y` at each distinct `x`, from left to right. Missing values take no part. */
export function meansAlong(
  x: ArrayLike<number>,
  y: ArrayLike<number>,
  points: Iterable<number>,
): { x: number[]; y: number[] } {
  const means = new Map<number, { mean: number; count: number }>();
  for (const point of points) {
    if (Number.isNaN(y[point])) continue;
    const { mean, count } = means.get(x[point]) ?? { mean: 0, count: 0 };
    means.set(x[point], { mean: mean + (y[point] - mean) / (count + 1), count: count + 1 });
  }
  const sorted = [...means].sort(([a], [b]) => a - b);
  return { x: sorted.map(([place]) => place), y: sorted.map(([, { mean }]) => mean) };
}
