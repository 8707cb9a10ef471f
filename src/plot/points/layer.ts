import { dot, type Markish, type RenderFunction } from "@observablehq/plot";
import { countOf, EigengeneError, leaveOut } from "../../core/index.js";
import { extentOf } from "../axes.js";
import { MAIN_COLOR, toNumber } from "../colors.js";
import { svgElement } from "../element.js";
import type { Look, Size } from "../size.js";
import { pngDataUrl } from "./png.js";
import { paintPoints, type PixelPoints, radiusFor, scatteredOrder } from "./raster.js";

/** More points than this are painted as one image, so that the figure does not grow with their number. */
const MOST_DOTS = 2000;

/** Editors of drawings give up long before this many shapes. */
const MOST_VECTORS = 500_000;

/** Pixels of an image along each pixel of the figure: for dense screens, and in print for about 500 to the inch. */
const RESOLUTIONS = { screen: 2, print: 4 };

export interface PointStyle {
  /** As `#rrggbb`. */
  colorOf?: (point: number) => string;
  /** In pixels. By default, the smaller the more points there are. */
  radius?: number;
  /** Of points that are not painted as an image. By default, 0.8. */
  opacity?: number;
}

/** Many points, at their pixels. */
interface Cloud extends PixelPoints, Size {
  colorOf: (point: number) => string;
  radius: number;
  /** The points to draw, from the lowest to the topmost. */
  order?: Int32Array;
}

/** The clouds that wait for their figure's look, by the element that holds the place of each. */
const waiting = new WeakMap<Element, Cloud>();

/** A mark for a cloud. Its figure decides whether that becomes an image or shapes. */
export function cloudMark(place: (...context: Parameters<RenderFunction>) => Cloud): RenderFunction {
  return (index, scales, values, frame, context) => {
    const holder = svgElement(context.document, "g", { class: "cloud" });
    waiting.set(holder, place(index, scales, values, frame, context));
    return holder;
  };
}

/** Draws all the clouds of a figure. */
export function paintClouds(caller: string, svg: Element, look: Look, exchange: (usual: string) => string): void {
  for (const holder of svg.querySelectorAll("g.cloud")) {
    const cloud = waiting.get(holder) as Cloud;
    const { width, height, order = scatteredOrder(cloud.x.length) } = cloud;
    const colorOf = (point: number): string => exchange(cloud.colorOf(point));
    if (look.points === "vector") {
      drawDiscs(caller, holder, { ...cloud, colorOf }, order);
      continue;
    }
    const resolution = look.isPrinted ? RESOLUTIONS.print : RESOLUTIONS.screen;
    const bitmap = paintPoints(cloud, order, (point) => toNumber(colorOf(point)), { ...cloud, resolution });
    holder.append(svgElement(holder.ownerDocument, "image", { width, height, href: pngDataUrl(bitmap) }));
  }
}

function drawDiscs(caller: string, holder: Element, { x, y, radius, colorOf }: Cloud, order: Int32Array): void {
  if (order.length > MOST_VECTORS) {
    const problem = `${countOf(order.length, "point")} are too many for shapes, and ${countOf(MOST_VECTORS, "point")} are the limit.`;
    throw new EigengeneError("limit-exceeded", caller, problem, [leaveOut("points")]);
  }
  const r = radius.toFixed(2);
  for (const point of order) {
    const disc = { cx: x[point].toFixed(1), cy: y[point].toFixed(1), r, fill: colorOf(point) };
    holder.append(svgElement(holder.ownerDocument, "circle", disc));
  }
}

/** A mark for any number of points, whose coordinates are finite and inside the scales' domains. */
export function pointLayer(x: Float64Array, y: Float64Array, style: PointStyle = {}): Markish {
  const { colorOf = (): string => MAIN_COLOR, radius = Math.max(0.8, Math.min(3.2, radiusFor(x.length, 500, 500))) } =
    style;
  if (x.length <= MOST_DOTS) {
    return dot([...x.keys()], {
      x,
      y,
      r: radius,
      fill: { value: colorOf, scale: null },
      fillOpacity: style.opacity ?? 0.8,
    });
  }
  const render = cloudMark((_index, scales, _values, { width, height }) => {
    const points = { x: Float32Array.from(x, scales.x as ToPixels), y: Float32Array.from(y, scales.y as ToPixels) };
    return { ...points, colorOf, width, height, radius };
  });
  // The two corners are there for the scales to cover.
  return dot([0, 1], { x: extentOf(x), y: extentOf(y), render });
}

export type ToPixels = (value: number) => number;
