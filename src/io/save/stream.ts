// Writing to a pipe, a device or an open descriptor.
import type { Destination } from "./destination.js";
import { systemCode, node } from "./node.js";
import type { Content } from "./saver.js";

const MILLISECONDS_BETWEEN_TRIES = 2;

/** It waits for a pipe's reader as long as a shell would, but without blocking, so that `signal` can end the wait. */
export async function writeStream(destination: Destination, content: Content, signal?: AbortSignal): Promise<void> {
  const fs = node("node:fs");
  async function whenReady(notReady: string | undefined, attempt: () => number): Promise<number> {
    for (;;) {
      signal?.throwIfAborted();
      try {
        return attempt();
      } catch (error) {
        if (systemCode(error) !== notReady) throw error;
      }
      await node("node:timers/promises").setTimeout(MILLISECONDS_BETWEEN_TRIES);
    }
  }

  const open = (): number => fs.openSync(destination.path, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
  const noReaderYet = destination.existing?.isFIFO() ? "ENXIO" : undefined;
  const descriptor = destination.descriptor ?? (await whenReady(noReaderYet, open));
  try {
    for await (const piece of content) {
      const bytes = typeof piece === "string" ? Buffer.from(piece) : piece;
      for (let done = 0; done < bytes.length;) {
        done += await whenReady("EAGAIN", () => fs.writeSync(descriptor, bytes, done));
      }
    }
  } finally {
    if (destination.descriptor === undefined) fs.closeSync(descriptor);
  }
}
