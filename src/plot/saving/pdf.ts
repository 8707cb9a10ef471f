// A figure as one page of vectors and text.
import PDFDocument from "pdfkit";
import { toBytes } from "pdfkit/output";
// It is CommonJS. A default import would stop plain Rollup from building any app that has a plot.
import * as converter from "svg-to-pdfkit";
import { EigengeneError } from "../../core/index.js";
import { setAttributes } from "../element.js";
import { faceFor, FACES, fitTextToFont } from "./fonts.js";
import { CALLER, type Printable } from "./page.js";

const POINTS_PER_INCH = 72;

export async function encodePdf({ svg, ...inches }: Printable): Promise<Uint8Array<ArrayBuffer>> {
  const [width, height] = [inches.width * POINTS_PER_INCH, inches.height * POINTS_PER_INCH];
  // Tooltips, and rules for a figure on a web page.
  for (const element of svg.querySelectorAll("title, style")) element.remove();
  fitTextToFont(svg);
  separateHalos(svg);
  setAttributes(svg, { width, height, "xml:space": "preserve" });

  const info = { Title: svg.getAttribute("aria-label") ?? "Figure", Creator: "eigengene" };
  const pdf = new PDFDocument({ size: [width, height], margin: 0, font: null, pdfVersion: "1.4", info });
  for (const [face, file] of Object.entries(FACES)) pdf.registerFont(face, file);
  converter.default(pdf, svg.outerHTML, 0, 0, {
    assumePt: true,
    fontCallback: (_family, isBold, isItalic) => faceFor(isBold, isItalic),
    imageCallback: requireEmbedded,
    warningCallback: refuse,
  });
  const bytes = toBytes(pdf);
  pdf.end();
  return bytes;
}

/** PDF strokes a letter after it fills it, so a halo becomes a copy of the text that lies beneath. */
function separateHalos(svg: Element): void {
  for (const text of svg.querySelectorAll("text")) {
    if (!text.closest("[paint-order]")?.getAttribute("paint-order")?.startsWith("stroke")) continue;
    const halo = text.cloneNode(true) as Element;
    halo.setAttribute("fill", "none");
    text.setAttribute("stroke", "none");
    text.before(halo);
  }
}

/** Any other address would be read as a path on this computer. */
function requireEmbedded(address: string): string {
  return address.startsWith("data:") ? address : refuse("an image is linked, not embedded");
}

/** The converter warns of what it leaves out. */
function refuse(reason: string): never {
  const problem = `a part of the figure cannot be drawn (${reason.slice(0, 100)}). Save the figure as SVG.`;
  throw new EigengeneError("invalid-argument", CALLER, problem);
}
