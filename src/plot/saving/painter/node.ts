// What "#painter" is in Node (see package.json's imports), which has no canvas: PDFium paints the figure's PDF.
import { PDFiumLibrary } from "@hyzyla/pdfium";
import type { Painting } from "./painting.js";

/** RGBA on white. Each call starts the library anew, since WebAssembly never gives memory back. */
export async function paint({ toPdf, width, height }: Painting): Promise<Uint8ClampedArray | undefined> {
  const [pdf, library] = await Promise.all([toPdf(), PDFiumLibrary.init()]);
  const page = (await library.loadDocument(pdf)).getPage(0);
  const { data } = await page.render({ width, height, render: "bitmap" });
  return new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
}
