// The packed library, bundled without configuration, in real Chromium.
import { copyFileSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { Slot } from "../../src/engine/dispatch.js";
import { temporaryFolder } from "../support/folders.js";
import { execute } from "../support/install.js";
import { fixture, TINY } from "../io/tiny.js";
import { workbook } from "../io/workbook.js";
import { ISOLATION, launchChromium, serve, visit } from "../browser/harness.js";

const EXAMPLE = resolve("examples/pbmc700");
const EXAMPLE_FILES = ["matrix.mtx.gz", "features.tsv.gz", "barcodes.tsv.gz"].map((name) => join(EXAMPLE, name));
const NO_BLOBS = {
  "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:",
};

const PAGE = `<!doctype html><link rel="icon" href="data:,"><input type="file" multiple><script src="app.js"></script>`;
const PAGE_SCRIPT = `
import { engineInfo, init } from "eigengene";
import { readCounts, readTable, writeH5ad, writeTable } from "eigengene/io";
import { plotEmbedding } from "eigengene/plot";
import * as work from "./work.js";
globalThis.app = { engineInfo, init, plotEmbedding, readCounts, readTable, writeH5ad, writeTable, ...work };
`;
const NODE_SCRIPT = `
import { writeFileSync } from "node:fs";
import { runAnalysis, runKernels } from "./work.js";
writeFileSync("node.json", JSON.stringify({ kernels: runKernels(), analysis: await runAnalysis(process.argv[2]) }));
`;

const folder = temporaryFolder();
const installed = inject("app");
let bundle, site, inNode, browser;

beforeAll(async () => {
  copyFileSync("test/package/work.js", join(installed, "work.js"));
  copyFileSync("test/support/data.js", join(installed, "data.js"));
  writeFileSync(join(installed, "page.js"), PAGE_SCRIPT);
  writeFileSync(join(installed, "node.js"), NODE_SCRIPT);

  execute(installed, process.execPath, "node.js", EXAMPLE);
  inNode = JSON.parse(readFileSync(join(installed, "node.json"), "utf8"));

  bundle = await build({ entryPoints: [join(installed, "page.js")], bundle: true, write: false, metafile: true });
  const workerThread = createRequire(join(installed, "page.js")).resolve("eigengene/worker-thread.js");
  site = { "/": PAGE, "/app.js": bundle.outputFiles[0].text, "/worker-thread.js": readFileSync(workerThread) };
  browser = await launchChromium();
});

afterAll(() => browser?.close());

async function openApp(headers) {
  const server = await serve(site, headers);
  onTestFinished(server.close);
  return visit(browser, server.url);
}

/** Counts, on the page's own thread, the tasks that it offered to the pool and did not finish itself. */
function countWorkersTasks({ unclaimed, unfinished }) {
  globalThis.workersTasks = 0;
  const { store, sub } = Atomics;
  Atomics.store = (control, slot, value) => {
    if (slot === unclaimed) globalThis.workersTasks += value;
    return store(control, slot, value);
  };
  Atomics.sub = (control, slot, value) => {
    if (slot === unfinished) globalThis.workersTasks -= value;
    return sub(control, slot, value);
  };
}

/** The names of the results that are not Node's to the bit. */
function differing(results, expected) {
  expect(Object.keys(results)).toEqual(Object.keys(expected));
  return Object.keys(expected).filter((name) => results[name] !== expected[name]);
}

/** Expects Node's results from the page, and returns how many tasks its workers did. */
async function expectNodesResults(page) {
  await page.evaluate(countWorkersTasks, Slot);
  await page.setInputFiles("input", EXAMPLE_FILES);
  const kernels = await page.evaluate("app.runKernels()");
  const analysis = await page.evaluate(`app.runAnalysis([...document.querySelector("input").files])`);
  expect([...differing(kernels, inNode.kernels), ...differing(analysis.exact, inNode.analysis.exact)]).toEqual([]);
  const isAstray = (value, at) => !(Math.abs(analysis.rounded[at] - value) <= 1e-12 * Math.abs(value));
  expect(inNode.analysis.rounded.filter(isAstray)).toEqual([]);
  return page.evaluate("workersTasks");
}

test("a bundler warns of nothing, and meets neither linkedom nor the command line", () => {
  expect(bundle.warnings).toEqual([]);
  expect(Object.keys(bundle.metafile.inputs).filter((path) => /linkedom|commander|\/cli\//.test(path))).toEqual([]);
});

test("a cross-origin-isolated page gives Node's results, and its workers take tasks", async () => {
  const { page, complaints } = await openApp(ISOLATION);
  await page.evaluate("app.init({ threads: 3 })");
  expect(await page.evaluate("app.engineInfo().threads")).toBe(3);
  expect(await expectNodesResults(page)).toBeGreaterThan(0);
  expect(page.workers().map((worker) => new URL(worker.url()).protocol)).toEqual(["blob:", "blob:"]);
  expect(complaints).toEqual([]);
});

test("a page without isolation headers gives Node's results on one thread", async () => {
  const { page, complaints } = await openApp({});
  expect(await page.evaluate("typeof SharedArrayBuffer")).toBe("undefined");
  await page.evaluate("app.init({ threads: 3 })");
  expect(await page.evaluate("app.engineInfo().threads")).toBe(1);
  expect(await expectNodesResults(page)).toBe(0);
  expect(page.workers()).toEqual([]);
  expect(complaints).toEqual([]);
});

test("under a policy without blob:, workers start from workerUrl", async () => {
  const { page, complaints } = await openApp({ ...ISOLATION, ...NO_BLOBS });
  await page.evaluate(`app.init({ threads: 2, workerUrl: "/worker-thread.js" })`);
  expect(await expectNodesResults(page)).toBeGreaterThan(0);
  expect(complaints).toEqual([]);
});

test("under that policy and without workerUrl, init names the remedy and one thread does the work", async () => {
  const { page } = await openApp({ ...ISOLATION, ...NO_BLOBS });
  await expect(page.evaluate("app.init({ threads: 2 })")).rejects.toThrow(/workerUrl/);
  expect(differing(await page.evaluate("app.runKernels()"), inNode.kernels)).toEqual([]);
});

/** Runs in the page or in a worker of it. */
async function describeCounts(file) {
  const { counts, cellNames, cellData } = await globalThis.app.readCounts(file);
  return { values: [...counts.values], cellNames, levels: cellData.type.levels };
}

const TINY_DESCRIBED = { values: [...TINY.counts.values], cellNames: TINY.cellNames, levels: ["T", "B"] };

async function choose(page, name) {
  await page.setInputFiles("input", { name, mimeType: "", buffer: fixture(name) });
  return page.evaluateHandle(`document.querySelector("input").files[0]`);
}

test("a page reads .h5ad and Zarr files, and writes an .h5ad", async () => {
  const { page, complaints } = await openApp({});
  for (const name of ["csc-lzf.h5ad", "v2.zarr.zip", "v3.zarr.zip"]) {
    const file = await choose(page, name);
    expect(await file.evaluate(describeCounts)).toEqual(TINY_DESCRIBED);
    const written = await file.evaluateHandle((file) => globalThis.app.writeH5ad(file));
    expect(await written.evaluate(describeCounts)).toEqual(TINY_DESCRIBED);
  }
  expect(complaints).toEqual([]);
});

test("under a strict policy a page reads an .h5ad file, and names what Zarr's decoders need", async () => {
  const { page } = await openApp(NO_BLOBS);
  expect(await (await choose(page, "csc-lzf.h5ad")).evaluate(describeCounts)).toEqual(TINY_DESCRIBED);
  await expect((await choose(page, "v2.zarr.zip")).evaluate(describeCounts)).rejects.toThrow(/unsafe-eval/);
});

test("under a strict policy a page reads a large workbook and Windows-1252, and writes CSV", async () => {
  const { page, complaints } = await openApp(NO_BLOBS);
  const rows = [["x"], ...Array.from({ length: 20_000 }, (_, row) => [row])];
  const asCsv = async (bytes) => globalThis.app.writeTable(await globalThis.app.readTable(Uint8Array.from(bytes)));
  expect(await page.evaluate(asCsv, [...workbook({ Data: rows })])).toBe(`${rows.join("\n")}\n`);
  expect(await page.evaluate(asCsv, [...Buffer.from("\x80;b\r\n1,5;\xe9", "latin1")])).toBe("€,b\n1.5,é\n");
  expect(complaints).toEqual([]);
});

test("a worker reads an .h5ad file in slices, however large it is", async () => {
  const { page, complaints } = await openApp({});
  const path = join(folder, "large.h5ad");
  writeFileSync(path, fixture("csr-gzip.h5ad"));
  truncateSync(path, 5 * 2 ** 30);
  await page.setInputFiles("input", path);
  const script = `importScripts("${page.url()}app.js"); onmessage = ({ data }) => (${describeCounts})(data).then(postMessage, postMessage);`;
  const described = await page.evaluate((script) => {
    const worker = new Worker(URL.createObjectURL(new Blob([script])));
    worker.postMessage(document.querySelector("input").files[0]);
    return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
  }, script);
  expect(described).toEqual(TINY_DESCRIBED);
  await expect(page.evaluate(`app.readCounts(document.querySelector("input").files)`)).rejects.toThrow(
    /give a worker the File/,
  );
  expect(complaints).toEqual([]);
});

test("a plot is an element, whose labels are text and whose raster layer decodes", async () => {
  const { page, complaints } = await openApp({});
  const drawn = await page.evaluate(async () => {
    const figure = globalThis.app.plotEmbedding([[0, 0]], { groups: ["<b>&"] });
    document.body.append(figure);
    const raster = Object.assign(new Image(), { src: figure.querySelector("image").href.baseVal });
    await raster.decode();
    return [figure instanceof SVGSVGElement, figure.querySelector(".group-labels").textContent, raster.width];
  });
  expect(drawn).toEqual([true, "<b>&", 1280]);
  expect(complaints).toEqual([]);
});

test("the report asks for no other file, and fits a phone", async () => {
  execute(installed, "npx", "--no", "eigengene", "cells", EXAMPLE, "--out", join(folder, "results"));
  const { page, complaints } = await visit(browser, "about:blank");
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.setViewportSize({ width: 360, height: 740 });
  const url = pathToFileURL(join(folder, "results/report.html")).href;
  await page.goto(url);
  expect(await page.locator(".group-labels text").count()).toBe(11);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  expect(requests.filter((request) => !request.startsWith("data:"))).toEqual([url]);
  expect(complaints).toEqual([]);
});
