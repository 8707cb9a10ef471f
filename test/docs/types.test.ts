// Compiles the code of the manual, the doc comments and examples/ under `strict`, against the built declarations.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import typescript from "typescript";
import { expect, test } from "vitest";
import { filesUnder, importEverything, manualPages, markdownExamples, sourceExamples } from "../support/examples.js";

const SETTINGS = {
  strict: true,
  checkJs: true,
  noEmit: true,
  target: "es2023",
  module: "nodenext",
  lib: ["es2023", "esnext.disposable", "dom", "dom.iterable"],
  types: ["node"],
  // The tests of the installed package check the declarations themselves.
  skipLibCheck: true,
};

/** A parameter of JavaScript has no type, unless a JSDoc comment gives it one. Short examples go without. */
const UNTYPED_PARAMETER = [7006, 7031];

/** The code on these pages is part of the library's source, and imports what users cannot. */
const INTERNAL_PAGES = ["docs/architecture.md", "docs/extending.md"];

/** Each piece of code by a path within the package, from where "eigengene" resolves as it does for a user. */
async function findCode() {
  const prelude = await importEverything();
  const pages = manualPages().filter((page) => !INTERNAL_PAGES.includes(page));
  const pieces = new Map();
  for (const [extension, examples] of [
    ["js", [...markdownExamples(pages), ...sourceExamples()]],
    ["ts", markdownExamples(pages, "ts")],
  ]) {
    for (const { place, code } of examples) {
      const text = /^\s*import /m.test(code) ? code : `${prelude}{${code}\n}`;
      pieces.set(resolve(`build/example-${pieces.size}.${extension}`), { place, text, excused: UNTYPED_PARAMETER });
    }
  }
  for (const place of filesUnder("examples", ".js")) {
    pieces.set(resolve(place), { place, text: readFileSync(place, "utf8"), excused: [] });
  }
  return pieces;
}

test("every example compiles under strict", async () => {
  const pieces = await findCode();
  const { options } = typescript.convertCompilerOptionsFromJson(SETTINGS, ".");
  // examples/map-app has a package.json of its own, and nothing installed.
  options.paths = { eigengene: [resolve("build/lib/index.d.ts")], "eigengene/*": [resolve("build/lib/*.d.ts")] };
  const host = typescript.createCompilerHost(options);
  host.readFile = (path) => pieces.get(path)?.text ?? typescript.sys.readFile(path);
  const program = typescript.createProgram([...pieces.keys()], options, host);

  const errors = [...pieces].flatMap(([path, { place, text, excused }]) => {
    const file = program.getSourceFile(path);
    const found = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    return found
      .filter(({ code }) => !excused.includes(code))
      .map(({ start, length, messageText }) => {
        return `${place}, at ${text.slice(start, start + length).split("\n")[0]}: ${typescript.flattenDiagnosticMessageText(messageText, " ")}`;
      });
  });
  expect(errors).toEqual([]);
});
