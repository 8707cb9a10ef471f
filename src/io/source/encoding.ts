// Which encoding a text has. chardet tells, and this says which of its answers are taken.
import { downloaded, exportsOf } from "../../core/index.js";

/** chardet gives this confidence to any bytes that an encoding merely allows. */
const NO_EVIDENCE = 10;
const CERTAIN = 100;

/** A table has too few words to tell the code pages of Latin letters apart, and a lone "é" is a word in KOI8. */
const TAKEN_AS_WESTERN = /^(ISO-8859-[129]|windows-125[02478]|KOI8-R)$/;

/** A label for TextDecoder, in small letters. `sample` is not ASCII, and may end within a character. */
export async function encodingOf(sample: Uint8Array): Promise<string> {
  const { analyse } = exportsOf(await downloaded("text that is not ASCII", import("chardet")));
  const guesses = analyse(sample).filter(({ name, confidence }) =>
    // One stray zero already makes it think of UTF-16.
    name.startsWith("UTF-16") ? confidence === CERTAIN : confidence > NO_EVIDENCE,
  );
  // Unicode is known by its form, which counts for more than the likeness of a few words.
  const guess = guesses.find(({ name }) => /^UTF-(8|16)/.test(name)) ?? guesses.at(0);
  return !guess || TAKEN_AS_WESTERN.test(guess.name) ? "windows-1252" : guess.name.toLowerCase();
}
