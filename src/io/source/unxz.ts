// Unpacks xz with xz-decompress. That takes one stream at a time, so a second waits until the first is closed.
import { downloaded, EigengeneError, exportsOf } from "../../core/index.js";
import { streamOf } from "./file.js";

/** A fault in the file is a plain `Error`. */
export async function* unxz(chunks: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { XzReadableStream } = exportsOf(await downloaded("xz", import("xz-decompress")));
  const reader = new XzReadableStream(streamOf(chunks)).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } catch (cause) {
    throw cause instanceof EigengeneError ? cause : new Error("it ends too soon or has invalid data", { cause });
  } finally {
    // This throws where the decoder has already come to the end.
    await reader.cancel().catch(() => undefined);
  }
}
