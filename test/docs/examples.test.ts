// Runs every example of the documentation against the built package, as a module in this process.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import {
  entryPoints,
  importEverything,
  manualPages,
  markdownExamples,
  readersProject,
  sourceExamples,
  WALKTHROUGHS,
} from "../support/examples.js";

const ROOT = resolve(".");
/** Inside the package, so that Node resolves "eigengene" through package.json as it does for a user. */
const FOLDER = resolve("build/examples");
const BLOCKS = markdownExamples(manualPages().filter((page) => !WALKTHROUGHS.includes(page)));
const EXAMPLES = sourceExamples();

let modules = 0;

function run(code) {
  const path = join(FOLDER, `${modules++}.mjs`);
  writeFileSync(path, code);
  return import(pathToFileURL(path).href);
}

let prelude;

beforeAll(async () => {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  prelude = await importEverything();
  // Some examples write files.
  process.chdir(readersProject());
});

afterAll(() => process.chdir(ROOT));

beforeEach(() => void vi.spyOn(console, "log").mockImplementation(() => {}));

// An example may have changed the engine's settings.
afterEach(() => run(`import { init } from "eigengene"; await init({ threads: 1 });`));

describe("the code block at", () => {
  for (const { place, code } of BLOCKS) test(`${place} runs`, () => run(code));
});

describe("the @example at", () => {
  // The braces let an example reuse a name that the library exports.
  for (const { place, code } of EXAMPLES) test(`${place} runs`, () => run(`${prelude}{\n${code}\n}`));
});

test.each(entryPoints())("every function of %s is called in an @example", async (entry) => {
  const called = new Set(EXAMPLES.flatMap(({ code }) => code.match(/\w+(?=\()/g) ?? []));
  const exported = Object.entries(await import(entry));
  // A class has a capital, and is thrown or returned rather than called.
  const functions = exported.filter(([name, value]) => typeof value === "function" && /^[a-z]/.test(name));
  expect(functions.map(([name]) => name).filter((name) => !called.has(name))).toEqual([]);
});
