// A figure as pixels.
import { paint } from "#painter";
import { EigengeneError, option, say } from "../../core/index.js";
import { pngFile } from "../points/png.js";
import { CALLER, type Printable } from "./page.js";

/** At four bytes each, and held three times over on the way to the file. */
const MOST_PIXELS = 100_000_000;

/** The longest side of a canvas that every browser allows. */
const LONGEST_SIDE = 16_384;

export async function encodePng(
  page: Printable,
  dpi: number,
  toPdf: () => Promise<Uint8Array>,
): Promise<Uint8Array<ArrayBuffer>> {
  const [width, height] = [page.width, page.height].map((inches) => Math.max(1, Math.round(inches * dpi)));
  const shrinking = Math.min(Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));
  if (shrinking < 1) {
    const problem = `a PNG of ${width} × ${height} pixels is too large. Save the figure as PDF.`;
    const remedy = say`set ${option("dpi")} to ${Math.floor(dpi * shrinking)} or less`;
    throw new EigengeneError("limit-exceeded", CALLER, problem, [remedy]);
  }
  const pixels = await paint({ svg: page.svg, toPdf, width, height });
  if (!pixels) {
    const problem = `this browser could not paint ${width} × ${height} pixels. Save the figure as PDF.`;
    throw new EigengeneError("engine-failure", CALLER, problem);
  }
  return pngFile({ width, height, pixels }, dpi);
}
