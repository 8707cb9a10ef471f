import { showBytes } from "../../core/index.js";
import type { Scope, Span } from "../../engine/index.js";
import { SPARE_BYTES } from "../powers.js";
import { readIntoEngine, type Reading } from "./content.js";
import { invalidFile, type SourceFile } from "./file.js";

export const NEWLINE = 0x0a;

const LONGEST_LINE_BYTES = 2 ** 20;

/**
 * A text file, gzipped or not, in chunks of whole lines that all end in a newline. Each lasts until the next is asked
 * for, and is followed by at least `SPARE_BYTES` of the engine's memory.
 */
export async function* readLineChunks(
  scope: Scope,
  reading: Reading,
  file: SourceFile,
): AsyncGenerator<Span<Uint8Array>> {
  // Only a line that lies across two pieces is copied.
  const line = scope.reserve(Uint8Array, LONGEST_LINE_BYTES + SPARE_BYTES);
  let filled = 0;
  function extendLine(bytes: Uint8Array): void {
    if (filled + bytes.length >= LONGEST_LINE_BYTES) {
      const problem = `has a line of more than ${showBytes(LONGEST_LINE_BYTES)}. It must be text, with LF or CRLF line ends.`;
      throw invalidFile(reading.caller, file, problem);
    }
    line.view.set(bytes, filled);
    filled += bytes.length;
  }

  for await (const piece of readIntoEngine(scope, reading, file)) {
    const [start, end] = [filled > 0 ? piece.view.indexOf(NEWLINE) + 1 : 0, piece.view.lastIndexOf(NEWLINE) + 1];
    if (start > 0) {
      extendLine(piece.view.subarray(0, start));
      yield line.part(0, filled);
      filled = 0;
    }
    if (end > start) yield piece.part(start, end);
    extendLine(piece.view.subarray(end));
  }
  if (filled === 0) return;
  line.view[filled++] = NEWLINE;
  yield line.part(0, filled);
}
