// The points of a plot of y against x.
import { type Factor, pickNumbers, requireSameLength } from "../../core/index.js";
import { facetsOf } from "../facets.js";
import { nothingToDraw, readCoordinate } from "../input.js";
import { readOptionalLabels } from "../rows.js";
import { placesOnAxis } from "../scale.js";
import type { LogAxes } from "../size.js";

/** Complete points, at their places along the axes. */
export interface Scatter {
  x: Float64Array;
  y: Float64Array;
  groups?: Factor;
  /** The line that each is on. */
  lines?: Factor;
  facets?: Factor;
  /** That of its facet, if it is one. */
  name?: string;
}

const LABELS = ["groups", "lines", "facets"] as const;

function pickPoints(points: Scatter, rows: number[]): Scatter {
  const picked: Scatter = { x: pickNumbers(points.x, rows), y: pickNumbers(points.y, rows) };
  for (const name of LABELS) {
    const labels = points[name];
    if (labels) picked[name] = { ...labels, codes: Int32Array.from(rows, (row) => labels.codes[row]) };
  }
  return picked;
}

export function readPoints(
  caller: string,
  givenX: unknown,
  givenY: unknown,
  options: Partial<Record<(typeof LABELS)[number], unknown>> & { log?: LogAxes },
): Scatter {
  const [x, y] = Object.entries({ x: givenX, y: givenY }).map(([axis, given]) =>
    placesOnAxis(caller, axis, readCoordinate(caller, axis, given), options.log?.includes(axis)),
  );
  requireSameLength(caller, { x, y });
  const [groups, lines, facets] = LABELS.map((name) => readOptionalLabels(caller, name, options[name], { x }));
  const complete = [...x.keys()].filter((point) => !Number.isNaN(x[point]) && !Number.isNaN(y[point]));
  if (complete.length === 0) throw nothingToDraw(caller, "no point has both an x and a y");
  return pickPoints({ x, y, groups, lines, facets }, complete);
}

export function splitFacets(caller: string, points: Scatter): Scatter[] {
  if (!points.facets) return [points];
  return facetsOf(caller, points.facets, points.x.length).map(({ name, rows }) => ({
    ...pickPoints(points, rows),
    name,
  }));
}
