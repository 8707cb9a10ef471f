// Vectors from the origin, on axes that have one scale, so that lengths and angles are true.
import { arrow, line, type Markish, ruleX, ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import { domainOf, evenSteps, numberAxes } from "../axes.js";
import { ACCENT_COLOR, MUTED_COLOR } from "../colors.js";
import { draw, MARGINS } from "../figure.js";
import { pointLayer } from "../points/layer.js";
import { type NamedPoint, pointNames } from "../points/names.js";
import type { Limits } from "../ramp.js";
import { largestFirst } from "../rows.js";
import type { Axes, Look } from "../size.js";

/** The axes reach this many times as far as an arrow. */
export const ROOM_FOR_NAMES = 1.25;

export function arrowMark(tips: NamedPoint[]): Markish {
  return arrow(tips, { x1: 0, y1: 0, x2: "x", y2: "y", stroke: ACCENT_COLOR, strokeWidth: 1.3, headAngle: 40 });
}

/** Widens one of two ranges, until a unit is as long across as up. */
export function toOneScale(extents: Limits[], width: number, height: number): Limits[] {
  const { marginTop, marginRight, marginBottom, marginLeft } = MARGINS;
  const pixels = [width - marginLeft - marginRight, height - marginTop - marginBottom];
  const unitsPerPixel = Math.max(...extents.map(([low, high], axis) => (high - low) / pixels[axis]));
  return extents.map(([low, high], axis) => {
    const [middle, half] = [(low + high) / 2, (unitsPerPixel * pixels[axis]) / 2];
    return [middle - half, middle + half];
  });
}

interface Vectors {
  x: Float64Array;
  y: Float64Array;
  nameOf: (vector: number) => string;
  /** How many of the longest are named. */
  top: number;
  /** Only named vectors get arrows. `"circle"` has those within the unit circle, and any others as points. */
  shape: "points" | "arrows" | "circle";
}

export function drawVectors(
  caller: string,
  { x, y, nameOf, top, shape }: Vectors,
  settings: Axes & { look: Look },
): Figure {
  const lengths = x.map((across, vector) => Math.hypot(across, y[vector]));
  const named = largestFirst(lengths, top);
  const tips = named.map((vector) => {
    return { x: x[vector], y: y[vector], name: nameOf(vector), angle: Math.atan2(-y[vector], x[vector]) };
  });
  const circle =
    shape === "circle"
      ? Array.from(evenSteps([0, 2 * Math.PI], 121), (angle) => [Math.cos(angle), Math.sin(angle)])
      : [];
  const extents = [x, y].map((values) =>
    domainOf(
      caller,
      values.map((value) => ROOM_FOR_NAMES * value),
      shape === "circle" ? [-1.1, 1.1] : [0],
    ),
  );
  const [xDomain, yDomain] = toOneScale(extents, settings.width, settings.height);
  const isDot = (_: number, vector: number): boolean => shape === "points" || !named.includes(vector);
  const dots = [x.filter(isDot), y.filter(isDot)];
  return draw(caller, {
    ariaLabel: `${settings.yLabel} against ${settings.xLabel}`,
    look: settings.look,
    ...numberAxes(settings, xDomain, yDomain),
    // A margin that grew with the ticks would change the scale.
    marginLeft: MARGINS.marginLeft,
    marks: [
      ruleX([0], { strokeOpacity: 0.3 }),
      ruleY([0], { strokeOpacity: 0.3 }),
      line(circle, { stroke: MUTED_COLOR, className: "circle" }),
      pointLayer(dots[0], dots[1]),
      shape === "points" ? null : arrowMark(tips),
      pointNames(tips),
    ],
  });
}
