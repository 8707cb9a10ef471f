// Several figures as the lettered panels of one.
import type { Figure } from "#dom";
import { EigengeneError, inCode, is, isRecord, option, readOptions, type Rules, say } from "../core/index.js";
import { svgElement } from "./element.js";
import { columnsFor, inRows } from "./facets.js";
import { addHeader, finishFigure, requireDocument } from "./figure.js";
import { readPrintable } from "./saving/page.js";
import { isMillimeters, type Length, SIDE } from "./size.js";

export interface CombineFiguresOptions {
  /** A heading above all the panels. */
  title?: string;
  /** That of the whole, such as `"183mm"`. All panels are scaled alike to fit it, with their type. By default they keep their sizes. */
  width?: Length;
  /** By default `"A"`, for A, B, C and so on. `"a"` is for lower case, and `false` for none. */
  letters?: "A" | "a" | false;
}

const CALLER = "combineFigures";

const isLettering = (value: unknown): value is "A" | "a" | false => value === "A" || value === "a" || value === false;

const OPTIONS = {
  title: is.string().optional(),
  width: SIDE.optional(),
  letters: is.satisfying('"A", "a" or false', isLettering).or("A"),
} satisfies Rules<CombineFiguresOptions>;

const MOST_PANELS = 26;

/** In pixels. A letter has a line of its own, since a title or a legend may start in the corner. */
const LETTER = { size: 16, height: 18, inset: 4 };

interface Part {
  svg: SVGSVGElement;
  top: number;
  width: number;
  height: number;
}

function readPart(figure: unknown): Part {
  const { svg } = readPrintable(figure, CALLER);
  const [, top, width, height] = (svg.getAttribute("viewBox") ?? "").split(" ").map(Number);
  if (svg.getAttribute("role") === "img" && width > 0 && height > 0) {
    return { svg: svg as SVGSVGElement, top, width, height };
  }
  const problem = say`${option("figures")} holds an SVG that no plot has drawn.`;
  throw new EigengeneError("invalid-argument", CALLER, problem, [inCode("pass what the plots return")]);
}

function readRows(figures: unknown): Part[][] {
  const count = Array.isArray(figures) ? figures.flat().length : 0;
  if (!Array.isArray(figures) || count === 0 || count > MOST_PANELS) {
    const problem = say`${option("figures")} must be from 1 to ${{ limit: MOST_PANELS }} figures, in an array or in an array of rows.`;
    throw new EigengeneError("invalid-argument", CALLER, problem);
  }
  const rows: unknown[][] = figures.some(Array.isArray)
    ? figures.map((row) => [row].flat())
    : inRows(figures, columnsFor(count));
  return rows.filter((row) => row.length > 0).map((row) => row.map(readPart));
}

/**
 * Sets up to 26 figures side by side as the lettered panels of one. Panels whose widths in millimetres add up to a
 * page's have type of one size.
 *
 * @param figures What the plots return: an array of rows, or a plain array that is laid out in about a square.
 *
 * @example
 * combineFigures([plotBox([4.1, 5.2, 6.3], undefined, { width: "60mm" }), plotHistogram([1, 2, 2, 3], { width: "120mm" })])
 */
export function combineFigures(
  figures: readonly (Figure | readonly Figure[])[],
  options?: CombineFiguresOptions,
): Figure {
  const { title, width: wanted, letters } = readOptions(CALLER, options, OPTIONS);
  const document = requireDocument(CALLER);
  const rows = readRows(figures);
  const parts = rows.flat();
  const natural = Math.max(...rows.map((row) => row.reduce((sum, { width }) => sum + width, 0)));
  const scale = (wanted ?? natural) / natural;
  const whole = svgElement(document, "g", { transform: `scale(${scale})` });
  const letterHeight = letters ? LETTER.height : 0;
  let bottom = 0;
  for (const row of rows) {
    let left = 0;
    for (const part of row) {
      const marks = [...part.svg.children].filter((child) => child.localName !== "style");
      const place = { transform: `translate(${left},${bottom + letterHeight - part.top})` };
      whole.append(
        svgElement(document, "g", { ...place, "aria-label": part.svg.getAttribute("aria-label") ?? "" }, ...marks),
      );
      if (letters) {
        const letter = String.fromCharCode(letters.charCodeAt(0) + parts.indexOf(part));
        const type = { "font-size": LETTER.size, "font-weight": "bold", "text-anchor": "start", class: "letter" };
        whole.append(
          svgElement(document, "text", { x: left + LETTER.inset, y: bottom + LETTER.size, ...type }, letter),
        );
      }
      left += part.width;
    }
    bottom += letterHeight + Math.max(...row.map(({ height }) => height));
  }

  // Emptied of its marks, the first panel still has the style and the type of every figure.
  const [{ svg }] = parts;
  const isPrinted = isMillimeters(wanted && isRecord(options) ? options.width : svg.getAttribute("width"));
  const ariaLabel = parts.map((part) => part.svg.getAttribute("aria-label")).join("; ");
  svg.append(whole);
  addHeader(svg, { title }, { width: scale * natural, height: scale * bottom }, isPrinted);
  return finishFigure(svg, ariaLabel);
}
