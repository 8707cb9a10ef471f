// Box plots (Tukey 1977, "Exploratory Data Analysis"), violins (Hintze and Nelson 1998) and beeswarms.
import { dot, line, link, type Markish, rect } from "@observablehq/plot";
import { countBelow, density, quantileOfSorted } from "../../describe/index.js";
import { extentOf } from "../axes.js";
import { INK_COLOR } from "../colors.js";
import { pointLayer } from "../points/layer.js";
import { type Bands, ENDS } from "./bands.js";
import { spread, swarm } from "./swarm.js";

export interface DrawnGroup {
  /** Its centre, in bands. */
  place: number;
  sorted: Float64Array;
  color: string;
}

/** Where the groups are drawn. */
export interface GroupStage extends Bands {
  domain: [number, number];
  /** The share of a band that one group has. */
  slot: number;
  /** Whether the points are drawn already, at the ends of their pairs' lines. */
  isPaired: boolean;
}

export interface GroupStyle {
  marks(groups: DrawnGroup[], stage: GroupStage): Markish[];
  /** What the axis must show of a group, besides its values. */
  reach?(sorted: Float64Array): number[];
  /** What the legend says of the marks. */
  note?: string;
}

type Box = DrawnGroup & Record<"low" | "lowerHinge" | "median" | "upperHinge" | "high", number>;

function boxOf(group: DrawnGroup): Box {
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

/** Half the breadth of a shape that takes this share of its slot, but no more than so many pixels. */
export function halfBreadth({ breadth, slot }: GroupStage, share: number, pixels: number): number {
  return Math.min(share * slot, pixels / breadth) / 2;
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
export function groupPoints(groups: DrawnGroup[], bands: Bands, offsets: Float64Array[], radius: number): Markish {
  const count = groups.reduce((total, { sorted }) => total + sorted.length, 0);
  const [x, y, owners] = [new Float64Array(count), new Float64Array(count), new Int32Array(count)];
  let point = 0;
  for (const [owner, { place, sorted }] of groups.entries()) {
    for (const [at, value] of sorted.entries()) {
      [x[point], y[point]] = bands.at(place + (offsets.at(owner)?.[at] ?? 0), value);
      owners[point++] = owner;
    }
  }
  return pointLayer(x, y, { colorOf: (at) => groups[owners[at]].color, radius });
}

export function boxes(groups: DrawnGroup[], bands: GroupStage): Markish[] {
  const summaries = groups.map(boxOf);
  const half = halfBreadth(bands, bands.slot < 1 ? 0.82 : 0.62, 70);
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
    bands.isPaired ? null : groupPoints(outliers, bands, [], 2.2),
  ];
}

export function violins(groups: DrawnGroup[], bands: GroupStage): Markish[] {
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

/** In groups no larger than this each value matters, so points overlap rather than shrink out of sight. */
const SMALL_GROUPS = { size: 15, radius: 2.5 };

export function swarmPoints(groups: DrawnGroup[], stage: GroupStage): Markish {
  if (stage.isPaired) return null;
  const [low, high] = stage.domain;
  const positions = groups.map(({ sorted }) => sorted.map((value) => ((value - low) / (high - low)) * stage.length));
  const reach = 0.42 * stage.slot * stage.breadth;
  const least = groups.every(({ sorted }) => sorted.length <= SMALL_GROUPS.size) ? SMALL_GROUPS.radius : 0;
  const pointsAt = (pixels: Float64Array[], radius: number): Markish => {
    const offsets = pixels.map((group) => group.map((offset) => offset / stage.breadth));
    return groupPoints(groups, stage, offsets, Math.max(radius, least));
  };
  for (const radius of RADII) {
    const offsets = positions.map((group) => swarm(group, 2 * radius + 0.4, reach));
    if (offsets.every((group) => group !== undefined)) return pointsAt(offsets, radius);
  }
  const spreads = positions.map((group) => spread(group, 4, reach));
  return pointsAt(spreads, 1);
}

export function swarms(groups: DrawnGroup[], stage: GroupStage): Markish[] {
  return [swarmPoints(groups, stage), medianLines(groups.map(boxOf), stage, halfBreadth(stage, 0.6, 56))];
}
