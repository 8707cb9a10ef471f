// The type of saved figures: Arimo, which has Arial's widths, cut down to the alphabets and signs that figures use.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import subsetFont from "subset-font";
import { packBytes } from "./packed.js";

const FACES = { regular: "400Regular", italic: "400Regular_Italic", bold: "700Bold", boldItalic: "700Bold_Italic" };

/** First and last code points. */
const BLOCKS = {
  latin: [0x20, 0x24f],
  greekAndCyrillic: [0x370, 0x45f],
  vietnamese: [0x1ea0, 0x1eff],
  punctuationAndSigns: [0x2000, 0x26ff],
  replacement: [0xfffd, 0xfffd],
};

const read = (file) => readFileSync(createRequire(import.meta.url).resolve(`@expo-google-fonts/arimo/${file}`));

/** Packs the faces end to end, since they have much in common, and gives the start and end of each. */
export async function subsetFonts() {
  const letters = Object.values(BLOCKS).flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, at) => String.fromCodePoint(first + at)),
  );
  const files = [];
  const spans = {};
  for (const [face, name] of Object.entries(FACES)) {
    const whole = read(`${name}/Arimo_${name}.ttf`);
    const start = Buffer.concat(files).length;
    files.push(await subsetFont(whole, letters.join(""), { noHinting: true, noLayoutClosure: true }));
    spans[face] = [start, start + files.at(-1).length];
  }
  await packBytes("fonts", Buffer.concat(files), read("LICENSE_FONT"));
  return spans;
}
