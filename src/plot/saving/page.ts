// A figure as something to print: its markup and its size on paper.
import { parseXml } from "#dom";
import { EigengeneError, show } from "../../core/index.js";

export const CALLER = "encodeFigure";

export interface Printable {
  markup: string;
  /** The markup parsed: a copy, which an encoder may change. It has a `viewBox`. */
  svg: Element;
  /** In inches. */
  width: number;
  height: number;
}

const UNITS_PER_INCH: Record<string, number> = { px: 96, pt: 72, mm: 25.4, cm: 2.54, in: 1 };

export function readPrintable(figure: unknown, caller = CALLER): Printable {
  const isElement = typeof SVGSVGElement === "function" && figure instanceof SVGSVGElement;
  const markup = isElement ? new XMLSerializer().serializeToString(figure) : figure;
  const svg = typeof markup === "string" ? parseXml(markup) : undefined;
  if (typeof markup !== "string" || svg?.localName !== "svg") {
    const problem = `figure must be what a plot returns, SVG text or an <svg> element, but got ${show(figure)}.`;
    throw new EigengeneError("invalid-argument", caller, problem);
  }
  const [width, height] = [inchesOf(caller, svg, "width"), inchesOf(caller, svg, "height")];
  if (!svg.hasAttribute("viewBox")) {
    svg.setAttribute("viewBox", `0 0 ${width * UNITS_PER_INCH.px} ${height * UNITS_PER_INCH.px}`);
  }
  return { markup, svg, width, height };
}

function inchesOf(caller: string, svg: Element, side: "width" | "height"): number {
  const length = svg.getAttribute(side) ?? "";
  const [, number, unit = "px"] = /^([\d.]+)(px|pt|mm|cm|in)?$/.exec(length.trim()) ?? [];
  const inches = Number(number) / UNITS_PER_INCH[unit];
  if (inches > 0) return inches;
  const problem = `the figure's ${side} is ${show(length)}, which is no size on paper. Give it as "640" or "89mm".`;
  throw new EigengeneError("invalid-argument", caller, problem);
}
