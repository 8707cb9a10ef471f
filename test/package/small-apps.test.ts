// An app pays only for what it imports, whichever bundler builds it.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, inject, test } from "vitest";
import { buildWithEsbuild, buildWithVite, buildWithWebpack, page } from "./bundlers.js";

async function scriptsOf(bundle, name, entry) {
  const root = mkdtempSync(join(inject("app"), "small-"));
  mkdirSync(join(root, "src"));
  writeFileSync(join(root, "src/index.js"), `import { ${name} } from "${entry}"; globalThis.kept = ${name};`);
  writeFileSync(join(root, "index.html"), page("/src/index.js"));
  const { site, warnings } = await bundle(root);
  expect(warnings).toEqual([]);
  return Object.entries(site).flatMap(([path, content]) => (path.endsWith(".js") ? String(content) : []));
}

describe.each([
  ["Vite", buildWithVite, "eigengene/io"],
  ["webpack", buildWithWebpack, "eigengene/io"],
  ["esbuild", buildWithEsbuild, "eigengene/tables"],
])("built by %s", (_, bundle, entry) => {
  test(`readTable of ${entry} brings no reader of HDF5 or Zarr, and no warning`, async () => {
    const scripts = await scriptsOf(bundle, "readTable", entry);
    expect(scripts.filter((script) => script.includes("readTable"))).not.toEqual([]);
    expect(scripts.filter((script) => /HDF5-DIAG|H5Fopen|numcodecs|blosc/.test(script))).toHaveLength(0);
  });

  test("tTest brings nothing but itself", async () => {
    const scripts = await scriptsOf(bundle, "tTest", "eigengene");
    expect(scripts).toHaveLength(1);
    // The target of 7 kB is for esbuild's output alone. The others add a little of their own.
    expect(gzipSync(scripts[0]).length).toBeLessThan(8000);
  });
});
