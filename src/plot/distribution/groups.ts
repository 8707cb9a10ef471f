// Box plots (Tukey 1977, "Exploratory Data Analysis"), violins (Hintze and Nelson 1998) and beeswarms.
import { dot, line, link, type Markish, rect } from "@observablehq/plot";
import type { Figure } from "#dom";
import { is, type Labels, type Numbers, readOptions, type Rule } from "../../core/index.js";
import { countBelow, density, quantileOfSorted, sortedOf } from "../../describe/index.js";
import { splitByLabel } from "../../inference/index.js";
import { domainOf, extentOf } from "../axes.js";
import { GROUP_COLORS, groupColor, INK_COLOR, MAIN_COLOR } from "../colors.js";
import { draw } from "../figure.js";
import { nothingToDraw, readCoordinate } from "../input.js";
import { pointLayer } from "../points/layer.js";
import { type FigureOptions, fittedRules } from "../size.js";
import { type Bands, ENDS, layOutBands } from "./bands.js";
import { spread, swarm } from "./swarm.js";

export interface PlotGroupsOptions extends FigureOptions {
  /** What the values are. By default "Value". */
  valueLabel?: string;
  /** Whether the values run from left to right. By default they do where the groups' names need the room. */
  horizontal?: boolean;
}

/** The rules for `PlotGroupsOptions`, with a plot's own name for its values. */
export function groupsRules(
  valueLabel: string,
): ReturnType<typeof fittedRules> & { valueLabel: Rule<string>; horizontal: Rule<boolean | undefined> } {
  return { ...fittedRules(), valueLabel: is.string().or(valueLabel), horizontal: is.boolean().optional() };
}

interface Group {
  /** The centre of its band. */
  place: number;
  sorted: Float64Array;
  color: string;
}

type Style = (groups: Group[], bands: Bands, domain: [number, number]) => Markish[];

/**
 * A box plot of each group, like R's `boxplot`: the median, the hinges, whiskers to the last values within one and a
 * half boxes, and a point for each value beyond.
 *
 * @example
 * plotBox([4.1, 5.2, 6.3, 7.9, 8.4, 9.9], ["a", "a", "a", "b", "b", "b"], { valueLabel: "Weight (g)" })
 */
export function plotBox(x: Numbers, groups?: Labels, options?: PlotGroupsOptions): Figure {
  return drawGroups("plotBox", x, groups, options, boxes);
}

/**
 * The density of each group between its least and greatest value, around its median and hinges.
 *
 * @example
 * plotViolin([4.1, 5.2, 6.3, 7.9, 8.4, 9.9], ["a", "a", "a", "b", "b", "b"])
 */
export function plotViolin(x: Numbers, groups?: Labels, options?: PlotGroupsOptions): Figure {
  return drawGroups("plotViolin", x, groups, options, violins);
}

/**
 * Every value as a point, moved sideways so that it covers no other, with a line at each group's median.
 *
 * @example
 * plotBeeswarm([4.1, 5.2, 5.2, 7.9, 8.4, 9.9], ["a", "a", "a", "b", "b", "b"])
 */
export function plotBeeswarm(x: Numbers, groups?: Labels, options?: PlotGroupsOptions): Figure {
  return drawGroups("plotBeeswarm", x, groups, options, swarms);
}

function drawGroups(caller: string, x: unknown, labels: unknown, options: unknown, style: Style): Figure {
  const { title, valueLabel, ...wishes } = readOptions(caller, options, groupsRules("Value"));
  const values = readCoordinate(caller, "x", x);
  const split = (labels === undefined ? [{ level: "", values }] : splitByLabel(caller, values, labels))
    .map(({ level, values }) => ({ level, sorted: sortedOf(values) }))
    .filter(({ sorted }) => sorted.length > 0);
  if (split.length === 0) {
    throw nothingToDraw(caller, labels === undefined ? "x has no values" : "no value has a group");
  }

  // The names tell the groups apart, so colours that would repeat are better left out.
  const isColored = split.length > 1 && split.length <= GROUP_COLORS.length;
  const groups = split.map(({ sorted }, place) => ({
    place,
    sorted,
    color: isColored ? groupColor(place) : MAIN_COLOR,
  }));
  const names = split.map(({ level }) => level);
  const bands = layOutBands(caller, names, { ...wishes, breadth: Math.max(52, 150 / names.length) });
  const domain = domainOf(caller, ...groups.map(({ sorted }) => sorted));
  const panel = bands.panel(valueLabel, domain, style(groups, bands, domain));
  return draw(caller, { ariaLabel: `Distribution of ${valueLabel}`, title, ...panel });
}

type Box = Group & Record<"low" | "lowerHinge" | "median" | "upperHinge" | "high", number>;

function boxOf(group: Group): Box {
  const { sorted } = group;
  const half = Math.ceil(sorted.length / 2);
  const parts = [sorted.subarray(0, half), sorted, sorted.subarray(-half)];
  const [lowerHinge, median, upperHinge] = parts.map((part) => quantileOfSorted(part, 0.5));
  const reach = 1.5 * (upperHinge - lowerHinge);
  const [low, high] = [
    sorted[countBelow(sorted, lowerHinge - reach)],
    sorted[countBelow(sorted, upperHinge + reach, true) - 1],
  ];
  return { ...group, low, lowerHinge, median, upperHinge, high };
}

/** Half the breadth of a shape that takes this share of its band, but no more than so many pixels. */
function halfBreadth({ breadth }: Bands, share: number, pixels: number): number {
  return Math.min(share, pixels / breadth) / 2;
}

/** A line along each band, between two of the five numbers. */
function stems(
  summaries: Box[],
  bands: Bands,
  from: "low" | "upperHinge" | "lowerHinge",
  to: typeof from | "high",
): object[] {
  return summaries.map((box) => bands.span([box.place, box[from]], [box.place, box[to]]));
}

function medianLines(summaries: Box[], bands: Bands, half: number): Markish {
  const lines = summaries.map(({ place, median }) => bands.span([place - half, median], [place + half, median]));
  const halo = link(lines, { ...ENDS, stroke: "white", strokeWidth: 4, strokeOpacity: 0.7, strokeLinecap: "butt" });
  return [halo, link(lines, { ...ENDS, strokeWidth: 2.2, strokeLinecap: "butt", className: "medians" })];
}

/** The points of each group, by their values and their offsets in bands. */
function groupPoints(groups: Group[], bands: Bands, offsets: Float64Array[], radius: number): Markish {
  const count = groups.reduce((total, { sorted }) => total + sorted.length, 0);
  const [x, y, owners] = [new Float64Array(count), new Float64Array(count), new Int32Array(count)];
  let point = 0;
  for (const { place, sorted } of groups) {
    for (const [at, value] of sorted.entries()) {
      [x[point], y[point]] = bands.at(place + (offsets.at(place)?.[at] ?? 0), value);
      owners[point++] = place;
    }
  }
  return pointLayer(x, y, { colorOf: (at) => groups[owners[at]].color, radius });
}

function boxes(groups: Group[], bands: Bands): Markish[] {
  const summaries = groups.map(boxOf);
  const half = halfBreadth(bands, 0.62, 70);
  const bodies = summaries.map((box) =>
    bands.span([box.place - half, box.lowerHinge], [box.place + half, box.upperHinge]),
  );
  const outliers = summaries.map((box) => ({
    ...box,
    color: INK_COLOR,
    sorted: box.sorted.filter((value) => value < box.low || value > box.high),
  }));
  const whiskers = [...stems(summaries, bands, "low", "lowerHinge"), ...stems(summaries, bands, "upperHinge", "high")];
  return [
    link(whiskers, { ...ENDS, className: "whiskers" }),
    rect(bodies, { ...ENDS, fill: (_, place) => groups[place].color, fillOpacity: 0.5, stroke: INK_COLOR }),
    medianLines(summaries, bands, half),
    groupPoints(outliers, bands, [], 2.2),
  ];
}

function violins(groups: Group[], bands: Bands): Markish[] {
  const summaries = groups.map(boxOf);
  const half = halfBreadth(bands, 0.86, 130);
  const outlines = groups.map(({ place, sorted, color }) => {
    const [from, to] = [sorted[0], sorted[sorted.length - 1]];
    const { x, y } = from < to ? density(sorted, { from, to, n: 120 }) : { x: [from], y: [1] };
    const peak = extentOf(y)[1];
    const side = (sign: number): [number, number][] =>
      Array.from(x, (value, at) => bands.at(place + (sign * half * y[at]) / peak, value));
    const look = { fill: color, fillOpacity: 0.5, stroke: color, strokeWidth: 1, className: "violin" };
    return line([...side(-1), ...side(1).reverse()], { ...look, curve: "linear-closed" });
  });
  const medians = summaries.map(({ place, median }) => bands.at(place, median));
  return [
    outlines,
    link(stems(summaries, bands, "low", "high"), ENDS),
    link(stems(summaries, bands, "lowerHinge", "upperHinge"), { ...ENDS, strokeWidth: 5 }),
    dot(medians, { r: 2.6, fill: "white", stroke: INK_COLOR, strokeWidth: 1 }),
  ];
}

/** In pixels. The first at which every swarm fits its band is used. */
const RADII = [3.5, 2.8, 2.2, 1.7, 1.3];

function swarms(groups: Group[], bands: Bands, [low, high]: [number, number]): Markish[] {
  const positions = groups.map(({ sorted }) => sorted.map((value) => ((value - low) / (high - low)) * bands.length));
  const reach = 0.42 * bands.breadth;
  const marks = (pixels: Float64Array[], radius: number): Markish[] => {
    const offsets = pixels.map((group) => group.map((offset) => offset / bands.breadth));
    return [
      groupPoints(groups, bands, offsets, radius),
      medianLines(groups.map(boxOf), bands, halfBreadth(bands, 0.6, 56)),
    ];
  };
  for (const radius of RADII) {
    const offsets = positions.map((group) => swarm(group, 2 * radius + 0.4, reach));
    if (offsets.every((group) => group !== undefined)) return marks(offsets, radius);
  }
  return marks(
    positions.map((group) => spread(group, 4, reach)),
    1,
  );
}
