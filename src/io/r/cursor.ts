// Reads the long vectors that the parser passed over, by going through the file again.
import type { AsyncSteps } from "../../core/index.js";
import { ByteStream } from "../source/byte-stream.js";
import type { Reading } from "../source/content.js";
import { readUnpacked, type RFile } from "./content.js";
import type { RArray, RNumbers } from "./values.js";
import { arrayFor, PIECE_LENGTH } from "./vectors.js";

/** It is quickest for vectors in the order of the file, since going back means starting again. It must be closed. */
export class Cursor {
  private readonly open: () => AsyncGenerator<Uint8Array>;
  private chunks: AsyncGenerator<Uint8Array> | undefined;
  private input: ByteStream | undefined;

  constructor(reading: Reading, file: RFile) {
    this.open = () => readUnpacked(reading, file);
  }

  /** At most `PIECE_LENGTH` values from `start` on. */
  async *piece({ type, length, content }: RNumbers, start: number): AsyncSteps<RArray> {
    const end = Math.min(start + PIECE_LENGTH, length);
    if (typeof content === "function") return content().subarray(start, end);
    const values = new (arrayFor(type))(end - start);
    const position = content + start * values.BYTES_PER_ELEMENT;
    if (this.input && this.input.position > position) await this.close();
    const input = (this.input ??= new ByteStream((this.chunks = this.open())));
    yield* input.run(input.skip(position - input.position));
    yield* input.run(input.need(values.byteLength));
    input.takeNumbers(values);
    return values;
  }

  async close(): Promise<void> {
    this.input = undefined;
    await this.chunks?.return(undefined);
  }
}
