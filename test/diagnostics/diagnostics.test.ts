// Walks every error, warning and note in src/. Faults of each kind are planted beside them, to show that they are found.
import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { termsOf } from "../../src/cli/terms.js";
import { formTerms } from "../../src/workbench/terms.js";
import { hiddenCode, outOfReach, readMessages, unknownOptions } from "./faults.js";
import { folderOf, Source } from "./source.js";
import { textOf, walkDiagnostics } from "./walk.js";

const PLANTED = "src/learn/planted.ts";

const source = new Source({
  [PLANTED]: `import { EigengeneError, option, say, set, warning } from "../core/index.js";
    warning("a", say\`\${option("ncmop")} is too large.\`);
    new EigengeneError("invalid-option", "lda", "it failed.", [set("trees", 5)]);
    const refuse = (problem, ...remedies) => new EigengeneError("invalid-option", "svm", problem, remedies);
    refuse("maxIter is too small.");
    refuse("it failed.", "pass scale: false");
    refuse("it failed.", Math.random() ? "try again" : "use plsda");
    refuse("it failed.", "add --no-such-flag", "tick “No such box”");
    ({ warnings }) => warnings.some((text) => text.includes("than chance"));
    (error) => /too large/.test(error.message);`,
});
const diagnostics = walkDiagnostics(source);

const inSource = (faults) => faults.filter((fault) => !fault.startsWith(PLANTED));
const planted = (faults) => faults.filter((fault) => fault.startsWith(PLANTED)).map((fault) => fault.split(".ts:")[1]);

test("the walk follows words through constants, conditions and helpers, in every folder", () => {
  const texts = diagnostics.flatMap(({ pieces }) => pieces.map(textOf));
  expect(texts).toContain("perplexity = … needs at least … rows, but x has ….");
  expect(texts).toContain('set permutations to "…" or more to test it');
  expect(new Set(diagnostics.map(({ node }) => folderOf(node))).size).toBeGreaterThanOrEqual(15);
});

test("every option that is mentioned exists", () => {
  const faults = unknownOptions(source, diagnostics);
  expect(inSource(faults)).toEqual([]);
  expect(planted(faults)).toEqual(["2: there is no option ncmop", "3: there is no option trees"]);
});

test("no option, code or function hides in plain words", () => {
  const faults = hiddenCode(source, diagnostics);
  expect(inSource(faults)).toEqual([]);
  expect(planted(faults)).toEqual([
    "5: maxIter is in plain words",
    "6: scale is in plain words",
    "7: plsda is in plain words",
  ]);
});

test("no code reads a message", () => {
  // It reads the errors of zarrita, which have no codes to go by.
  const foreign = ["src/io/zarr/store.ts"];
  const faults = readMessages(source).filter((fault) => !foreign.includes(fault.split(":")[0]));
  expect(inSource(faults)).toEqual([]);
  expect(planted(faults)).toEqual(["10: it reads error.message", "9: it reads text"]);
});

const isLibrary = (path) => !/^src\/(cli|workbench)\//.test(path);

const QUESTIONS = ["annotate", "compare", "genes", "publish"];

/** Of the command line's own files, those that only some commands use. */
function isUsedBy(command, path) {
  const question = QUESTIONS.find((name) => path.startsWith(`src/cli/cells/${name}`));
  if (question) return command === question;
  if (path === "src/cli/cells/ask.ts") return QUESTIONS.includes(command);
  if (path.startsWith("src/cli/cells/")) return command === "cells";
  if (path === "src/cli/serve.ts") return command === "serve";
  // It has no flags, and prints only its own errors.
  if (command === "copy") return path === "src/cli/copy.ts";
  if (path.startsWith("src/cli/tables/")) return !["cells", "serve", ...QUESTIONS].includes(command);
  return path.startsWith("src/cli/");
}

// A worker of Dask prints nothing. It hands its errors to `cells`.
const printing = (await createProgram()).commands.filter((command) => command.name() !== "worker");

const commands = printing.map((command) => ({
  name: command.name(),
  terms: termsOf(command),
  controls: command.options.map(({ long }) => long),
  prints: (path) => isLibrary(path) || isUsedBy(command.name(), path),
}));

test.each(commands)("the command $name offers and names only flags that it has", (command) => {
  const faults = outOfReach(diagnostics, command);
  expect(inSource(faults)).toEqual([]);
  expect(planted(faults)).toContain(`4: ${command.name} has no --no-such-flag`);
});

const forms = Object.entries(formTerms()).map(([name, terms]) => ({
  name,
  terms,
  controls: Object.values(terms.names).filter((label) => label.startsWith("“")),
  prints: isLibrary,
}));

test.each(forms)("the workbench's form $name offers and names only controls that it has", (form) => {
  const faults = outOfReach(diagnostics, form);
  expect(inSource(faults)).toEqual([]);
  expect(planted(faults)).toContain(`4: ${form.name} has no “No such box”`);
});

test("terms that promise a flag that the command lacks are found out", () => {
  const [command] = commands;
  const terms = { names: { ...command.terms.names, naRm: "--na-rm" } };
  expect(inSource(outOfReach(diagnostics, { ...command, terms }))).toContainEqual(expect.stringMatching(/no --na-rm$/));
});
