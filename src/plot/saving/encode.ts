import { drawingDocument } from "#dom";
import { downloaded, EigengeneError, is, readArgument, readOptions } from "../../core/index.js";
import { CALLER, readPrintable } from "./page.js";

export type FigureFormat = "svg" | "png" | "pdf";

export interface EncodeFigureOptions {
  /** A PNG's pixels to the inch, from 24 to 2,400. By default 300. Twice as many take four times the memory. */
  dpi?: number;
}

const DEFAULT_DPI = 300;

/**
 * The bytes of a file that holds a figure, and prints at its size. CSS pixels count 96 to the inch.
 *
 * A PDF, and a PNG in Node, is refused where a label has a character that the font lacks. So is a PNG of over 100
 * million pixels, or 16,384 on a side.
 *
 * @param format `"svg"` is the figure as it is, in UTF-8. `"pdf"` is one page of vectors and text with the font
 * embedded, in which painted points stay one picture. `"png"` is pixels on white, and records its `dpi`.
 *
 * @example
 * const figure = plotHistogram([4.1, 5.2, 6.3, 5.0, 4.8]);
 * await encodeFigure(figure, "png", { dpi: 150 })
 */
export async function encodeFigure(
  figure: string | SVGSVGElement,
  format: FigureFormat,
  options?: EncodeFigureOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const { dpi } = readOptions(CALLER, options, { dpi: is.number({ min: 24, max: 2400 }).or(DEFAULT_DPI) });
  const wanted = readArgument(CALLER, "format", format, is.oneOf("svg", "png", "pdf"));
  if (!drawingDocument()) {
    throw new EigengeneError("engine-failure", CALLER, "a worker has no document to draw in. Call it on the page.");
  }
  const page = readPrintable(figure);
  if (wanted === "svg") return new TextEncoder().encode(page.markup);

  const toPdf = async (): Promise<Uint8Array<ArrayBuffer>> => {
    const { encodePdf } = await downloaded("PDF", import("./pdf.js"));
    return encodePdf(page);
  };
  if (wanted === "pdf") return toPdf();
  const { encodePng } = await downloaded("PNG", import("./png.js"));
  return encodePng(page, dpi, toPdf);
}
