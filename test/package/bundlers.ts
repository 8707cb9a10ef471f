// Each bundler with no configuration, on the app in `root`: src/index.js, and for Vite an index.html that loads it.
import { execFile } from "node:child_process";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import webpack from "webpack";
import { readSite } from "../browser/harness.js";

export const page = (script) =>
  `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;

export async function buildWithVite(root, base = "/") {
  const outDir = join(root, "vite", base);
  const vite = [resolve("node_modules/vite/bin/vite.js"), "build", "--base", base, "--outDir", outDir];
  const env = { ...process.env, NODE_ENV: "production", NO_COLOR: "1" };
  const { stderr } = await promisify(execFile)(process.execPath, vite, { cwd: root, env });
  return { site: readSite(outDir, base), base, warnings: stderr.trim() ? [stderr.trim()] : [] };
}

export async function buildWithWebpack(root) {
  const path = join(root, "webpack");
  const { compilation } = await promisify(webpack)({ mode: "production", context: root, output: { path } });
  const warnings = [...compilation.errors, ...compilation.warnings].map(String);
  return { site: { ...readSite(path), "/": page("main.js").replace('type="module"', "defer") }, warnings };
}

export async function buildWithEsbuild(root) {
  const outdir = join(root, "esbuild");
  const entryPoints = [join(root, "src/index.js")];
  const { warnings } = await build({ entryPoints, outdir, bundle: true, splitting: true, format: "esm", minify: true });
  return { site: { ...readSite(outdir), "/": page("index.js") }, warnings: warnings.map(({ text }) => text) };
}
