// The packed library in an app, by each way to a browser and with no configuration. It must give what it gives in Node.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createLogger, createServer } from "vite";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { ISOLATION, launchChromium, openInFirefox, readSite, serve, visit } from "../browser/harness.js";
import { fixture } from "../io/tiny.js";
import { workbook } from "../io/workbook.js";
import { randomCounts, tenxFiles } from "../support/counts.js";
import { temporaryFolder } from "../support/folders.js";
import { execute } from "../support/install.js";
import { buildWithEsbuild, buildWithVite, buildWithWebpack, page } from "./bundlers.js";

const root = join(inject("app"), "site");
const installed = join(inject("app"), "node_modules/eigengene");
const profile = temporaryFolder();

const HEADERS = [
  ["with isolation", ISOLATION, 2],
  ["without isolation", {}, 1],
];

let inNode, browser, cdn;

beforeAll(async () => {
  const tenx = Object.entries(tenxFiles(randomCounts(300, 200))).map(([name, text]) => [`${name}.gz`, gzipSync(text)]);
  const book = Buffer.from(workbook({ doses: [["dose"], [5], [10]] }));
  const files = [
    ...tenx,
    ["book.xlsx", book],
    ...["tenx-v3.h5", "v2.zarr.zip", "v3.zarr.zip", "types.parquet"].map((name) => [name, fixture(name)]),
  ];
  const base64 = Object.fromEntries(files.map(([name, bytes]) => [name, bytes.toString("base64")]));
  mkdirSync(root);
  cpSync("test/package/app", join(root, "src"), { recursive: true });
  writeFileSync(join(root, "src/files.js"), `export const BASE64 = ${JSON.stringify(base64)};`);
  writeFileSync(join(root, "index.html"), page("/src/index.js"));

  const script = `import("./src/index.js").then(async () => console.log(JSON.stringify(await outcome)))`;
  inNode = JSON.parse(execute(root, process.execPath, "--eval", script));
  execute(root, "npx", "--no", "eigengene", "copy", "worker", join(root, "worker"));
  cdn = await serve(readSite(join(installed, "build/browser")), { "Access-Control-Allow-Origin": "*" });
  browser = await launchChromium();
});

afterAll(() => {
  cdn?.close();
  return browser?.close();
});

function expected(threads, changes = {}) {
  const results = { ...inNode.direct, ...changes };
  return { threads: [threads, threads], figure: "svg", direct: results, inWorker: results };
}

test("in Node the app gives the same results directly and through a worker", () => {
  expect(inNode).toEqual({ ...expected(2), figure: "string" });
  expect(inNode.direct).toMatchObject({
    hdf5: expect.arrayContaining([1, 2]),
    sheet: [5, 10],
    parquet: ["é", null, "NA"],
  });
});

async function host(site, headers) {
  const server = await serve(site, headers);
  onTestFinished(server.close);
  return server;
}

async function expectToWork(url, threads, changes) {
  const { page, complaints } = await visit(browser, url);
  expect(await page.evaluate("outcome")).toEqual(expected(threads, changes));
  expect(complaints.filter((text) => !text.startsWith("[vite] connect"))).toEqual([]);
}

function withUrls(code, library) {
  return code.replace(/"eigengene\/?(\w*)"/g, (_, entry) => `"${library}${entry || "index"}.js"`);
}

/** The app as it is written without a bundler. */
function plainSite(library = cdn.url) {
  const code = readFileSync(join(root, "src/index.js"), "utf8");
  return { ...readSite(join(root, "src")), "/": page("index.js"), "/index.js": withUrls(code, library) };
}

/** Vite's and webpack's advice on any large file, which the HDF5 reader is. docs/guides/embedding.md quotes it. */
const SIZE_ADVICE =
  /^(.*\n\(!\) Some chunks are larger than 500 kB.*(\n- .*)+$|AssetsOverSizeLimit|EntrypointsOverSizeLimit|RuntimeInLargeChunk)/;

describe.each([
  ["Vite, for a sub-path", () => buildWithVite(root, "/lab/tools/")],
  ["webpack", buildWithWebpack],
  ["esbuild", buildWithEsbuild],
])("built by %s", (_, bundle) => {
  let site, base, warnings;
  beforeAll(async () => void ({ site, base = "/", warnings } = await bundle(root)));

  test("the bundler warns of nothing but size", () => {
    expect(warnings.filter((warning) => !SIZE_ADVICE.test(warning))).toEqual([]);
  });

  test.each(HEADERS)("it works %s", async (_, headers, threads) => {
    await expectToWork(new URL(base, (await host(site, headers)).url).href, threads);
  });
});

test.each(HEADERS)("Vite's development server runs it %s, and never reloads", async (_, headers, threads) => {
  const logged = [];
  const log = (message) => logged.push(message);
  const customLogger = { ...createLogger(), info: log, warn: log, warnOnce: log, error: log };
  const vite = await createServer({ root, customLogger, server: { host: "127.0.0.1", port: 0, headers } });
  onTestFinished(() => vite.close());
  await vite.listen();
  await expectToWork(vite.resolvedUrls!.local[0], threads);
  // A slow start is narrated, which is no warning.
  expect(logged.filter((message) => !/(scanning|bundling) dependencies/.test(message))).toEqual([]);
});

test.each(HEADERS)("a plain script imports it from another origin %s", async (_, headers, threads) => {
  await expectToWork((await host(plainSite(), headers)).url, threads);
});

const GUIDE = readFileSync("docs/guides/embedding.md", "utf8");

test("the guide's page draws a table, and tells what is wrong with another", async () => {
  const [, html] = /^```html\n(.*?)^```/ms.exec(GUIDE)!;
  const { page } = await visit(browser, (await host({ "/": withUrls(html, cdn.url) }, {})).url);
  await page.setInputFiles("input", "examples/data/states.csv");
  expect(await page.textContent("output > svg")).toContain("PC1");
  await page.setInputFiles("input", { name: "empty.csv", mimeType: "text/csv", buffer: Buffer.from("") });
  await expect.poll(() => page.textContent("output")).toMatch(/^readMatrix: .*empty.csv/);
});

const POLICIES = [...GUIDE.matchAll(/^Content-Security-Policy: (.*)/gm)];
const COPIED = { engine: "/worker/worker-thread.js", worker: "/worker/worker.js" };

test.each([
  ["with", 0, {}],
  ["without", 1, COPIED],
])("the guide's content security policy %s blob: is enough for all but Zarr", async (_, index, urls) => {
  const options = (workerUrl) => ({ threads: 2, workerUrl });
  const settings = { engine: options(urls.engine), worker: options(urls.worker), readsZarr: false };
  const site = {
    ...plainSite("/browser/"),
    ...readSite(join(installed, "build/browser"), "/browser/"),
    ...readSite(join(root, "worker"), "/worker/"),
    "/settings.js": `export default ${JSON.stringify(settings)};`,
  };
  const { url } = await host(site, { ...ISOLATION, "Content-Security-Policy": POLICIES[index][1] });
  await expectToWork(url, 2, { zarr: false });
});

const REPORTER = `<script>
  const complaints = [];
  for (const level of ["log", "warn", "error"]) console[level] = (text) => complaints.push(String(text));
  onerror = onunhandledrejection = (event) => complaints.push(String(event.reason ?? event));
  onload = async () => {
    const outcome = await globalThis.outcome?.catch(String);
    fetch("/", { method: "POST", body: JSON.stringify({ outcome, complaints }) });
  };
</script>`;

test("Firefox runs the plain script with and without isolation", async () => {
  const site = { ...plainSite(), "/": page("index.js") + REPORTER };
  const servers = await Promise.all(HEADERS.map(([, headers]) => host(site, headers)));
  openInFirefox(
    profile,
    servers.map(({ url }) => url),
  );
  expect(await Promise.all(servers.map(({ posted }) => posted))).toEqual(
    HEADERS.map(([, , threads]) => ({ outcome: expected(threads), complaints: [] })),
  );
});
