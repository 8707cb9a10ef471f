// The file that --plot names, in any command.
import type { Figure, FigureFormat } from "../../plot/index.js";
import { mistake } from "../messages.js";
import { isStream } from "./destinations.js";

const FORMATS: FigureFormat[] = ["svg", "png", "pdf"];

export const PLOT_FORMATS = "as .svg, .png (300 dpi) or .pdf";

/** The format that a file's name ends in, if any. */
export function namedFormat(place: string): FigureFormat | undefined {
  return FORMATS.find((format) => place.toLowerCase().endsWith(`.${format}`));
}

/** Standard output and devices take SVG. */
export function checkPlotName(place: string | undefined): void {
  if (place === undefined || isStream(place) || namedFormat(place)) return;
  throw mistake("--plot writes SVG, PNG or PDF. End its name in .svg, .png or .pdf.");
}

/** `plot-scree.png` from `plot.png`. */
export function withPlotType(place: string, type: string): string {
  if (!namedFormat(place)) throw mistake("standard output or a device takes one figure. Give --plot a file's name.");
  return place.replace(/\.\w+$/, `-${type}$&`);
}

export async function figureFile(figure: Figure | SVGSVGElement, place: string): Promise<Uint8Array> {
  const { encodeFigure } = await import("../../plot/index.js");
  return encodeFigure(figure, namedFormat(place) ?? "svg");
}
