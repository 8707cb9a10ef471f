// What an app downloads for a few functions: bundled from build/lib, minified and gzipped.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, inject, test } from "vitest";

async function bundle(exports) {
  const { outputFiles } = await build({
    stdin: { contents: `export ${exports} from "eigengene";`, resolveDir: process.cwd() },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  return outputFiles[0].text;
}

test.each([
  ["tTest", 7],
  ["tTest, format", 22],
])("{ %s } takes at most %i kB and no WebAssembly", async (names, kilobytes) => {
  const code = await bundle(`{ ${names} }`);
  expect(gzipSync(code).length).toBeLessThanOrEqual(kilobytes * 1000);
  expect(code.includes("WebAssembly")).toBe(false);
});

test("a bundle holds only the modules of kernels that it calls", async () => {
  const code = await bundle("{ prcomp }");
  expect(code.match(/memoryFlagsOffset:/g)).toHaveLength(1);
});

test.each([
  ["{ prcomp }", 70],
  // The target is 250, and is missed: see docs/benchmarks.md. This only keeps the miss from growing unseen.
  ["*", 325],
])("%s takes at most %i kB, with the kernels", async (exports, kilobytes) => {
  expect(gzipSync(await bundle(exports)).length).toBeLessThanOrEqual(kilobytes * 1000);
});

// The library's files are shared by many functions, so anything else would stay in apps that have no use for it.
test.each(["index", "analyses", "cells", "io", "map", "plot", "tables", "worker"])(
  "the files of %s hold only declarations that a bundler can drop",
  async (entry) => {
    const openEveryFile = {
      name: "open-every-file",
      setup: (bundler) =>
        bundler.onResolve({ filter: /./ }, ({ path, resolveDir, kind }) =>
          path.startsWith(".") && kind !== "dynamic-import"
            ? { path: join(resolveDir, path), sideEffects: true }
            : { external: true, sideEffects: false },
        ),
    };
    const { outputFiles } = await build({
      stdin: { contents: `import "./build/lib/${entry}.js";`, resolveDir: process.cwd() },
      bundle: true,
      minify: true,
      format: "esm",
      write: false,
      plugins: [openEveryFile],
    });
    expect(outputFiles[0].text.replace(/import[^;]*;/g, "").trim()).toBe("");
  },
);

test("the plots lead to no reader of files, for each of which esbuild would write a chunk", async () => {
  const { metafile } = await build({
    entryPoints: ["build/lib/plot.js"],
    bundle: true,
    packages: "external",
    format: "esm",
    write: false,
    metafile: true,
  });
  const imported = Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  expect(imported).toContain("pdfkit");
  expect(imported.filter((path) => /h5wasm|zarrita|hyparquet/.test(path))).toEqual([]);
});

test("the tarball takes at most 5 MB", () => {
  expect(statSync(inject("tarball")).size).toBeLessThanOrEqual(5_000_000);
});

test("the package holds the HDF5 reader once", () => {
  const folder = join(inject("app"), "node_modules/eigengene/build");
  const scripts = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".js"));
  const packed = readFileSync(join(folder, "browser/packed/hdf5.js"), "latin1").slice(1000, 1100);
  // The name of one of its functions, as it stands in the WebAssembly when that is not packed.
  const holdsReader = (text) => text.includes(packed) || text.includes("H5F__super_read");
  const holders = scripts.filter((path) => holdsReader(readFileSync(join(folder, path), "latin1")));
  expect(holders).toEqual([join("browser/packed/hdf5.js")]);
});
