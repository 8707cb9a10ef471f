// Bytes that come in chunks, for a parser that takes a few at a time. Numbers are big-endian.
import type { AsyncSteps } from "../../core/index.js";
import { joinBytes } from "./text.js";

/** A parser that yields how many bytes it must have before it can go on. So it pays for waiting only once a chunk. */
export type Parsing<Result> = Generator<number, Result, void>;

export class ByteStream {
  private readonly chunks: AsyncIterator<Uint8Array>;
  private bytes: Uint8Array = new Uint8Array(0);
  private view: DataView = new DataView(this.bytes.buffer);
  private at = 0;
  private dropped = 0;

  constructor(chunks: AsyncIterator<Uint8Array>) {
    this.chunks = chunks;
  }

  /** How many bytes have been taken. */
  get position(): number {
    return this.dropped + this.at;
  }

  /** How many can be taken without waiting. */
  get available(): number {
    return this.bytes.length - this.at;
  }

  /** Waits for so many bytes, or for the last. Says whether there are any. */
  async fill(wanted: number): Promise<boolean> {
    const parts = this.available > 0 ? [this.bytes.subarray(this.at)] : [];
    let length = this.available;
    while (length < wanted) {
      const { done, value } = await this.chunks.next();
      if (done) break;
      parts.push(value);
      length += value.length;
    }
    this.dropped += this.at;
    this.at = 0;
    this.bytes = parts.length === 1 ? parts[0] : joinBytes(parts);
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, length);
    return length > 0;
  }

  /** Feeds a parser to its end. */
  async *run<Result>(parser: Parsing<Result>): AsyncSteps<Result> {
    for (let next = parser.next(); ; next = parser.next()) {
      if (next.done) return next.value;
      await this.fill(next.value);
      if (this.available < next.value) throw new Error("it ends too soon");
      yield { step: "read", done: 0, total: 1 };
    }
  }

  *need(bytes: number): Parsing<void> {
    if (this.available < bytes) yield bytes;
  }

  *skip(bytes: number): Parsing<void> {
    let left = bytes;
    while (left > this.available) {
      left -= this.available;
      this.at = this.bytes.length;
      yield 1;
    }
    this.at += left;
  }

  byte(): number {
    return this.view.getUint8(this.at++);
  }

  int32(): number {
    return this.view.getInt32((this.at += 4) - 4);
  }

  take(length: number): Uint8Array {
    return this.bytes.subarray(this.at, (this.at += length));
  }

  takeNumbers(target: Int32Array | Float64Array): void {
    const { view, at } = this;
    if (target instanceof Int32Array) for (let i = 0; i < target.length; i++) target[i] = view.getInt32(at + 4 * i);
    else for (let i = 0; i < target.length; i++) target[i] = view.getFloat64(at + 8 * i);
    this.at += target.byteLength;
  }
}
