// The built library and the workbench in WebKit. They must give what Node gives.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as main from "eigengene";
import * as cells from "eigengene/cells";
import * as io from "eigengene/io";
import { unzipSync } from "fflate";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { fixture } from "../io/tiny.js";
import { workbook } from "../io/workbook.js";
import { randomCounts, tenxFiles } from "../support/counts.js";
import { temporaryFolder } from "../support/folders.js";
import { workbenchFiles } from "../../src/cli/package-files.js";
import { copiedSite, ISOLATION, readSite, serve } from "./harness.js";
import { work } from "./webkit-work.js";
import { launchWebKit } from "./webkit.js";

const within = (folder, files, pack = (bytes) => bytes, ending = "") =>
  Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`/${folder}/${name}${ending}`, pack(bytes)]));

const FILES = {
  ...within("tenx", tenxFiles(randomCounts(300, 200)), gzipSync, ".gz"),
  ...within("v2", unzipSync(fixture("v2.zarr.zip"))),
  ...within("v3", unzipSync(fixture("v3.zarr.zip"))),
  "/v3.zarr.zip": fixture("v3.zarr.zip"),
  "/csc-lzf.h5ad": fixture("csc-lzf.h5ad"),
  "/book.xlsx": Buffer.from(workbook({ doses: [["dose"], [5], [10]] })),
  "/latin.csv": Buffer.from("\x80;b\r\n1,5;\xe9", "latin1"),
};
const PATHS = Object.keys(FILES);

const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="module">
  import * as main from "./index.js";
  import * as cells from "./cells.js";
  import * as io from "./io.js";
  import { plotEmbedding } from "./plot.js";
  import { createWorker } from "./worker.js";
  import { work } from "./work.js";
  globalThis.app = { library: { ...main, ...io, ...cells }, createWorker, plotEmbedding, work };
</script>`;

const SITE = {
  ...FILES,
  ...readSite("build/browser"),
  ...copiedSite(workbenchFiles(), "/workbench/"),
  "/work.js": readFileSync("test/browser/webkit-work.js"),
  "/": PAGE,
};

const home = temporaryFolder();
let inNode;

beforeAll(async () => {
  const server = await serve(FILES, {});
  inNode = await work({ ...main, ...io, ...cells }, server.url, PATHS).finally(server.close);
});

/** WebKitGTK has no shared memory even on an isolated page. With this it has, as Safari does. */
const SHARED_MEMORY = { JSC_useSharedArrayBuffer: "1" };

describe.each([
  ["a plain page", {}, {}, 1],
  ["an isolated page without shared memory", ISOLATION, {}, 1],
  ["an isolated page with shared memory", ISOLATION, SHARED_MEMORY, 2],
])("%s", (_, headers, settings, threads) => {
  let server, browser;
  beforeAll(async () => {
    [server, browser] = await Promise.all([serve(SITE, headers), launchWebKit(home, settings)]);
    await browser.goto(server.url);
  });
  afterAll(() => Promise.all([server?.close(), browser?.close()]));

  test(`has ${threads} of the 2 threads that it asks for`, async () => {
    const found = await browser.evaluate(async () => {
      await app.library.init({ threads: 2 });
      return [crossOriginIsolated, app.library.engineInfo().threads];
    });
    expect(found).toEqual([headers === ISOLATION, threads]);
  });

  test("computes, and reads each kind of file", async () => {
    expect(await browser.evaluate((paths) => app.work(app.library, location.href, paths), PATHS)).toEqual(inNode);
  });

  test("does the same in a worker", async () => {
    const found = await browser.evaluate(async (paths) => {
      const worker = app.createWorker({ threads: 2 });
      const outcome = [await app.work(worker, location.href, paths), (await worker.engineInfo()).threads];
      worker.terminate();
      return outcome;
    }, PATHS);
    expect(found).toEqual([inNode, threads]);
  });

  test("draws a plot whose raster layer decodes", async () => {
    const width = await browser.evaluate(async () => {
      const figure = document.body.appendChild(app.plotEmbedding([[0, 0]]));
      const raster = Object.assign(new Image(), { src: figure.querySelector("image").href.baseVal });
      await raster.decode();
      return raster.width;
    });
    expect(width).toBe(1280);
  });
});

test("the workbench takes its example to a map and markers", async () => {
  const server = await serve(SITE, ISOLATION);
  onTestFinished(server.close);
  const browser = await launchWebKit(home);
  onTestFinished(browser.close);
  await browser.goto(`${server.url}workbench/`);
  const eventually = (run, ...parameters) =>
    expect.poll(() => browser.evaluate(run, ...parameters), { timeout: 60_000 });
  function click(name) {
    const button = [...document.querySelectorAll("button:enabled")].find(({ textContent }) => textContent === name);
    button?.click();
    return button !== undefined || document.body.innerText;
  }
  await eventually(click, "Try the example").toBe(true);
  await eventually(click, "Analyse").toBe(true);
  await eventually(() => {
    const roots = [
      document,
      ...[...document.querySelectorAll(".map-frame, .map-frame *")].map((part) => part.shadowRoot),
    ];
    const isShown = (part) => roots.some((root) => root?.querySelector(part));
    return ["canvas", ".markers td button", ".running", ".error"].filter(isShown);
  }).toEqual(["canvas", ".markers td button"]);
});
