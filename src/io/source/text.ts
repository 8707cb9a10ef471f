// From bytes in any encoding that TextDecoder knows to UTF-8.
import { say, set } from "../../core/index.js";
import { encodingOf } from "./encoding.js";
import type { Refusal } from "./file.js";

/** The encoding is judged by the first piece that is not ASCII, and the next. */
const PIECE_BYTES = 2 ** 16;

const REMEDIES = [
  "save it as UTF-8",
  say`${set("encoding")} to the one that it has, such as "shift_jis" or "macintosh"`,
];

/** The encodings in which a piece of ASCII, after another byte of it, is just that. */
const EXTENDING_ASCII = ["utf-8", "windows-1252"];

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

const [NEWLINE, RETURN] = [0x0a, 0x0d];

let utf8: TextDecoder | undefined;

/** The text of a file as UTF-8 without a byte order mark, in pieces that may end within a character. */
export async function* asUtf8(
  content: AsyncIterable<Uint8Array>,
  refusal: Refusal,
  encoding?: string,
): AsyncGenerator<Uint8Array> {
  const pieces = inPieces(content);
  const sample = encoding ? [] : yield* leadingAscii(pieces);
  if (!encoding && sample.length === 0) return;
  const start = joinBytes(sample);
  const hasMark = BYTE_ORDER_MARK.every((byte, at) => start[at] === byte);
  const label = encoding ?? (hasMark ? "utf-8" : await usualEncoding(start, refusal));
  const decoder = new TextDecoder(label, { fatal: !encoding });
  const encoder = new TextEncoder();
  // Where a faulty byte is an error, and is not to be replaced, UTF-8 need only be checked.
  const isUtf8 = decoder.fatal && decoder.encoding === "utf-8";
  let isAfterAscii = false;
  const convert = (bytes?: Uint8Array): Uint8Array => {
    if (bytes && isAfterAscii && isAscii(bytes)) return bytes;
    isAfterAscii = EXTENDING_ASCII.includes(decoder.encoding) && (bytes?.at(-1) ?? 0) < 0x80;
    try {
      // Only as a stream does Node 20 read the bytes 0x80 to 0x9F of Windows-1252, such as the euro sign.
      const text = decoder.decode(bytes, { stream: bytes !== undefined });
      return isUtf8 && bytes ? bytes : encoder.encode(text);
    } catch {
      throw refusal(`starts as ${decoder.encoding}, but has bytes that are not.`, REMEDIES);
    }
  };
  yield convert(start).subarray(hasMark ? BYTE_ORDER_MARK.length : 0);
  for await (const bytes of pieces) yield convert(bytes);
  yield convert();
}

/** Only the encodings that Excel writes are read unasked. Among the others, a guess from a table is too often wrong. */
async function usualEncoding(sample: Uint8Array, refusal: Refusal): Promise<string> {
  const label = await encodingOf(sample);
  if (label.startsWith("utf-16")) return label;
  if (sample.includes(0)) throw refusal("is not text: it has bytes of zero.", REMEDIES);
  if (EXTENDING_ASCII.includes(label)) return label;
  const problem = say`is not text in UTF-8, UTF-16 or Windows-1252, but seems to be in ${{ encoding: label }}.`;
  throw refusal(problem, REMEDIES);
}

async function* inPieces(content: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of content) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) yield chunk.subarray(at, at + PIECE_BYTES);
  }
}

/** ASCII says nothing of the encoding, and needs none. Returns the first piece that is not, with a piece's worth more. */
async function* leadingAscii(pieces: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array, Uint8Array[]> {
  const sample: Uint8Array[] = [];
  for (let following = 0; following < PIECE_BYTES;) {
    const next = await pieces.next();
    if (next.done) break;
    if (sample.length > 0) following += next.value.length;
    if (sample.length > 0 || !isAscii(next.value)) sample.push(next.value);
    else yield next.value;
  }
  return sample;
}

/** Whether every byte is from 1 to 127. A zero may be half of a character of UTF-16. */
function isAscii(bytes: Uint8Array): boolean {
  const text = decodeUtf8(bytes);
  return text.length === bytes.length && !text.includes("\0") && !text.includes("\ufffd");
}

/** For whole characters from the middle of a text, where a byte order mark is a character like any other. */
export function decodeUtf8(bytes: Uint8Array): string {
  return (utf8 ??= new TextDecoder("utf-8", { ignoreBOM: true })).decode(bytes);
}

export function lengthOf(pieces: Uint8Array[]): number {
  return pieces.reduce((total, piece) => total + piece.length, 0);
}

export function joinBytes(pieces: Uint8Array[], joined: Uint8Array = new Uint8Array(lengthOf(pieces))): Uint8Array {
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

export function lastLineEnd(bytes: Uint8Array): number {
  return bytes.findLastIndex((byte) => byte === NEWLINE || byte === RETURN);
}

/** The text after its first `count` lines, which may end in LF, CRLF or CR. */
export async function* withoutLines(pieces: AsyncIterable<Uint8Array>, count: number): AsyncGenerator<Uint8Array> {
  let isAfterReturn = false;
  for await (const piece of pieces) {
    let at = 0;
    for (; at < piece.length && (count > 0 || (isAfterReturn && piece[at] === NEWLINE)); at++) {
      if (piece[at] === RETURN || (piece[at] === NEWLINE && !isAfterReturn)) count--;
      isAfterReturn = piece[at] === RETURN;
    }
    if (at === piece.length) continue;
    isAfterReturn = false;
    yield piece.subarray(at);
  }
}
