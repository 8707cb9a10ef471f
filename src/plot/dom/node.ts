// What "#dom" is in Node (see package.json's imports). No bundler for browsers comes here.
// This is all of linkedom in one file, which loads in a quarter of the time.
import { DOMParser } from "linkedom/worker";

/** A finished plot: SVG text in Node, an `<svg>` element in a browser. */
export type Figure = string;

/** An XML document, since linkedom does not escape the attributes of an HTML one. */
export function drawingDocument(): Document {
  return new DOMParser().parseFromString("<svg/>", "image/svg+xml") as unknown as Document;
}

export function toFigure(svg: SVGSVGElement): Figure {
  return svg.outerHTML;
}

/** The root of a document of its own, or `undefined` where the text is not XML. */
export function parseXml(text: string): Element | undefined {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml") as unknown as Document;
  return parsed.firstElementChild ?? undefined;
}
