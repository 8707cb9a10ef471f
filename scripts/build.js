// Builds everything under build/. With --generated it writes only what src/ imports: #generated/* and #packed/*.
// It does nothing where no input has changed: installing, testing and packing each ask for a build.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleLibrary } from "./bundle-library.js";
import { bundleLibraryAndWorkbench, bundleSite, writeExampleTables } from "./bundle-pages.js";
import { bundleWorker } from "./bundle-worker.js";
import { compileKernels } from "./compile-kernels.js";
import { emitTypes } from "./emit-types.js";
import { fingerprint } from "./fingerprint.js";
import { packReaders } from "./packed.js";
import { findResultShapes } from "./result-shapes.js";
import { subsetFonts } from "./subset-fonts.js";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** The pool's threads start from a string, so that no bundler or server has to find a file. */
async function inlineWorkerThread() {
  const outfile = "build/generated/worker-thread.js";
  await build({ entryPoints: ["src/engine/worker-thread.ts"], outfile, bundle: true, minify: true, format: "iife" });
  writeConstant("worker-source", "workerSource", readFileSync(outfile, "utf8"));
}

function writeConstant(file, name, value, type = "string") {
  writeFileSync(`build/generated/${file}.js`, `export const ${name} = ${JSON.stringify(value)};\n`);
  writeFileSync(`build/generated/${file}.d.ts`, `export const ${name}: ${type};\n`);
}

const STAMP_PATH = "build/inputs.sha256";
const stamp = fingerprint(
  "assembly",
  "examples",
  "scripts",
  "src",
  "LICENSE",
  "package.json",
  "package-lock.json",
  "asconfig.json",
  "tsconfig.json",
);
if ([STAMP_PATH, ...manifest.files].every(existsSync) && readFileSync(STAMP_PATH, "utf8") === stamp) process.exit();
rmSync(STAMP_PATH, { force: true });

mkdirSync("build/generated", { recursive: true });
// Without a list of its own, npm would obey build/.gitignore and pack nothing.
writeFileSync("build/.npmignore", "");
await compileKernels();
writeConstant("version", "version", manifest.version);
writeConstant(
  "result-shapes",
  "resultShapes",
  findResultShapes(),
  "{ shapes: Record<string, number>[][]; kinds: Record<string, number> }",
);
await packReaders();
writeConstant("font-spans", "fontSpans", await subsetFonts(), "Record<string, [number, number]>");
await inlineWorkerThread();
await bundleWorker();
if (!process.argv.includes("--generated")) {
  rmSync("build/lib", { recursive: true, force: true });
  emitTypes(manifest);
  await bundleLibrary(manifest);
  await Promise.all([bundleLibraryAndWorkbench(manifest.exports), bundleSite()]);
  await writeExampleTables();
  writeFileSync(STAMP_PATH, stamp);
}
