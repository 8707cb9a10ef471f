// Finds the examples in the documentation.
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { temporaryFolder } from "./folders.js";

/** These pages are followed from top to bottom, with their commands. The examples of all others stand alone. */
export const WALKTHROUGHS = [
  "README.md",
  ...["measurements", "expression", "studies", "biomarkers", "typescript"].map((name) => `docs/guides/${name}.md`),
];

/** A new folder as the README leaves it: the built package is installed, and its examples are copied. */
export function readersProject() {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/eigengene"));
  cpSync("examples", join(folder, "examples"), { recursive: true });
  return folder;
}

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

/** The README and all the pages under docs/. */
export function manualPages() {
  return ["README.md", ...filesUnder("docs", ".md")];
}

/** The pages' blocks of code in one language. */
export function markdownExamples(pages, language = "js") {
  return findAll(pages, new RegExp(`^ *\`\`\`${language}\\r?\\n(.*?)^ *\`\`\``, "gms"));
}

/** The examples of the doc comments under src/. Each ends at the next tag or with its comment. */
export function sourceExamples() {
  const examples = findAll(filesUnder("src", ".ts"), /@example\b(.*?)(?=\* @\w|\*\/)/gs);
  return examples.map(({ place, code }) => ({ place, code: code.replace(/^ *\* ?/gm, "") }));
}

/** Import statements that bring every public name into scope, as an `@example` supposes. */
export async function importEverything() {
  const seen = new Set();
  let statements = "";
  for (const entry of entryPoints()) {
    const names = Object.keys(await import(entry)).filter((name) => !seen.has(name));
    for (const name of names) seen.add(name);
    statements += `import { ${names.join(", ")} } from "${entry}"; `;
  }
  return statements;
}
