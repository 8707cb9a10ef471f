// The file that --plot names, and the flags for its size and colours, in any command.
import { InvalidArgumentError } from "commander";
import type { Figure, FigureFormat, FigureOptions } from "../../plot/index.js";
import { type Flag, flagName } from "../flags.js";
import { usageError } from "../messages.js";
import { namesStream } from "./destinations.js";

const FORMATS: FigureFormat[] = ["svg", "png", "pdf"];

export const PLOT_FORMATS = "as .svg, .png (300 dpi) or .pdf";

export interface LookFlags {
  plotWidth?: FigureOptions["width"];
  plotHeight?: FigureOptions["height"];
  colors?: FigureOptions["colors"];
}

export const LOOK_FLAGS: Record<keyof LookFlags, Flag> = {
  plotWidth: { value: "length", help: "the figure's width, in pixels or for print, as in 85mm", parse: parseLength },
  plotHeight: { value: "length", help: "the figure's height, without the title and the legend", parse: parseLength },
  colors: {
    value: "color,...",
    help: "the figure's CSS colours, in order or as in drug=teal,placebo=grey",
    parse: parseColors,
  },
};

function parseLength(text: string): FigureOptions["width"] {
  const match = /^(\d+(?:\.\d+)?) ?(mm|px)?$/.exec(text.trim());
  if (!match) throw new InvalidArgumentError("Give pixels, such as 600, or millimetres, such as 85mm.");
  return match[2] === "mm" ? `${Number(match[1])}mm` : Number(match[1]);
}

function parseColors(text: string): FigureOptions["colors"] {
  // The commas of rgb(0, 128, 128) do not separate colours.
  const entries = text.split(/,(?![^(]*\))/).map((entry) => entry.trim());
  if (!text.includes("=")) return entries.length > 1 ? entries : entries[0];
  const named = entries.map((entry): [string, string] => {
    const at = entry.lastIndexOf("=");
    if (at < 0) throw new InvalidArgumentError("Name the group of every colour, or of none.");
    return [entry.slice(0, at).trim(), entry.slice(at + 1).trim()];
  });
  return new Map(named);
}

/** The options of a plot that the flags give. */
export function lookOf({ plotWidth: width, plotHeight: height, colors }: LookFlags): FigureOptions {
  return Object.fromEntries(Object.entries({ width, height, colors }).filter(([, value]) => value !== undefined));
}

/** Refuses a file that is no figure, and a flag that describes a figure which is not drawn. */
export function checkPlotFlags(flags: LookFlags & { plot?: string; plotType?: unknown }): void {
  checkPlotName(flags.plot);
  const names = ["plotType", ...Object.keys(LOOK_FLAGS)] as (keyof typeof flags)[];
  const idle = flags.plot === undefined && names.find((name) => flags[name] !== undefined);
  if (idle) throw usageError(`${flagName(idle)} needs --plot, to name the file.`);
}

/** The format that a file's name ends in, if any. */
function namedFormat(place: string): FigureFormat | undefined {
  return FORMATS.find((format) => place.toLowerCase().endsWith(`.${format}`));
}

/** Standard output and devices take SVG. */
function checkPlotName(place: string | undefined): void {
  if (place === undefined || namesStream(place) || namedFormat(place)) return;
  throw usageError("--plot writes SVG, PNG or PDF. End its name in .svg, .png or .pdf.");
}

/** `plot-scree.png` from `plot.png`. */
export function withPlotType(place: string, type: string): string {
  if (!namedFormat(place)) throw usageError("standard output or a device takes one figure. Give --plot a file's name.");
  return place.replace(/\.\w+$/, `-${type}$&`);
}

export async function figureFile(figure: Figure | SVGSVGElement, place: string): Promise<Uint8Array> {
  const { encodeFigure } = await import("../../plot/index.js");
  return encodeFigure(figure, namedFormat(place) ?? "svg");
}
