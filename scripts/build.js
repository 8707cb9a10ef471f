// Builds everything under build/. With --generated it stops after the kernels, which is all that src/ needs.
// It does nothing where no input has changed: installing, testing and packing each ask for a build.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { bundleWorkbench } from "./bundle-workbench.js";
import { bundleWorker } from "./bundle-worker.js";
import { bundleForBrowsers } from "./bundle-for-browsers.js";
import { compileKernels } from "./compile-kernels.js";
import { fingerprint } from "./fingerprint.js";
import { inAscii } from "./in-ascii.js";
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

/** A file for each module, with types: bundlers drop the modules that an app does not use. */
function emitModules() {
  rmSync("build/lib", { recursive: true, force: true });
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--noCheck"], { stdio: "inherit" });
  for (const name of readdirSync("build/lib", { recursive: true }).filter((name) => /\.(d\.ts|js)$/.test(name))) {
    const path = `build/lib/${name}`;
    const rewrite = name.endsWith(".js") ? withRulesImportedDirectly : withoutBufferTypes;
    writeFileSync(path, rewrite(readFileSync(path, "utf8")));
  }
}

/** esbuild keeps the whole of a namespace that is exported again, as `is` is, but only what is used of an imported one. */
function withRulesImportedDirectly(code) {
  return code.replace(
    /^(import \{.*?) is\b,?(.*\} from "(.*\/core)\/index\.js";)$/m,
    '$1$2 import * as is from "$3/rules.js";',
  );
}

/** Typed arrays take a type argument only since TypeScript 5.7. What `slice` returns is the same type, in any version. */
function withoutBufferTypes(declarations) {
  return declarations
    .replace(/\b(\w+\d\w*Array)<ArrayBuffer>/g, 'ReturnType<$1["slice"]>')
    .replace(/\b(\w+\d\w*Array|DataView|ArrayBufferView)<ArrayBuffer(Like)?>/g, "$1");
}

/** A few large files for Node, which spends most of a cold start on opening small ones. */
async function bundleForNode() {
  rmSync("build/node", { recursive: true, force: true });
  const targets = [...Object.values(manifest.exports).map((entry) => entry.node), ...Object.values(manifest.bin ?? {})];
  const { metafile } = await build({
    entryPoints: targets.filter(Boolean).map((path) => path.replace(/^(\.\/)?build\/node/, "src").replace(/js$/, "ts")),
    outbase: "src",
    outdir: "build/node",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    // Parsing is most of what is left of that start. Names stay, for stack traces and profiles.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 120,
    // The workers' programs and the fonts are megabytes, which the package should hold once.
    external: [
      ...Object.keys(manifest.dependencies),
      "#generated/fonts",
      "#generated/worker-catalog",
      "#generated/worker-program",
    ],
    metafile: true,
  });
  for (const path of Object.keys(metafile.outputs)) writeFileSync(path, inAscii(readFileSync(path, "utf8")));
}

/** "eigengene" is index.js, "eigengene/io" is io.js, and so on. */
function browserEntries() {
  const entries = Object.entries(manifest.exports).filter(([, targets]) => targets.default);
  return entries.map(([path, targets]) => ({ in: targets.default, out: path === "." ? "index" : path }));
}

/** The page that `eigengene publish` copies beside a study's data. */
async function bundleSite() {
  const entries = ["index.html", "style.css", "main.ts"].map((file) => `src/site/page/${file}`);
  await bundleForBrowsers("build/site", entries);
  // It holds no other library, but travels without the package and so without its licence.
  appendFileSync("build/site/THIRD-PARTY-NOTICES.txt", readFileSync("LICENSE"));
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
await subsetFonts();
await inlineWorkerThread();
await bundleWorker();
if (!process.argv.includes("--generated")) {
  emitModules();
  await Promise.all([
    bundleForNode().then(bundleWorkbench),
    bundleForBrowsers("build/browser", browserEntries()),
    bundleSite(),
  ]);
  writeFileSync(STAMP_PATH, stamp);
}
