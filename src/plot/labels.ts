// Fitting text to the room there is. Without a browser there is no font to measure, so widths are estimates.
import { plainText } from "../core/index.js";

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 14;

const LONGEST_LABEL = 28;

/** A name on one line, cut to the length that a figure has room for. The cut is in the middle, as names differ at their ends. */
export function shortLabel(name: string): string {
  return cut(lettersOf(name), LONGEST_LABEL);
}

/** Text on one line, cut in the middle if it is wider than `room` pixels. */
export function fitLabel(text: string, room: number, fontSize = FONT_SIZE): string {
  const letters = lettersOf(text);
  let length = Math.min(letters.length, Math.ceil(room / (NARROW * fontSize)));
  while (length > 1 && textWidth(cut(letters, length), fontSize) > room) length--;
  return cut(letters, Math.max(length, 1));
}

/** Text in at most `most` lines of `room` pixels, broken after a space or a joining sign. The last is cut if need be. */
export function wrapLabel(text: string, room: number, most: number, fontSize = FONT_SIZE): string[] {
  const words =
    lettersOf(text)
      .join("")
      .match(/[^ _/-]*(?:[ _/-]+|$)/g) ?? [];
  const lines = [""];
  for (const word of words) {
    const line = lines[lines.length - 1];
    const isFull = lines.length < most && line && word && textWidth((line + word).trimEnd(), fontSize) > room;
    if (isFull) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => fitLabel(line.trimEnd(), room, fontSize));
}

function lettersOf(text: string): string[] {
  return [...plainText(text.replace(/\s+/g, " "))];
}

function cut(letters: string[], length: number): string {
  if (letters.length <= length) return letters.join("");
  const tail = Math.floor((length - 1) / 3);
  return `${letters.slice(0, length - 1 - tail).join("")}…${letters.slice(letters.length - tail).join("")}`;
}

/** Widths of letters in ems, on the generous side of the usual sans-serif fonts. */
const [NARROW, USUAL, CAPITAL, WIDE] = [0.36, 0.62, 0.72, 1];

/** In pixels. */
export function textWidth(text: string, fontSize = FONT_SIZE): number {
  let ems = 0;
  for (const letter of text) {
    if (/[ fijlrtI.,:;'()-]/.test(letter)) ems += NARROW;
    else if (/[mwMW%@…\u2e80-\u{10ffff}]/u.test(letter)) ems += WIDE;
    else ems += /\p{Lu}/u.test(letter) ? CAPITAL : USUAL;
  }
  return ems * fontSize;
}

/** The margin that an axis needs for these labels across it, with their ticks. */
export function marginFor(labels: readonly string[], fontSize = FONT_SIZE): number {
  return 16 + Math.ceil(labels.reduce((widest, label) => Math.max(widest, textWidth(label, fontSize)), 0));
}
