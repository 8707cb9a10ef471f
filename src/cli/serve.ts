// `eigengene serve`: the workbench, for this computer only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import type { Command } from "commander";
import { is, readArgument } from "../core/index.js";
import { runAction } from "./action.js";
import { numberFlag, toOption } from "./flags.js";
import { usageError } from "./messages.js";
import { type Files, workbenchFiles } from "./package-files.js";

const LOOPBACK = "127.0.0.1";
const PORT = 7436;

/** A page of another site can reach this port only under a name of its own, which its requests then carry. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const HEADERS = {
  // These two isolate the page, which lets its threads share memory.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-cache",
};

const TEXT = "text/plain; charset=utf-8";

const TYPES: Partial<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": TEXT,
  ".md": TEXT,
};

export function addServeCommand(program: Command): void {
  const command = program
    .command("serve")
    .summary("open the workbench in a browser")
    .description("Serves the workbench to this computer only. The data that you drop on it stays in the browser.")
    .addOption(toOption("port", numberFlag(`the port to listen on, or 0 for any that is free (default: ${PORT})`)))
    .option("--no-open", "only print the address");
  command.action((flags: { port?: number; open: boolean }) =>
    runAction(command, async () => {
      const address = await listen(
        readArgument("serve", "--port", flags.port, is.integer({ min: 0, max: 65_535 }).or(PORT)),
      );
      console.log(`The workbench is at ${address} (Ctrl-C stops it).`);
      if (flags.open) openBrowser(address);
    }),
  );
}

async function listen(port: number): Promise<string> {
  const { createServer } = await import("node:http");
  // Every file is read at the start, so no request ever names a path on the disk.
  const site = workbenchFiles();
  const server = createServer((request, response) => respond(site, request, response)).listen(port, LOOPBACK);
  await once(server, "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const problem = code === "EADDRINUSE" ? "is taken" : `cannot be used (${code})`;
    throw usageError(`port ${port} ${problem}. Choose another with --port, or any free one with --port 0.`);
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
}

function respond(site: Files, request: IncomingMessage, response: ServerResponse): void {
  function send(status: number, content: Buffer | string, type = TEXT): void {
    const own = { Allow: "GET, HEAD", "Content-Type": type, "Content-Length": Buffer.byteLength(content) };
    response.writeHead(status, { ...HEADERS, ...own }).end(content);
  }
  if (!OWN_HOST.test(request.headers.host ?? "")) return send(403, `Use the address ${LOOPBACK} or localhost.`);
  if (request.method !== "GET" && request.method !== "HEAD") return send(405, "This server takes nothing in.");
  const path = (request.url ?? "").split("?")[0].replace(/^\/$/, "/index.html");
  const content = site.get(path.slice(1));
  if (content) send(200, content, TYPES[extname(path)] ?? "application/octet-stream");
  else send(404, "The workbench has no such file.");
}

function openBrowser(address: string): void {
  const opener = { darwin: "open", win32: "explorer" }[process.platform as string] ?? "xdg-open";
  // Where there is no browser to open, the printed address is enough.
  spawn(opener, [address], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
