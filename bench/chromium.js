// Runs one race in a cross-origin isolated page of Chromium (on the PATH, or in CHROMIUM), with the same peers.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { tell } from "./record.js";

const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
const TYPES = { "": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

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

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, "http://localhost");
  try {
    const content = await contentAt(pathname);
    response.writeHead(200, { ...ISOLATION, "Content-Type": TYPES[extname(pathname)] ?? "application/octet-stream" });
    response.end(content);
  } catch {
    response.writeHead(404).end();
  }
}).listen(0, "127.0.0.1");
await once(server, "listening");

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  page.on("console", (message) => message.type() === "log" && console.log(message.text()));
  await page.exposeFunction("tellFromPage", tell);
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.evaluate((isTrial) => (globalThis.BENCH_TRIAL = isTrial), process.env.BENCH_TRIAL);
  console.log(`\nIn Chromium ${browser.version()}`);
  await page.evaluate('import("/race.js").then(() => {})');
} finally {
  await browser.close();
  server.close().closeAllConnections();
}
