// Finds the examples in the documentation.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The specifiers by which users import the library: "eigengene", "eigengene/io" and so on. */
export function entryPoints() {
  const { name, exports } = JSON.parse(readFileSync("package.json", "utf8"));
  return Object.keys(exports)
    .filter((path) => !/\.\w+$/.test(path))
    .map((path) => name + path.slice(1));
}

export function filesUnder(folder, extension) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(extension));
  return paths.sort().map((path) => join(folder, path));
}

/** The first group of each match in each file, with the line on which the match starts. */
function findAll(paths, pattern) {
  return paths.flatMap((path) => {
    const text = withoutGeneratedEntries(readFileSync(path, "utf8"));
    return [...text.matchAll(pattern)].map(({ 1: code, index }) => {
      return { place: `${path}:${text.slice(0, index).split("\n").length}`, code };
    });
  });
}

/** The reference repeats the examples of the doc comments, which `sourceExamples` finds. The lines keep their numbers. */
function withoutGeneratedEntries(text) {
  return text.replace(/<!-- reference: .*?<!-- end -->/gs, (region) => region.replace(/.+/g, ""));
}

/** The `js` blocks of the given pages, by default the README and all under docs/. */
export function markdownExamples(pages = ["README.md", ...filesUnder("docs", ".md")]) {
  return findAll(pages, /^ *```js\r?\n(.*?)^ *```/gms);
}

/** The examples of the doc comments under src/. Each ends at the next tag or with its comment. */
export function sourceExamples() {
  const examples = findAll(filesUnder("src", ".ts"), /@example\b(.*?)(?=\* @\w|\*\/)/gs);
  return examples.map(({ place, code }) => ({ place, code: code.replace(/^ *\* ?/gm, "") }));
}
