// Where each group of points is labelled, and in which colour it is drawn.
import { countsOf, type Factor, spacedIndices } from "../../core/index.js";
import { shortLabel } from "../labels.js";
import { EXTENDED_COLORS } from "../colors.js";
import type { PixelPoints } from "../points/raster.js";

export interface Place {
  x: number;
  y: number;
}

/** A group that has points. */
export interface PointGroup {
  /** Its index among the factor's levels. */
  code: number;
  name: string;
  size: number;
  /** Some of its points, from the most central outwards. */
  places: Place[];
}

export interface GroupLabel extends Place {
  text: string;
  /** For a label that stands beside its group: the point to which a line leads. */
  anchor?: Place;
}

export const LABEL_FONT_SIZE = 15;

/** Enough points to find a group's middle, and room beside it. */
const SAMPLED_POINTS = 200;

/** Past this many groups no map has room for the labels, and only the largest get one. */
const MOST_LABELS = 150;

/** Among `members`, or else all the points. */
export function findGroups(
  { x, y }: PixelPoints,
  { levels, codes }: Factor,
  members: Iterable<number> = codes.keys(),
): PointGroup[] {
  const points = Int32Array.from(members);
  const sizes = countsOf(
    points.map((point) => codes[point]),
    levels.length,
  );
  const groups = levels.map((name, code): PointGroup => ({ code, name, size: sizes[code], places: [] }));
  const seen = new Int32Array(levels.length);
  for (const point of points) {
    const code = codes[point];
    if (code < 0 || seen[code]++ % Math.ceil(groups[code].size / SAMPLED_POINTS) !== 0) continue;
    groups[code].places.push({ x: x[point], y: y[point] });
  }
  const present = groups.filter(({ size }) => size > 0);
  for (const { places } of present) {
    // The middle of a crescent or of two islands lies outside the group, and the member nearest to it may be a stray.
    const crowds = places.map((place) => places.reduce((sum, other) => sum + nearness(place, other), 0));
    const core = places[crowds.indexOf(Math.max(...crowds))];
    places.sort((a, b) => distance(a, core) - distance(b, core));
  }
  return present;
}

/** In pixels: points within about this distance count as one crowd. */
const CROWD_REACH = 30;

function nearness(a: Place, b: Place): number {
  return 1 / (1 + ((a.x - b.x) ** 2 + (a.y - b.y) ** 2) / CROWD_REACH ** 2);
}

function distance(a: Place, b: Place): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** Enough points to tell whether groups mix, and the fewest from which it can be told. */
const [MOST_COMPARED, FEWEST_COMPARED] = [1000, 50];

/** Of how often a point's nearest is of its own group: 0 is by chance, and 1 always. */
const LEAST_AGREEMENT = 0.4;

/**
 * Whether the groups lie among each other, as integrated samples do, so that a name on the map would claim a place that
 * its group does not own. With more groups than colours, a legend could not tell them apart either.
 */
export function areMixed({ x, y }: PixelPoints, { levels, codes }: Factor): boolean {
  const grouped = Int32Array.from(codes.keys()).filter((point) => codes[point] >= 0);
  if (grouped.length < FEWEST_COMPARED || levels.length > EXTENDED_COLORS.length) return false;
  const some = Array.from(spacedIndices(grouped.length, MOST_COMPARED), (at) => grouped[at]);
  const agreeing = some.filter((point) => {
    const distances = some.map((other) =>
      other === point ? Infinity : (x[other] - x[point]) ** 2 + (y[other] - y[point]) ** 2,
    );
    return codes[some[distances.indexOf(Math.min(...distances))]] === codes[point];
  });
  const sizes = countsOf(
    Int32Array.from(some, (point) => codes[point]),
    levels.length,
  );
  const byChance = sizes.reduce((sum, size) => sum + (size / some.length) ** 2, 0);
  return agreeing.length / some.length - byChance < LEAST_AGREEMENT * (1 - byChance);
}

/**
 * The colour of each group, by its code. Once the palette is used up a group
 * takes the colour whose nearest use is farthest away, as countries do on a map.
 */
export function colorGroups(groups: PointGroup[]): Map<number, string> {
  const uses = EXTENDED_COLORS.map((): Place[] => []);
  const colors = new Map<number, string>();
  for (const { code, places } of groups) {
    const clearances = uses.map((used) => Math.min(...used.map((place) => distance(place, places[0]))));
    const choice = clearances.indexOf(Math.max(...clearances));
    if (colors.size < MOST_LABELS) uses[choice].push(places[0]);
    colors.set(code, EXTENDED_COLORS[choice]);
  }
  return colors;
}

/** A label for each group, on its most central point that is clear of the other labels, or else just above or below. */
export function labelGroups(groups: PointGroup[], width: number, height: number): GroupLabel[] {
  const largest = groups.toSorted((a, b) => b.size - a.size).slice(0, MOST_LABELS);
  const labels: GroupLabel[] = [];
  // Small groups choose first, since they have the fewest places to go.
  for (const { name, places } of largest.reverse()) {
    const text = shortLabel(name);
    const beside = [-1, 1, -2, 2, -3, 3].map((lines) => ({ ...places[0], y: places[0].y + lines * LINE_HEIGHT }));
    // A label on a group no larger than itself would hide it.
    const isTiny = distance(places[0], places[Math.floor(0.7 * places.length)]) < LINE_HEIGHT / 2;
    const candidates = (isTiny ? [...beside, ...places] : [...places, ...beside]).map(({ x, y }) => {
      return { text, x: keepInside(x, halfWidth(text), width), y: keepInside(y, LINE_HEIGHT / 2, height) };
    });
    const free = candidates.filter((label) => !labels.some((other) => overlap(label, other)));
    const isOn = (label: GroupLabel, some: Place[]): boolean => some.some((place) => covers(label, place));
    const isAstray = (label: GroupLabel): boolean =>
      !isOn(label, places) && largest.some((group) => isOn(label, group.places));
    const label = free.find((own) => !isAstray(own)) ?? free[0] ?? candidates[0];
    labels.push(isOn(label, places) ? label : { ...label, anchor: places[0] });
  }
  return labels;
}

const LINE_HEIGHT = 1.25 * LABEL_FONT_SIZE;

/** An estimate with some air around it: without a browser there is no font to measure. */
function halfWidth(text: string): number {
  return 0.33 * LABEL_FONT_SIZE * (text.length + 0.6);
}

function keepInside(center: number, half: number, extent: number): number {
  return Math.max(half, Math.min(extent - half, center));
}

function covers(label: GroupLabel, { x, y }: Place): boolean {
  return Math.abs(label.x - x) < halfWidth(label.text) && Math.abs(label.y - y) < LINE_HEIGHT / 2;
}

function overlap(a: GroupLabel, b: GroupLabel): boolean {
  return Math.abs(a.x - b.x) < halfWidth(a.text) + halfWidth(b.text) && Math.abs(a.y - b.y) < LINE_HEIGHT - 1e-6;
}
