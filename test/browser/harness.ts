// A real Chromium, and a loopback server for it.
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The browser that CHROMIUM names, or else the one on the PATH. */
export function launchChromium() {
  const onPath = process.env.PATH!.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM || onPath.find(existsSync);
  if (!executablePath)
    throw new Error("Put chromium on the PATH, or set CHROMIUM to the path of a Chromium or Chrome.");
  return chromium.launch({ executablePath });
}

export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** Serves texts by their paths, all with the same headers. "/" is a page and the others are scripts. */
export async function serve(texts, headers) {
  const server = createServer(({ url }, response) => {
    const type = url === "/" ? "text/html" : "text/javascript";
    response.writeHead(url! in texts ? 200 : 404, { ...headers, "Content-Type": `${type}; charset=utf-8` });
    response.end(texts[url!]);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, close };
}
