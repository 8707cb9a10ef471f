// Counts spilled to the origin-private file system, in real Chromium.
import { build } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { randomCounts, tenxFiles } from "../support/counts.js";
import { ISOLATION, launchChromium, serve } from "./harness.js";

/** Serves as the page's script and as the worker's. */
const SCRIPT = `
import { analyzeCells, openCells } from "./src/cells.ts";

const texts = ${JSON.stringify(tenxFiles(randomCounts(600, 200)))};
const files = Object.entries(texts).map(([name, text]) => new File([text], name));
const QUICK = { minGenes: 20, variableGenes: 60, components: 5, embedding: "none" };

async function spillFiles() {
  const root = await navigator.storage.getDirectory();
  return (await Array.fromAsync((await root.getDirectoryHandle("eigengene-spill", { create: true })).keys())).length;
}
async function analyze(options) {
  const { pca, clusters, markers } = await analyzeCells(files, { ...QUICK, ...options });
  return JSON.stringify([pca, clusters, markers]);
}
async function open() {
  globalThis.cells = await openCells(files, { spillAfter: 0 });
}
function startWorker() {
  const worker = new Worker("app.js");
  const call = (...message) =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(message);
    });
  return { call, terminate: () => worker.terminate() };
}
globalThis.app = { analyze, open, spillFiles, startWorker };
if (!globalThis.document) {
  onmessage = ({ data: [name, options] }) =>
    app[name](options).then(postMessage, ({ code, message }) => postMessage({ code, message }));
}
`;

let site, browser;

beforeAll(async () => {
  const { outputFiles } = await build({ stdin: { contents: SCRIPT, resolveDir: "." }, bundle: true, write: false });
  site = { "/": `<!doctype html><script src="app.js"></script>`, "/app.js": outputFiles[0].text };
  browser = await launchChromium();
});

afterAll(() => browser?.close());

async function openPage() {
  const server = await serve(site, ISOLATION);
  const page = await browser.newPage();
  onTestFinished(() => page.close().then(server.close));
  await page.goto(server.url);
  return page;
}

const inWorker = (page, options) => page.evaluate(`app.startWorker().call("analyze", ${JSON.stringify(options)})`);

test("a worker that spills gives the result of a page, which cannot, and leaves no file", async () => {
  const page = await openPage();
  expect(await inWorker(page, { spillAfter: 0 })).toBe(await page.evaluate("app.analyze({ spillAfter: 0 })"));
  expect(await inWorker(page, { spillAfter: 0, minGenes: 999 })).toMatchObject({ code: "degenerate-data" });
  expect(await page.evaluate("app.spillFiles()")).toBe(0);
});

test("another worker's file is left alone while it lives, and removed after it is terminated", async () => {
  const page = await openPage();
  await page.evaluate(`(globalThis.first = app.startWorker()).call("open")`);
  const filesAfterAnalysis = () => inWorker(page, {}).then(() => page.evaluate("app.spillFiles()"));
  expect(await filesAfterAnalysis()).toBe(1);
  await page.evaluate("first.terminate()");
  await expect.poll(filesAfterAnalysis, { timeout: 60_000 }).toBe(0);
});

test("a full quota is a clear error", async () => {
  const page = await openPage();
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(page.url()).origin, quotaSize: 10_000 });
  expect(await inWorker(page, { spillAfter: 0 })).toEqual({
    code: "file-access",
    message: expect.stringMatching(/browser's storage.*no space left.*raise spillAfter/),
  });
  expect(await page.evaluate("app.spillFiles()")).toBe(0);
});
