// The font that a PDF embeds, so that it reads the same on a machine that has none.
import { create, type Font } from "fontkit";
import { fontSpans } from "#generated/font-spans";
import { text as packedFonts } from "#packed/fonts";
import { EigengeneError, show } from "../../core/index.js";
import { CALLER } from "./page.js";
import { unpack } from "./unpack.js";

const FONTS = unpack(packedFonts);

/** TrueType files, by the names that `faceFor` gives. They all have the same characters. */
export const FACES = Object.fromEntries(Object.entries(fontSpans).map(([face, span]) => [face, FONTS.slice(...span)]));

export function faceFor(isBold: boolean, isItalic: boolean): string {
  if (isBold) return isItalic ? "boldItalic" : "bold";
  return isItalic ? "italic" : "regular";
}

/** Puts each label into characters that the font has, or fails: a missing one would be drawn as an empty box. */
export function fitTextToFont(svg: Element): void {
  const font = create(FACES.regular) as Font;
  const isMissing = (letter: string): boolean => !font.hasGlyphForCodePoint(letter.codePointAt(0) ?? 0);
  for (const element of svg.querySelectorAll("text, tspan")) {
    // A parser may split text at an entity.
    element.normalize();
    for (const child of element.childNodes) {
      if (!child.nodeValue) continue;
      // macOS spells the accents in a file's name as characters of their own.
      const text = child.nodeValue.normalize("NFC").replace(/\s/g, " ");
      const missing = [...text].find(isMissing);
      if (missing !== undefined) throw lacking(missing, text);
      child.nodeValue = text;
    }
  }
}

function lacking(letter: string, label: string): EigengeneError {
  const problem = `the font for PNG and PDF has no ${show(letter)}, which is in the label ${show(label)}.`;
  return new EigengeneError("invalid-argument", CALLER, `${problem} Save the figure as SVG, or change the label.`);
}
