// createWorker() in real Chromium.
/* global codeOf, createWorker, random */
import { basename } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { fixture, TINY } from "../io/tiny.js";
import { workerFiles } from "../../src/cli/package-files.js";
import { copiedSite, ISOLATION, launchChromium, serve } from "./harness.js";

const SCRIPT = `
import { EigengeneError } from "./src/index.ts";
import { createWorker } from "./src/worker/index.ts";

const random = (rows, cols) => ({ rows, cols, data: Float64Array.from({ length: rows * cols }, Math.random) });
const codeOf = (promise) => promise.then(() => "none", (error) => error instanceof EigengeneError && error.code);
Object.assign(globalThis, { codeOf, createWorker, random });
`;
const PAGE = `<!doctype html><input type="file" multiple><script type="module" src="/app.js"></script>`;
const NO_BLOBS = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
const EXAMPLE_FILES = ["matrix.mtx.gz", "features.tsv.gz", "barcodes.tsv.gz"].map((name) => `examples/pbmc700/${name}`);
const H5 = { name: "tiny.h5", mimeType: "", buffer: fixture("tenx-v3.h5") };

const site = { "/": PAGE, "/data/tiny.h5": H5.buffer, "/data/tiny.zarr.zip": fixture("v2.zarr.zip") };
let browser;

beforeAll(async () => {
  const options = { bundle: true, splitting: true, format: "esm", outdir: "site", entryNames: "app", write: false };
  const { outputFiles } = await build({ stdin: { contents: SCRIPT, resolveDir: "." }, ...options });
  for (const { path, contents } of outputFiles) site[`/${basename(path)}`] = contents;
  Object.assign(site, copiedSite(await workerFiles(), "/copy/"));
  browser = await launchChromium();
});

afterAll(() => browser?.close());

async function openPage(headers) {
  const server = await serve(site, headers);
  const page = await browser.newPage();
  onTestFinished(() => page.close().then(server.close));
  await page.goto(server.url);
  return page;
}

describe.each([
  ["with isolation", ISOLATION, 2],
  ["without isolation", {}, 1],
])("%s", (_, headers, threads) => {
  test("10x files become a data set, whose map forms live and survives an abort", async () => {
    const page = await openPage(headers);
    const requested = [];
    page.on("request", (request) => requested.push(request.url()));
    await page.setInputFiles("input", EXAMPLE_FILES);
    const seen = await page.evaluate(async () => {
      const worker = createWorker({ threads: 2 });
      const data = await worker.openCells(document.querySelector("input").files, { recipe: "scanpy" });
      const controller = new AbortController();
      const layouts = [];
      const onProgress = ({ embedding }) => embedding && layouts.push(embedding) === 3 && controller.abort();
      const code = await codeOf(data.tsne({ maxIter: 1e6, onProgress, signal: controller.signal }));
      const { cluster } = await data.cluster();
      await data.close();
      return { code, rows: layouts.map(({ rows }) => rows), cells: cluster.length, ...(await worker.engineInfo()) };
    });
    expect(seen).toMatchObject({ code: "aborted", rows: [693, 693, 693], cells: 693, threads });
    expect(requested.filter((url) => /h5wasm|zarrita|saxen|hyparquet|chardet/.test(url))).toEqual([]);
  });

  test("a signal stops a call that never pauses, and the next call works", async () => {
    const page = await openPage(headers);
    const seen = await page.evaluate(async () => {
      const worker = createWorker({ threads: 2 });
      await worker.sum([]);
      const large = random(3000, 3000);
      const running = codeOf(worker.matmul(large, large, { signal: AbortSignal.timeout(100) }));
      const waiting = worker.det([[2]]);
      return [await running, await waiting, large.data.length];
    });
    expect(seen).toEqual(["aborted", 2, 9e6]);
  });

  test("HDF5 and Zarr are read from a File, a URL and a relative address", async () => {
    const page = await openPage(headers);
    await page.setInputFiles("input", H5);
    const names = await page.evaluate(async () => {
      const worker = createWorker({ threads: 2 });
      const [file] = document.querySelector("input").files;
      const results = await Promise.all([
        worker.readCounts(file, { genome: "hg19" }),
        worker.readCounts(new URL("data/tiny.h5", location.href), { genome: "hg19" }),
        worker.readCounts("data/tiny.zarr.zip"),
      ]);
      return results.map(({ cellNames }) => cellNames);
    });
    expect(names).toEqual([TINY.cellNames, TINY.cellNames, TINY.cellNames]);
  });
});

test("a policy without blob: is a clear error, and a workerUrl serves it with threads and readers", async () => {
  const page = await openPage({ ...ISOLATION, ...NO_BLOBS });
  const seen = await page.evaluate(async () => {
    const worker = createWorker({ threads: 2, workerUrl: "copy/worker.js" });
    const { message } = await createWorker()
      .sum([1])
      .catch((error) => error);
    return {
      message,
      ...(await worker.engineInfo()),
      cells: (await worker.readCounts("data/tiny.h5", { genome: "hg19" })).cellNames,
    };
  });
  expect(seen).toMatchObject({ message: expect.stringContaining("workerUrl"), threads: 2, cells: TINY.cellNames });
});

test("a policy that forbids WebAssembly is named as the cause, and the file is not called damaged", async () => {
  const page = await openPage({ "Content-Security-Policy": "default-src 'self'; script-src 'self' blob:" });
  const messages = await page.evaluate(() => {
    const worker = createWorker();
    const read = (path) => worker.readCounts(path).catch(({ code, message }) => `${code} ${message}`);
    return Promise.all(["data/tiny.zarr.zip", "data/tiny.h5"].map(read));
  });
  for (const message of messages) expect(message).toMatch(/^engine-failure .*'wasm-unsafe-eval'/);
});

test("a worker goes on with one thread where its others throw as they start", async () => {
  site["/broken/worker.js"] = site["/copy/worker.js"];
  site["/broken/worker-thread.js"] = `throw new Error("no memory");`;
  const page = await openPage(ISOLATION);
  const answers = await page.evaluate(() => {
    const worker = createWorker({ threads: 2, workerUrl: "broken/worker.js" });
    return Promise.all([worker.sum([1, 2]), worker.engineInfo()]);
  });
  expect(answers).toMatchObject([3, { threads: 1 }]);
});
