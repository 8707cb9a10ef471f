// Chromium, made to lack what the oldest browsers that are supported lack, and then what older ones do.
import { afterAll, beforeAll, expect, test } from "vitest";
import { workerFiles } from "../../src/cli/package-files.js";
import { copiedSite, launchChromium, readSite, serve, visit } from "./harness.js";

/** Each came after Chrome 115, Firefox 115 or Safari 16.4. */
const RECENT = [
  "URL.canParse",
  "URL.parse",
  "AbortSignal.any",
  "Array.fromAsync",
  "ArrayBuffer.prototype.transfer",
  "Object.groupBy",
  "Map.groupBy",
  "Promise.withResolvers",
  "ReadableStream.from",
  "ReadableStream.prototype[Symbol.asyncIterator]",
  ...["Blob", "Response"].map((type) => `${type}.prototype.bytes`),
  ...["union", "intersection", "difference", "isSubsetOf"].map((name) => `Set.prototype.${name}`),
  ...["map", "filter", "some", "every", "find", "take", "toArray"].map((name) => `Iterator.prototype.${name}`),
];

const removal = (features) => features.map((feature) => `delete ${feature};`).join("");

let browser, server;

beforeAll(async () => {
  const site = {
    ...readSite("build/browser"),
    ...copiedSite(await workerFiles(), "/worker/"),
    ...readSite("examples/pbmc700", "/cells/"),
    "/": `<!doctype html><link rel="icon" href="data:,">`,
  };
  site["/worker/worker.js"] = removal(RECENT) + site["/worker/worker.js"];
  [browser, server] = await Promise.all([launchChromium(), serve(site, {})]);
});

afterAll(() => Promise.all([server?.close(), browser?.close()]));

async function runWithout(features, script) {
  const { page } = await visit(browser, server.url);
  return page.evaluate(`(async () => { ${removal(features)} ${script} })()`);
}

test.each([
  ["a page", `await import("/cells.js")`],
  ["a worker", `(await import("/worker.js")).createWorker({ workerUrl: "worker/worker.js" })`],
])("%s needs nothing recent to read an address and heed a signal", async (_, library) => {
  const script = `
    const data = await (${library}).openCells("cells/");
    const { signal } = new AbortController();
    await data.pca({ components: 5, signal });
    const stop = new AbortController();
    const endless = { maxIter: 1e6, signal: stop.signal, onProgress: () => stop.abort() };
    const stopped = await data.tsne(endless).catch(({ code }) => code);
    return [data.cellNames.length, stopped];`;
  expect(await runWithout(RECENT, script)).toEqual([700, "aborted"]);
});

test.each([
  ["ES2023", "Array.prototype.toSorted", "tTest([1, 2, 4])"],
  ["WebAssembly", "globalThis.WebAssembly", "svd([[1, 2], [3, 5]])"],
])("a browser without %s is told the oldest versions", async (_, feature, call) => {
  const failing = runWithout([feature], `(await import("/index.js")).${call};`);
  await expect(failing).rejects.toThrow(/Chrome 115, Firefox 115 or Safari 16\.4/);
});
