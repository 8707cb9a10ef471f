// What every plot shares: its size, its type, and the way it becomes an element or text.
import { plot, type PlotOptions } from "@observablehq/plot";
import { drawingDocument, type Figure, toFigure } from "#dom";
import { EigengeneError, is, type Rule } from "../core/index.js";

export interface FigureOptions {
  /** In CSS pixels, from 160 to 2,000. A figure shrinks to fit a narrower container. */
  width?: number;
  height?: number;
}

const SIDE = is.number({ min: 160, max: 2000 });

/** The rules for `FigureOptions`, with a plot's own default size. */
export function figureRules(width: number, height: number): Record<keyof FigureOptions, Rule<number>> {
  return { width: SIDE.or(width), height: SIDE.or(height) };
}

/** Margins with room for tick labels and for the axes' names. */
const MARGINS = { marginTop: 28, marginRight: 18, marginBottom: 42, marginLeft: 46 };

/** Draws one SVG. Plot's titles and legends would wrap it in HTML, so text goes in as marks. */
export function draw(caller: string, options: PlotOptions & { ariaLabel: string }): Figure {
  const document = drawingDocument();
  if (!document) {
    throw new EigengeneError("engine-failure", `${caller}: a worker has no document to draw in. Call it on the page.`);
  }
  const svg = plot({ ...(options.margin === undefined && MARGINS), ...options, document }) as SVGSVGElement;
  svg.setAttribute("font-size", "12");
  svg.setAttribute("role", "img");
  return toFigure(svg);
}
