import { nodeModule } from "../../core/index.js";
import { gunzipInBrowser } from "./gunzip-browser.js";

/** What Node inflates at a time, on another thread, while this one works on the piece before. */
const INFLATED_BYTES = 2 ** 21;

const SIGNATURE = [0x1f, 0x8b];

/** The bytes as they are, or inflated if they start as gzip does, whatever the file is called. */
export async function* gunzipIfNeeded(chunks: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
  const first: Uint8Array[] = [];
  const start: number[] = [];
  async function* all(): AsyncGenerator<Uint8Array> {
    yield* first.splice(0);
    yield* chunks;
  }
  try {
    while (start.length < SIGNATURE.length) {
      const { done, value } = await chunks.next();
      if (done) break;
      first.push(value);
      start.push(...value.subarray(0, SIGNATURE.length));
    }
    yield* SIGNATURE.every((byte, at) => start[at] === byte) ? gunzip(all()) : all();
  } finally {
    // Not awaited: the inflater reads ahead, and that read may be waiting for a server.
    chunks.return(undefined).catch(() => undefined);
  }
}

function gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  if (!nodeModule) return gunzipInBrowser(chunks);
  const options = {
    chunkSize: INFLATED_BYTES,
    readableHighWaterMark: 2 * INFLATED_BYTES,
    writableHighWaterMark: 4 * INFLATED_BYTES,
  };
  // An error of either stream comes out of the iteration, so the callback has nothing to do.
  return nodeModule("node:stream").pipeline(chunks, nodeModule("node:zlib").createGunzip(options), () => undefined);
}
