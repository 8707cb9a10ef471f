// From bytes in any encoding to UTF-8. jschardet names the encoding and TextDecoder reads it.
import { say, set } from "../../core/index.js";
import { downloaded } from "../download.js";
import type { Refusal } from "./file.js";

/** The encoding is judged by the first piece that is not ASCII, and the next. */
const PIECE_BYTES = 2 ** 16;

/** The encodings that are read unasked, which are Excel's: jschardet's name for each, and TextDecoder's. */
const LABELS: Partial<Record<string, string>> = {
  "utf-8": "utf-8",
  "UTF-8-SIG": "utf-8",
  // That is, with a byte order mark.
  "UTF-16": "utf-16le",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  "Windows-1252": "windows-1252",
};

/** Those that would pass for Windows-1252. A table has too few words to tell them from each other. */
const RIVALS = ["Windows-1250", "Windows-1251", "Windows-1253", "MacRoman", "CP932", "GB18030", "CP949"];

/** On a word or two of Windows-1252, a rival may score several times as high by chance. */
const CLEAR_LEAD = 8;

/** A lone sign such as µ is no word in any language, and scores less than this in every encoding. */
const NO_EVIDENCE = 0.02;

/** Windows-1252's dashes and curly quotes, which tell no language, where they cannot be a part of a longer character. */
const PUNCTUATION = /(?<![\x80-\xdf])[\x85\x91-\x97](?![\x80-\xff])|(?<=(?:^|[\t-?])[A-Za-z]+)\x92/g;

const BEYOND_ASCII = /[\0\x80-\uffff]/;

/** Fields of ASCII, such as numbers, which would drown the few words that tell. */
const FILLER = /(?<=^|[,;\t])[\t -~]{1,999}[,;\t\r\n]/g;

const REMEDIES = ["save it as UTF-8", say`${set("encoding")} to the one that it has, such as "shift_jis"`];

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
  const decoder = new TextDecoder(encoding ?? (await encodingOf(sample, refusal)), { fatal: !encoding });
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
  const start = joinBytes(sample);
  const hasMark = isUtf8 && BYTE_ORDER_MARK.every((byte, at) => start[at] === byte);
  yield convert(start).subarray(hasMark ? BYTE_ORDER_MARK.length : 0);
  for await (const bytes of pieces) yield convert(bytes);
  yield convert();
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

async function encodingOf(sample: Uint8Array[], refusal: Refusal): Promise<string> {
  // The detector is 0.7 MB, which a page should not have to fetch for text that is plainly UTF-8.
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(joinBytes(sample), { stream: true });
  if (BEYOND_ASCII.test(text) && !/[\0\ufffd]/.test(text)) return "utf-8";

  const { detectAll } = await downloaded("text that is not UTF-8", import("jschardet"));
  const labelOf = (part: string): string | undefined => {
    const guesses = detectAll(part, { detectEncodings: [...Object.keys(LABELS), ...RIVALS], minimumThreshold: 0 });
    const hasOneSign = new Set(part.match(/[\x80-\xff]/g)).size === 1;
    const [sign = "\xa0", ...others] = new Set(part.replace(PUNCTUATION, "").match(/[\x80-\xff]/g));
    const isSparing = (hasOneSign || (others.length === 0 && sign >= "\xa0")) && !part.includes("\0");
    if (isSparing || guesses[0].confidence < NO_EVIDENCE) return "windows-1252";
    const likely = guesses.filter(({ confidence }) => CLEAR_LEAD * confidence >= guesses[0].confidence);
    return likely.map(({ encoding }) => LABELS[encoding ?? ""]).find(Boolean);
  };
  const bytes = sample.flatMap((piece) => Array.from(piece, (byte) => String.fromCharCode(byte))).join("");
  // UTF-16 has zeros, and cannot be cut into lines byte by byte.
  const lines = bytes.includes("\0") ? [bytes] : bytes.split(/^/m).map((line) => line.replace(FILLER, ""));
  const telling = [...new Set(lines.filter((line) => BEYOND_ASCII.test(line)))];
  const label = labelOf(telling.join(""));
  // Any bytes pass for Windows-1252, such as UTF-8 with one that is bad, so its first lines must each agree.
  const isMixed = label === "windows-1252" && telling.slice(0, 20).some((line) => labelOf(line) !== label);
  if (label === "utf-16le" && bytes.startsWith("\xfe\xff")) return "utf-16be";
  if (label && !isMixed) return label;
  throw refusal(`is not text in UTF-8, UTF-16 or Windows-1252 throughout.`, REMEDIES);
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
