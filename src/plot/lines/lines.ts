import type { Figure } from "#dom";
import { is, type Labels, type Numbers, type Rules } from "../../core/index.js";
import { MAIN_COLOR } from "../colors.js";
import { requireFewCurves, requireReadable } from "../input.js";
import { pointLayer } from "../points/layer.js";
import { readPoints, type Scatter, splitFacets } from "../points/read.js";
import { colorRows, rowsByKey } from "../rows.js";
import { type AxesOptions, facetedRules, type FacetOptions, LOG_AXES, type LogOption, readFigure } from "../size.js";
import { drawLines, meansAlong, type Trace } from "./draw.js";
import { readPlaces } from "./places.js";

export interface PlotLinesOptions extends AxesOptions, FacetOptions, LogOption {
  /** Each point's group, which gets a colour and a line through its means. */
  groups?: Labels;
  /** Each point's subject, which gets a faint line beneath that of its group. */
  lines?: Labels;
  /** Whether the points themselves are drawn. By default they are, up to 500 and without `lines`. */
  dots?: boolean;
  /** Whether a line keeps its height until the next point. By default it slopes. */
  steps?: boolean;
}

const CALLER = "plotLines";

const OPTIONS = {
  ...facetedRules("x", "y"),
  log: LOG_AXES,
  groups: is.data().optional(),
  lines: is.data().optional(),
  dots: is.boolean().optional(),
  steps: is.boolean().or(false),
} satisfies Rules<PlotLinesOptions>;

const MOST_DOTTED = 500;
const MOST_SUBJECTS = 5000;

/** A line through the points that share a key. */
function tracesBy({ x, y, groups }: Scatter, keyOf: (point: number) => unknown): (Trace & { size: number })[] {
  const { colorOf } = colorRows(groups);
  return Array.from(rowsByKey(x.keys(), keyOf).values(), (points) => ({
    ...meansAlong(x, y, points),
    color: colorOf(points[0]),
    size: points.length,
  }));
}

/**
 * Lines of `y` against `x`. Where a group has several values at one `x`, its line joins their means. Points with a
 * missing value are left out.
 *
 * @param x Numbers or labels. Labels such as "day 3" go by their number, a factor's by its levels, and others as they
 * come.
 *
 * @example
 * plotLines([0, 2, 4, 0, 2, 4], [1, 1.4, 2.9, 1.1, 0.8, 0.7], { groups: ["a", "a", "a", "b", "b", "b"], log: "y" })
 */
export function plotLines(x: Numbers | Labels, y: Numbers, options?: PlotLinesOptions): Figure {
  const { dots, steps, ...settings } = readFigure(CALLER, options, OPTIONS);
  const { x: places, names } = readPlaces(CALLER, "x", x, settings.log?.includes("x"));
  const points = readPoints(CALLER, places, y, { ...settings, log: settings.log?.includes("y") ? "y" : undefined });
  if (points.groups) requireFewCurves(CALLER, points.groups.levels.length);
  requireReadable(CALLER, points.lines?.levels.length ?? 0, "line", MOST_SUBJECTS);
  const hasDots = dots ?? (points.x.length <= MOST_DOTTED && !points.lines);
  const parts = splitFacets(CALLER, points).map((part) => {
    const { groups, lines } = part;
    const joined = lines
      ? tracesBy(
          part,
          (point) => `${groups?.codes[point]} ${lines.codes[point] < 0 ? `alone ${point}` : lines.codes[point]}`,
        )
      : [];
    const means = tracesBy(part, (point) => groups?.codes[point]);
    const traces = [...joined.map((trace) => ({ ...trace, style: "faint" as const })), ...means];
    return {
      name: part.name,
      traces: traces.map((trace) => ({ ...trace, isStepped: steps })),
      marks: hasDots ? pointLayer(part.x, part.y, { colorOf: colorRows(groups).colorOf, radius: 2.6 }) : null,
      hasMeans: means.some((trace) => trace.size > trace.x.length),
    };
  });
  const legend = colorRows(points.groups).legend.map((entry) => ({ ...entry, shape: "line" as const }));
  if (parts.some(({ hasMeans }) => hasMeans)) {
    const label = settings.log?.includes("y") ? "Geometric mean" : "Mean";
    legend.push({
      label: points.groups ? `Lines: ${label.toLowerCase()}s` : label,
      color: points.groups ? undefined : MAIN_COLOR,
      shape: "line",
    });
  }
  return drawLines(CALLER, parts, { ...settings, legend, names, reach: hasDots ? [points.y] : [] });
}
