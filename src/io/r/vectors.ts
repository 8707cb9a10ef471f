// The lengths, numbers and strings of R's format. Memory is taken as the bytes arrive, never on the word of a length.
import { fact, say, showBytes } from "../../core/index.js";
import type { ByteStream, Parsing } from "../source/byte-stream.js";
import type { Refusal } from "../source/file.js";
import type { RArray, RNumbers } from "./values.js";

/** Of names, annotations and embeddings. */
const MOST_KEPT_BYTES = 2 ** 31;
const LONGEST_STRING_BYTES = 2 ** 24;

/** More than a disk holds. */
const LONGEST_VECTOR = 2 ** 40;

/** About what the heap takes for a string, beyond its characters, and for a reference to one. */
const STRING_BYTES = 64;
const REFERENCE_BYTES = 16;

/** How many numbers are taken at a time. */
export const PIECE_LENGTH = 2 ** 18;

const STRING_TYPE = 9;
const LATIN1_FLAG = 1 << 14;
const UTF8_FLAG = 1 << 15;

const SAVE_LESS = "in R, save an object that holds only the counts and what describes them";

export function arrayFor(type: RNumbers["type"]): Int32ArrayConstructor | Float64ArrayConstructor {
  return type === "double" ? Float64Array : Int32Array;
}

export class VectorReader {
  /** Whether the strings that state no encoding are in Latin-1. */
  isLatin1 = false;
  private readonly input: ByteStream;
  private readonly refusal: Refusal;
  private readonly decoders = { utf8: new TextDecoder(), latin1: new TextDecoder("latin1") };
  /** The last strings of each length. An object repeats the names of its cells many times, and one copy serves all. */
  private readonly earlier = new Map<number, (string | null)[]>();
  private keptBytes = 0;

  constructor(input: ByteStream, refusal: Refusal) {
    this.input = input;
    this.refusal = refusal;
  }

  /** Counts memory that is about to be kept. */
  charge(bytes: number): void {
    this.keptBytes += bytes;
    if (this.keptBytes > MOST_KEPT_BYTES) this.refuse("names, annotations and embeddings", MOST_KEPT_BYTES);
  }

  *integer(): Parsing<number> {
    if (this.input.available < 4) yield 4;
    return this.input.int32();
  }

  *length(): Parsing<number> {
    let length = yield* this.integer();
    if (length === -1) length = (yield* this.integer()) * 2 ** 32 + ((yield* this.integer()) >>> 0);
    if (length < 0 || length > LONGEST_VECTOR) throw new Error(`a vector claims the length ${length}`);
    return length;
  }

  *numbers(type: RNumbers["type"], length: number): Parsing<RArray> {
    const Numbers = arrayFor(type);
    this.charge(length * Numbers.BYTES_PER_ELEMENT);
    let values: RArray = new Numbers(0);
    for (let done = 0; done < length; done += PIECE_LENGTH) {
      const end = Math.min(done + PIECE_LENGTH, length);
      yield* this.input.need((end - done) * Numbers.BYTES_PER_ELEMENT);
      if (end > values.length) {
        const larger = new Numbers(Math.min(4 * end, length));
        larger.set(values);
        values = larger;
      }
      this.input.takeNumbers(values.subarray(done, end));
    }
    return values;
  }

  /** Gives none unless they are kept. */
  *strings(length: number, isKept: boolean): Parsing<(string | null)[]> {
    const strings: (string | null)[] = [];
    const earlier = this.earlier.get(length) ?? [];
    if (isKept) this.charge(length * REFERENCE_BYTES);
    for (let at = 0; at < length; at++) {
      if (this.input.available < 8) yield 8;
      const [flags, bytes] = [this.input.int32(), this.input.int32()];
      if ((flags & 0xff) !== STRING_TYPE || bytes < -1) throw new Error("a string is invalid");
      if (!isKept) yield* this.input.skip(Math.max(bytes, 0));
      else if (bytes === -1) strings.push(null);
      else {
        if (bytes > LONGEST_STRING_BYTES) this.refuse("a string", LONGEST_STRING_BYTES);
        if (this.input.available < bytes) yield bytes;
        const isLatin1 = flags & LATIN1_FLAG || (this.isLatin1 && !(flags & UTF8_FLAG));
        const text = this.decoders[isLatin1 ? "latin1" : "utf8"].decode(this.input.take(bytes));
        if (text !== earlier[at]) this.charge(STRING_BYTES + bytes);
        strings.push(text === earlier[at] ? earlier[at] : text);
      }
    }
    if (isKept) this.earlier.set(length, strings);
    return strings;
  }

  private refuse(what: string, limit: number): never {
    const problem = say`has ${what} of more than the limit of ${fact("limit", limit, showBytes(limit))}, or is damaged.`;
    throw this.refusal(problem, [SAVE_LESS], "limit-exceeded");
  }
}
