// Unpacks bzip2 a block at a time, with the decoder of unbzip2-stream.
import { downloaded, exportsOf } from "../../core/index.js";
import { ByteStream } from "./byte-stream.js";

const LEVEL_BYTES = 100_000;

/** The decoder cannot wait for input. A block has at most 900,000 symbols of 20 bits, and its tables. */
const LONGEST_BLOCK_BYTES = 2_400_000;

/** A fault in the file is a plain `Error`. */
export async function* bunzip(chunks: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  const decoder = exportsOf(await downloaded("bzip2", import("unbzip2-stream/lib/bzip2.js")));
  const input = new ByteStream(chunks);
  let [held, heldBits] = [0, 0];
  function bits(count: number | null): number {
    if (count === null) return (heldBits = 0);
    if (count > 24) return (bits(count - 16) << 16) | bits(16);
    for (; heldBits < count; heldBits += 8) held = (held << 8) | input.byte();
    heldBits -= count;
    return (held >>> heldBits) & ((1 << count) - 1);
  }

  let output = new Uint8Array(LEVEL_BYTES);
  let written = 0;
  function put(byte: number): void {
    if (written === output.length) {
      const larger = new Uint8Array(2 * written);
      larger.set(output);
      output = larger;
    }
    output[written++] = byte;
  }

  // Parallel compressors write several streams, one after another.
  while (await input.fill(LONGEST_BLOCK_BYTES)) {
    const work = new Int32Array(LEVEL_BYTES * decoder.header(bits));
    for (let checksum: number | null = 0; checksum !== null; written = 0) {
      await input.fill(LONGEST_BLOCK_BYTES);
      try {
        checksum = decoder.decompress(bits, put, work, work.length, checksum);
      } catch (cause) {
        throw new Error(input.available > 0 ? "it has invalid data" : "it ends too soon", { cause });
      }
      yield output.slice(0, written);
    }
  }
}
