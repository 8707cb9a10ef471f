// Runs one race in a page of Chromium, with the same peers.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { withPage } from "./page.js";
import { tell } from "./record.js";

const forPage = {
  name: "for-page",
  setup({ onResolve }) {
    onResolve({ filter: /build\/node\/index\.js$/ }, () => ({
      path: join(import.meta.dirname, "../build/lib/index.js"),
    }));
    onResolve({ filter: /native\/run\.js$/ }, ({ path }) => ({ path, external: true }));
    // It finds its WebAssembly and its threads' program beside itself.
    onResolve({ filter: /wasm\/scran\.js$/ }, () => ({ path: "/scran.js/browser/wasm/scran.js", external: true }));
  },
};

const { outputFiles } = await build({
  entryPoints: [join(import.meta.dirname, "races", `${process.argv[2]}.js`)],
  bundle: true,
  format: "esm",
  write: false,
  plugins: [forPage],
});

/** The page, the race, and the files that the peers load by themselves. */
function contentAt(path) {
  return (
    { "/": "", "/race.js": outputFiles[0].text }[path] ?? readFile(join(import.meta.dirname, "node_modules", path))
  );
}

await withPage(contentAt, async (page, version) => {
  await page.exposeFunction("tellFromPage", tell);
  await page.evaluate((isTrial) => (globalThis.BENCH_TRIAL = isTrial), process.env.BENCH_TRIAL);
  console.log(`\nIn Chromium ${version}`);
  await page.evaluate('import("/race.js").then(() => {})');
});
