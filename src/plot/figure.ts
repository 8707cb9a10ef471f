// What every plot shares: its margins, its type, and the way it becomes an element or text.
import { plot, type PlotOptions } from "@observablehq/plot";
import { drawingDocument, type Figure, toFigure } from "#dom";
import { EigengeneError } from "../core/index.js";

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
