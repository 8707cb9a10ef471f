// The files of one study nearly always have the same lines in the same order, and differ only in their numbers. To check
// that while taking the numbers is ten times as quick as to read each file as a table of its own.
import type { Quantities } from "./formats.js";

const [TAB, LINE_FEED, HASH, POINT, ZERO, NINE] = [0x09, 0x0a, 0x23, 0x2e, 0x30, 0x39];

/** Up to so many characters, a number's digits and its power of ten are exact, and their quotient is rounded rightly. */
const EXACT_LENGTH = 15;

const DECODER = /* @__PURE__ */ new TextDecoder();

/** Reads the files that have exactly the titles and ids of a `model`, which was read as a table. */
export class AlikeReader {
  private readonly model: Quantities;
  /** The header as far as its last title, which may be the sample's name. */
  private readonly header: Uint8Array;
  /** Each id with a tab after it. */
  private readonly ids: Uint8Array;

  constructor(model: Quantities) {
    const encoder = new TextEncoder();
    this.model = model;
    this.header = encoder.encode(model.hasHeader ? `${model.titles.slice(0, -1).join("\t")}\t` : "");
    this.ids = encoder.encode(`${model.ids.join("\t")}\t`);
  }

  /** Nothing, if the file differs in anything but its numbers, or one of those is amiss. */
  read(bytes: Uint8Array): Quantities | undefined {
    const { model, header } = this;
    const lineAfter = (at: number): number => bytes.indexOf(LINE_FEED, at) + 1 || bytes.length;
    let at = 0;
    while (bytes[at] === HASH) at = lineAfter(at);
    if (!header.every((byte, offset) => bytes[at + offset] === byte)) return undefined;
    const values = model.places.map(() => new Float64Array(model.ids.length));
    const targets = model.titles.map((_, col): Float64Array | undefined => values[model.places.indexOf(col)]);
    return this.readLines(bytes, model.hasHeader ? lineAfter(at) : at, targets) ? { ...model, values } : undefined;
  }

  private readLines(bytes: Uint8Array, at: number, targets: (Float64Array | undefined)[]): boolean {
    const { ids, model } = this;
    const [rows, last] = [model.ids.length, targets.length - 1];
    for (let row = 0, inIds = 0; row < rows; row++) {
      do {
        if (bytes[at++] !== ids[inIds]) return false;
      } while (ids[inIds++] !== TAB);
      for (let col = 1; col <= last; col++) {
        const start = at;
        while (at < bytes.length && bytes[at] > LINE_FEED) at++;
        const target = targets[col];
        if (target) {
          target[row] = numberAt(bytes, start, at, model.hasLengths);
          if (!(target[row] >= 0 && target[row] < Infinity)) return false;
        }
        if (bytes[at++] !== (col < last ? TAB : LINE_FEED)) return false;
      }
    }
    return at === bytes.length;
  }
}

/** Among whole counts a point may group digits, which only the reader of tables can judge. */
function numberAt(bytes: Uint8Array, start: number, end: number, mayBeFraction: boolean): number {
  let [digits, divisor, isFraction] = [0, 1, false];
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte >= ZERO && byte <= NINE && end - start <= EXACT_LENGTH) {
      digits = 10 * digits + (byte - ZERO);
      if (isFraction) divisor *= 10;
    } else if (!mayBeFraction) return NaN;
    else if (byte === POINT && at > start && !isFraction) isFraction = true;
    else return Number(DECODER.decode(bytes.subarray(start, end)).trim() || NaN);
  }
  return start < end ? digits / divisor : NaN;
}
