import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.js";
import { COMMAND, runNode } from "../support/processes.js";

const folder = temporaryFolder();
const opened = join(folder, "opened");
let server, address;

beforeAll(async () => {
  for (const opener of ["open", "xdg-open"]) {
    writeFileSync(join(folder, opener), `#!/bin/sh\nprintf %s "$1" > "${opened}"\n`, { mode: 0o755 });
  }
  server = spawn(process.execPath, [COMMAND, "serve", "--port", "0"], { env: { ...process.env, PATH: folder } });
  address = new URL(/http\S+/.exec(String(await once(server.stdout, "data")))![0]);
});
afterAll(() => server.kill());

/** Unlike `fetch`, this sends the path and the headers as they are. */
async function ask(path, options = {}) {
  const [response] = await once(request(address, { path, ...options }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("the page is served on loopback, with the headers that turn threads on", async () => {
  expect(address.hostname).toBe("127.0.0.1");
  expect(await ask("/?from=bookmark")).toMatchObject({
    status: 200,
    body: readFileSync("build/workbench-page/index.html", "utf8"),
    headers: { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" },
  });
  const script = await ask("/main.js", { method: "HEAD" });
  expect([script.body, script.headers["content-type"]]).toEqual(["", "text/javascript; charset=utf-8"]);
});

test.skipIf(process.platform === "win32")("the browser is sent to the printed address", async () => {
  await expect.poll(() => existsSync(opened) && readFileSync(opened, "utf8"), { timeout: 10_000 }).toBe(address.href);
});

test.each(["/../../package.json", "/%2e%2e/node/index.js", "/..\\node\\index.js", "/examples/", "/%", "//"])(
  "%s is not one of the workbench's files",
  async (path) => expect((await ask(path)).status).toBe(404),
);

test("another site's name, and any upload, is refused", async () => {
  expect((await ask("/", { headers: { host: `localhost.example:${address.port}` } })).status).toBe(403);
  expect((await ask("/", { headers: { host: `localhost:${address.port}` } })).status).toBe(200);
  expect((await ask("/", { method: "POST" })).status).toBe(405);
});

test("a port that is taken is a mistake of one line", async () => {
  const { status, stderr } = await runNode([COMMAND, "serve", "--no-open", "--port", address.port], {});
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^eigengene: port \d+ is taken\. .*--port.*\n$/)]);
});
