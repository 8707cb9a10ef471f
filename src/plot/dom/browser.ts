// What "#dom" is everywhere but in Node (see package.json's imports).

/** A finished plot: an `<svg>` element in a browser, SVG text in Node. */
export type Figure = SVGSVGElement;

/** The page, or `undefined` in a worker. */
export function drawingDocument(): Document | undefined {
  return globalThis.document;
}

export function toFigure(svg: SVGSVGElement): Figure {
  return svg;
}

/** The root of a document of its own, or `undefined` where the text is not XML. */
export function parseXml(text: string): Element | undefined {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
  return parsed.querySelector("parsererror") ? undefined : parsed.documentElement;
}
