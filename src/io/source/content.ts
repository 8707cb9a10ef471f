// The bytes of a file, as they are stored or inflated, with any failure in the library's words.
import { EigengeneError } from "../../core/index.js";
import { type Scope, type Span, withScopeAsync } from "../../engine/index.js";
import { SPARE_BYTES } from "../powers.js";
import { damagedFile, inaccessible, type SourceFile } from "./file.js";
import { HEAD_BYTES } from "./format.js";
import { gunzip, STEP_BYTES } from "./gunzip.js";

/** Who is reading, for messages, and what can stop a download. */
export interface Reading {
  caller: string;
  signal?: AbortSignal;
}

export async function* readStored(
  { caller, signal }: Reading,
  file: SourceFile,
  mayReuse = false,
): AsyncGenerator<Uint8Array> {
  try {
    yield* file.read(signal, mayReuse);
  } catch (cause) {
    throw cause instanceof EigengeneError ? cause : inaccessible(caller, file.name, cause);
  }
}

const GZIP_SIGNATURE = [0x1f, 0x8b];

/** Reads the stored bytes in one of two ways, by whether they start as gzip does, whatever the file is called. */
async function* readEither<Piece>(
  reading: Reading,
  file: SourceFile,
  mayReuse: boolean,
  ways: Record<"plain" | "gzip", (chunks: AsyncGenerator<Uint8Array>) => AsyncIterable<Piece>>,
): AsyncGenerator<Piece> {
  const chunks = readStored(reading, file, mayReuse);
  const first: Uint8Array[] = [];
  const start: number[] = [];
  async function* all(): AsyncGenerator<Uint8Array> {
    yield* first.splice(0);
    yield* chunks;
  }
  try {
    while (start.length < GZIP_SIGNATURE.length) {
      const { done, value } = await chunks.next();
      if (done) break;
      first.push(value.length < GZIP_SIGNATURE.length ? Uint8Array.from(value) : value);
      start.push(...value.subarray(0, GZIP_SIGNATURE.length));
    }
    yield* GZIP_SIGNATURE.every((byte, at) => start[at] === byte) ? ways.gzip(all()) : ways.plain(all());
  } catch (error) {
    throw damagedFile(reading.caller, file, "gzip file", error);
  } finally {
    // Not awaited, since cancelling a download may wait for its server.
    chunks.return(undefined).catch(() => undefined);
  }
}

/** The bytes, inflated if they are gzipped. */
export function readContent(reading: Reading, file: SourceFile): AsyncGenerator<Uint8Array> {
  const gzip = (chunks: AsyncIterator<Uint8Array>): AsyncIterable<Uint8Array> =>
    withScopeAsync(reading.caller, async function* (scope) {
      for await (const piece of gunzip(scope, chunks)) yield piece.download();
    });
  return readEither(reading, file, false, { plain: (chunks) => chunks, gzip });
}

/** As `readContent`, for kernels. Each piece lasts until the next is asked for. */
export function readIntoEngine(scope: Scope, reading: Reading, file: SourceFile): AsyncGenerator<Span<Uint8Array>> {
  async function* plain(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Span<Uint8Array>> {
    const buffer = scope.reserve(Uint8Array, STEP_BYTES + SPARE_BYTES);
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += STEP_BYTES) {
        const part = chunk.subarray(at, at + STEP_BYTES);
        buffer.view.set(part);
        yield buffer.part(0, part.length);
      }
    }
  }
  return readEither(reading, file, true, { plain, gzip: (chunks) => gunzip(scope, chunks) });
}

/** The first bytes, a character for each. */
export function headOf(bytes: Uint8Array): string {
  // Spreading them takes seven times as long.
  return Reflect.apply(String.fromCharCode, undefined, bytes.subarray(0, HEAD_BYTES));
}

/** The same for bytes in chunks. */
export async function readHead(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<string> {
  let head = "";
  for await (const bytes of chunks) {
    head += headOf(bytes);
    if (head.length >= HEAD_BYTES) break;
  }
  return head;
}
