// What every plot shares: its margins, its type, and the way it becomes an element or text.
import { plot, type PlotOptions } from "@observablehq/plot";
import { drawingDocument, type Figure, toFigure } from "#dom";
import { EigengeneError, plainLines } from "../core/index.js";
import { showTick } from "./axes.js";
import { INK_COLOR } from "./colors.js";
import { setAttributes, svgElement } from "./element.js";
import { drawHeader, type Header, type LegendEntry } from "./header.js";
import { FONT_SIZE, marginFor, textWidth } from "./labels.js";
import { type ColoredGroup, exchangeColors } from "./palette.js";
import { paintClouds } from "./points/layer.js";
import { type Look, MILLIMETERS_PER_PIXEL, type Size } from "./size.js";

/** Margins with room for tick labels and for the axes' names. */
export const MARGINS = { marginTop: 28, marginRight: 24, marginBottom: 46, marginLeft: 66 };

/** For a panel whose marks are placed by its pixels. */
export const IN_PIXELS = {
  margin: 0,
  x: { type: "identity", axis: null },
  y: { type: "identity", axis: null },
} as const;

/** From the edge of a plot to the name of an axis. */
export const NAME_INSET = 8;

export interface FigureHeading {
  ariaLabel: string;
  look: Look;
  legend?: readonly LegendEntry[];
  /** Those whose colours can be chosen. By default, the legend's. */
  groups?: readonly ColoredGroup[];
}

export type Panel = Omit<PlotOptions, keyof FigureHeading | "title"> & Size;
export type Drawing = Panel & FigureHeading;

/** Draws one SVG on white, so that it reads the same on any page. The title and the legend go above the plot. */
export function draw(caller: string, { look, legend, groups, ariaLabel, ...panel }: Drawing): Figure {
  return drawPanels(caller, { look, legend, groups, ariaLabel }, [[panel]]);
}

/** The same for several plots, given row by row. */
export function drawPanels(caller: string, heading: FigureHeading, rows: Panel[][]): Figure {
  const { look, legend = [], groups = legend.filter(isOfGroup) } = heading;
  const exchange = exchangeColors(caller, look.colors, groups);
  const document = requireDocument(caller);
  const svg = drawPanel(document, rows[0][0]);
  let [width, bottom] = [0, 0];
  for (const row of rows) {
    let left = 0;
    for (const panel of row) {
      if (left > 0 || bottom > 0) {
        const marks = [...drawPanel(document, panel).children].filter((child) => child.localName !== "style");
        svg.append(svgElement(document, "g", { transform: `translate(${left},${bottom})` }, ...marks));
      }
      left += panel.width;
    }
    width = Math.max(width, left);
    bottom += row[0].height;
  }

  addHeader(svg, { title: look.title, legend }, { width, height: bottom }, look.isPrinted);
  for (const paint of look.colors ? ["fill", "stroke"] : []) {
    for (const element of svg.querySelectorAll(`[${paint}]`)) {
      element.setAttribute(paint, exchange(element.getAttribute(paint) ?? ""));
    }
  }
  paintClouds(caller, svg, look, exchange);
  return finishFigure(svg, heading.ariaLabel);
}

function isOfGroup(entry: LegendEntry): entry is LegendEntry & ColoredGroup {
  return entry.group !== undefined;
}

export function requireDocument(caller: string): Document {
  const document = drawingDocument();
  if (document) return document;
  throw new EigengeneError("engine-failure", caller, "a worker has no document to draw in. Call it on the page.");
}

/** Puts the header above what is drawn and white behind both, and sets the size of the whole. */
export function addHeader(
  svg: SVGSVGElement,
  content: Header,
  { width, height: bottom }: Size,
  isPrinted = false,
): void {
  const header = drawHeader(svg.ownerDocument, content, width);
  const [top, height] = [-header.height, bottom + header.height];
  setAttributes(header.element, { transform: `translate(0,${top})` });
  svg.prepend(svgElement(svg.ownerDocument, "path", { d: `M0,${top}h${width}v${height}H0z`, fill: "white" }));
  if (header.height > 0) svg.append(header.element);
  const side = (pixels: number): number | string =>
    isPrinted ? `${Number((pixels * MILLIMETERS_PER_PIXEL).toFixed(2))}mm` : pixels;
  setAttributes(svg, { width: side(width), height: side(height), viewBox: `0 ${top} ${width} ${height}` });
}

export function finishFigure(svg: SVGSVGElement, ariaLabel: string): Figure {
  setAttributes(svg, { color: INK_COLOR, role: "img", "aria-label": ariaLabel, "font-size": FONT_SIZE });
  makeStandalone(svg);
  return toFigure(svg);
}

/** Ticks are known only once they are drawn, so a plot with unusually long ones is drawn again with room for them. */
function drawPanel(document: Document, panel: Panel): SVGSVGElement {
  if (panel.margin !== undefined) return plot({ ...panel, document }) as SVGSVGElement;
  const options = { ...MARGINS, ...panel, document };
  const drawWith = (marginLeft: number): SVGSVGElement => {
    const x = { labelOffset: options.marginBottom - NAME_INSET, ...panel.x };
    const y = { labelOffset: marginLeft - NAME_INSET, ...panel.y };
    const svg = plot({ ...options, marginLeft, x, y }) as SVGSVGElement;
    if (x.tickFormat === showTick || x.type === "log") thinTicks(svg, panel.width);
    return svg;
  };
  const svg = drawWith(options.marginLeft);
  if (panel.marginLeft !== undefined) return svg;
  const ticks = [...svg.querySelectorAll('[aria-label="y-axis tick label"] text')].map((tick) => tick.textContent);
  const needed = marginFor(ticks) + NAME_INSET + FONT_SIZE;
  return needed > options.marginLeft ? drawWith(needed) : svg;
}

/** Leaves out the numbers along the bottom that would run into the one before, or off the plot. */
function thinTicks(svg: SVGSVGElement, width: number): void {
  let end = 0;
  for (const tick of svg.querySelectorAll('[aria-label="x-axis tick label"] text')) {
    // A logarithmic axis has ticks without a number, which are in nobody's way.
    if (!tick.textContent) continue;
    const center = Number.parseFloat((tick.getAttribute("transform") ?? "").slice("translate(".length));
    const half = textWidth(tick.textContent) / 2;
    if (center - half < end || center + half > width) tick.remove();
    else end = center + half + 4;
  }
}

/** What XML 1.0 cannot hold even when escaped, such as half of a surrogate pair. */
const NOT_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

function xmlText(text: string): string {
  return plainLines(text).replace(NOT_XML, "\uFFFD");
}

/** Makes the figure one that can be saved as a file, whatever its labels hold. */
function makeStandalone(svg: SVGSVGElement): void {
  svg.setAttributeNS("http://www.w3.org/2000/xmlns/", "xmlns", "http://www.w3.org/2000/svg");
  for (const element of [svg, ...svg.querySelectorAll("text, tspan, title, [aria-label]")]) {
    const label = element.getAttribute("aria-label");
    if (label) element.setAttribute("aria-label", xmlText(label));
    for (const child of element.childNodes) child.nodeValue &&= xmlText(child.nodeValue);
  }
}
