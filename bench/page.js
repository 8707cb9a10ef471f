// A cross-origin isolated page of Chromium (on the PATH, or in CHROMIUM).
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { extname } from "node:path";
import { chromium } from "playwright-core";

const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
const TYPES = { "": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Opens the root of a site whose files `contentAt(path)` gives, and calls `use(page, version)`. */
export async function withPage(contentAt, use) {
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
  // A temporary profile on disk, as a user has. Playwright's usual one is private, and keeps a site's files in memory.
  const profile = await chromium.launchPersistentContext("", { executablePath });
  try {
    const page = await profile.newPage();
    page.on("console", (message) => message.type() === "log" && console.log(message.text()));
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return await use(page, profile.browser().version());
  } finally {
    await profile.close();
    server.close().closeAllConnections();
  }
}
