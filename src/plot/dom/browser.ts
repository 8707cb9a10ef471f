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
