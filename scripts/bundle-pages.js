// Writes build/browser, the library for a page with no bundler, and the two pages that come with it.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bundleForBrowsers, writeFiles } from "./bundle-for-browsers.js";

const LIBRARY = "build/browser";
const WORKBENCH = "build/workbench-page";
const SITE = "build/site";

const WORKBENCH_SOURCES = ["index.html", "icon.svg", "style.css", "main.ts", "race/worker.ts"];

/**
 * The workbench takes the library from build/lib, as any user's bundler would. It is bundled along with the entry points
 * so that they share their chunks, and its own files are set aside: `eigengene serve` lays them over the library.
 */
export async function bundleLibraryAndWorkbench(exports) {
  const library = Object.entries(exports).flatMap(([path, targets]) =>
    targets.default ? { in: targets.default, out: path === "." ? "index" : path } : [],
  );
  const workbench = WORKBENCH_SOURCES.map((file) => ({ in: `src/workbench/${file}`, out: file.replace(/\.\w+$/, "") }));
  const files = [...(await bundleForBrowsers([...library, ...workbench]))];
  const isWorkbench = ([path]) => WORKBENCH_SOURCES.includes(path.replace(/js$/, "ts"));

  const stale = readdirSync(LIBRARY).filter((name) => name !== "packed");
  for (const path of [WORKBENCH, ...stale.map((name) => join(LIBRARY, name))]) {
    rmSync(path, { recursive: true, force: true });
  }
  writeFiles(WORKBENCH, files.filter(isWorkbench));
  writeFiles(
    LIBRARY,
    files.filter((file) => !isWorkbench(file)),
  );
}

/** It uses the library in Node, which must be built first. */
export async function writeExampleTables() {
  const [{ transpose }, { writeTable }] = await Promise.all([import("eigengene"), import("eigengene/io")]);
  const { x, samples } = (await import("../examples/data/expression.js")).simulateExpression();
  const rounded = { ...x, data: x.data.map((value) => Number(value.toFixed(3))) };
  writeFiles(join(WORKBENCH, "examples"), [
    ["expression.csv", await writeTable(transpose(rounded))],
    ["samples.csv", await writeTable({ sample: x.rowNames, ...samples })],
  ]);
}

/** The page that `eigengene publish` copies beside a study's data. */
export async function bundleSite() {
  const files = await bundleForBrowsers(["index.html", "style.css", "main.ts"].map((file) => `src/site/page/${file}`));
  rmSync(SITE, { recursive: true, force: true });
  writeFiles(SITE, files);
}
