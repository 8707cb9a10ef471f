// Real browsers, and a loopback server for them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join, relative } from "node:path";
import { json } from "node:stream/consumers";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";

/** The program that an environment variable names, or else the one on the PATH. */
export function findProgram(name, variable) {
  const onPath = process.env.PATH!.split(delimiter).map((folder) => join(folder, name));
  const path = process.env[variable] || onPath.find(existsSync);
  if (!path) throw new Error(`Put ${name} on the PATH, or set ${variable} to the path of that browser.`);
  return path;
}

export function launchChromium() {
  return chromium.launch({ executablePath: findProgram("chromium", "CHROMIUM") });
}

/** A new page until the test ends, with a list of all that it and its workers print or throw. */
export async function visit(browser, url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  await page.goto(url);
  return { page, complaints };
}

/** Shows pages in Firefox until the test ends. Playwright cannot drive a stock Firefox, so they must post what they find. */
export function openInFirefox(profile, urls) {
  // Unable to look up a name, it calls no host of its own accord.
  writeFileSync(join(profile, "user.js"), 'user_pref("network.dns.disabled", true);');
  const env = { ...process.env, HOME: profile };
  const flags = ["--headless", "--no-remote", "--profile", profile];
  const firefox = spawn(findProgram("firefox-esr", "FIREFOX"), [...flags, ...urls], { env, stdio: "ignore" });
  const exited = once(firefox, "exit");
  onTestFinished(() => firefox.kill() && exited);
}

export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

const TYPES = {
  "": "text/html",
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/** Serves contents by their paths, all with the same headers. `posted` gives the first JSON that a page posts. */
export async function serve(site, headers) {
  let receive;
  const posted = new Promise((resolve) => (receive = resolve));
  const server = createServer((request, response) => {
    if (request.method === "POST")
      return void json(request)
        .then(receive)
        .then(() => response.end());
    const path = request.url!;
    const content = site[path] ?? site[`${path}index.html`];
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(content === undefined ? 404 : 200, { ...headers, "Content-Type": `${type}; charset=utf-8` });
    response.end(content);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, posted, close };
}

/** A folder's files as a site for `serve`, with `base` in front of each path. */
export function readSite(folder, base = "/") {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [base + relative(folder, path), readFileSync(path)]));
}

/** What `eigengene copy` writes, as a site below `base`. */
export function copiedSite(files, base) {
  return Object.fromEntries([...files].map(([path, content]) => [base + path, content]));
}
