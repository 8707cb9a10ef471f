// Turns a chunk of a Matrix Market file's body into entries. The kernel does nearly all; what it leaves is done here.
import * as kernels from "#generated/kernels";
import { CURSOR_BYTES } from "#generated/kernels";
import { show } from "../../core/index.js";
import type { Scope, Span } from "../../engine/index.js";
import { reserveEntries, type Entries } from "../entries.js";
import { uploadPowers } from "../powers.js";
import { NEWLINE } from "../source/lines.js";
import type { LineFault, MarketHeader } from "./header.js";

/** The text of a task. */
const PIECE_BYTES = 2 ** 15;

/** Fortran writes the exponent with a D. */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([ed][+-]?\d+)?$/i;

function cutAtLines(chunk: Uint8Array): number[] {
  const cuts = [0];
  for (let at = 0; at < chunk.length; cuts.push(at)) at = chunk.indexOf(NEWLINE, at + PIECE_BYTES) + 1 || chunk.length;
  return cuts;
}

/** A number in any of the spellings that Matrix Market files have, or `undefined` for anything else. */
function readNumber(word: string): number | undefined {
  if (DECIMAL.test(word)) return Number(word.replace(/d/i, "e"));
  if (/^[+-]?inf(inity)?$/i.test(word)) return word.startsWith("-") ? -Infinity : Infinity;
  return /^[+-]?nan?$/i.test(word) ? NaN : undefined;
}

/** Why the kernel refused a line. */
function explainLine(line: string, { format, field, rows, cols }: MarketHeader): string {
  const wanted = [...(format === "array" ? [] : ["row", "column"]), ...(field === "pattern" ? [] : ["value"])];
  const words = line.split(/[ \t]+/);
  const axis = [rows, cols].findIndex((size, at) => {
    const index = readNumber(words[at]) ?? NaN;
    return !Number.isInteger(index) || index < 1 || index > size;
  });
  if (words.length !== wanted.length || axis < 0 || format === "array") {
    return `expected an entry (${wanted.join(", ")}), but found ${show(line)}. The file may be truncated or damaged.`;
  }
  return `the ${wanted[axis]} is ${show(words[axis])}, but the header allows whole numbers from 1 to ${[rows, cols][axis]}.`;
}

/** The entries of a chunk as they are listed, and the number of its lines. `fault` counts lines from the chunk's first. */
export function parseChunk(
  scope: Scope,
  text: Span<Uint8Array>,
  header: MarketHeader,
  fault: LineFault,
): { entries: Entries; lines: number } {
  const cuts = cutAtLines(text.view);
  const pieces = cuts.length - 1;
  const [counts, unread, stops] = Array.from({ length: 3 }, () => scope.allocate(Int32Array, pieces));
  const textJob = { text, cuts: scope.upload(Int32Array, cuts), counts };
  scope.parallel(kernels.countLines, textJob, { items: pieces, grain: 1, work: text.length / 4 });

  const firstEntries = [0];
  for (const count of counts.view) firstEntries.push(firstEntries[firstEntries.length - 1] + count);
  const lines = firstEntries[pieces];
  const entries = reserveEntries(scope, lines);
  const spellings = scope.reserve(Int32Array, lines);
  const layout = { ...header, hasIndices: header.format === "coordinate", hasValue: header.field !== "pattern" };
  const results = { entries, firstEntries: scope.upload(Int32Array, firstEntries), spellings, unread, stops };
  const plan = { items: pieces, grain: 1, work: 2 * text.length, scratchBytes: CURSOR_BYTES };
  scope.parallel(kernels.parseMarket, { ...textJob, ...layout, ...results, powers: uploadPowers(scope) }, plan);

  const chunk = text.view;
  let count = 0;
  for (const [piece, length] of counts.view.entries()) {
    const [first, end] = [firstEntries[piece], firstEntries[piece] + length];
    if (unread.view[piece] > 0) {
      readHardValues(
        chunk.subarray(0, cuts[piece + 1]),
        spellings.view.subarray(first, end),
        entries.values.view.subarray(first, end),
        fault,
      );
    }
    const stop = stops.view[piece];
    if (stop < cuts[piece + 1]) {
      const line = new TextDecoder().decode(chunk.slice(stop, chunk.indexOf(NEWLINE, stop)));
      throw fault(lineAt(chunk, stop), explainLine(line.trim(), header));
    }
    // Blank lines and comments leave gaps between the pieces' entries.
    if (first > count) {
      for (const { view } of [entries.rows, entries.cols, entries.values]) view.copyWithin(count, first, end);
    }
    count += length;
  }
  return { entries: { ...entries, count }, lines };
}

function lineAt(chunk: Uint8Array, offset: number): number {
  return chunk.subarray(0, offset).reduce((line, byte) => line + Number(byte === NEWLINE), 1);
}

/** Reads the values that the kernel left as NaN: those of many digits, infinite or missing ones, and malformed ones. */
function readHardValues(text: Uint8Array, spellings: Int32Array, values: Float64Array, fault: LineFault): void {
  const start = spellings[values.findIndex(Number.isNaN)];
  // This decoding has a character for each byte, so that offsets carry over.
  const characters = new TextDecoder("latin1").decode(text.slice(start));
  for (let entry = 0; entry < values.length; entry++) {
    if (!Number.isNaN(values[entry])) continue;
    const at = spellings[entry] - start;
    const word = characters.slice(at, characters.indexOf("\n", at)).trim();
    const value = readNumber(word);
    if (value === undefined) {
      throw fault(lineAt(text, spellings[entry]), `the value ${show(word)} is not a number such as 3, -0.5 or 1e-8.`);
    }
    values[entry] = value;
  }
}
