// What "#dom" is in Node (see package.json's imports). No bundler for browsers comes here.
import { DOMParser } from "linkedom";

/** A finished plot: SVG text in Node, an `<svg>` element in a browser. */
export type Figure = string;

/** An XML document, since linkedom does not escape the attributes of an HTML one. */
export function drawingDocument(): Document {
  return new DOMParser().parseFromString("<svg/>", "image/svg+xml") as unknown as Document;
}

/** What XML 1.0 cannot hold even when escaped, such as most control characters. */
const NOT_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

export function toFigure(svg: SVGSVGElement): Figure {
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return svg.outerHTML.replace(NOT_XML, "\uFFFD");
}
