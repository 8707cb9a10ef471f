import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** Starts a loopback server that lasts until the test ends, and returns its origin. */
export async function serve(respond) {
  const server = createServer(respond).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
