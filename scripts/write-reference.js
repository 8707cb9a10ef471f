// Writes the reference from the doc comments: all its pages, or those whose paths are given.
import { writeFileSync } from "node:fs";
import { writeOutReference } from "./reference/pages.js";

const chosen = process.argv.slice(2);
const { texts, unlisted } = await writeOutReference();
for (const [path, text] of texts) {
  if (chosen.length === 0 || chosen.includes(path)) writeFileSync(path, text);
}
if (unlisted.length > 0) console.log(`No page lists ${unlisted.join(", ")}.`);
