// The type of saved figures: Arimo, which has Arial's widths, cut down to the alphabets and signs that figures use.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import subsetFont from "subset-font";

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

/** A module of base64, so that no bundler or server has to find a file. Bundlers keep the comment with the licence. */
export async function subsetFonts() {
  const letters = Object.values(BLOCKS).flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, at) => String.fromCodePoint(first + at)),
  );
  const fonts = {};
  for (const [face, name] of Object.entries(FACES)) {
    const whole = read(`${name}/Arimo_${name}.ttf`);
    const subset = await subsetFont(whole, letters.join(""), { noHinting: true, noLayoutClosure: true });
    fonts[face] = subset.toString("base64");
  }
  const code = `/*! ${read("LICENSE_FONT")} */\nexport const fonts = ${JSON.stringify(fonts)};\n`;
  writeFileSync("build/generated/fonts.js", code);
  writeFileSync("build/generated/fonts.d.ts", "export const fonts: Record<string, string>;\n");
}
