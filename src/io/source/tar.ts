// The files of a tar archive, gzipped or not. modern-tar parses it as a stream, and nothing is written to disk.
import type { ParsedTarEntry } from "modern-tar";
import type { AsyncSteps } from "../../core/index.js";
import { downloaded } from "../../core/index.js";
import { readContent, type Reading } from "./content.js";
import { damagedFile, fileInArchive, readStream, type SourceFile, streamOf } from "./file.js";

/** An archive can only be read from its start, so small files are kept as it is listed, to spare a pass for each. */
const KEPT_BYTES = { each: 2 ** 24, all: 2 ** 26 };

/** The files that `isWanted` picks. Of several with one name the last counts, as when they are unpacked. */
export async function* filesInTar(
  reading: Reading,
  archive: SourceFile,
  isWanted: (path: string) => boolean,
): AsyncSteps<SourceFile[]> {
  const files = new Map<string, SourceFile>();
  let room = KEPT_BYTES.all;
  for await (const { index, header, content } of readEntries(reading, archive)) {
    const path = header.name.replace(/^(\.?\/)+/, "");
    const isListed = header.type === "file" && isWanted(path);
    const kept: Uint8Array[] | undefined = isListed && header.size <= Math.min(KEPT_BYTES.each, room) ? [] : undefined;
    if (kept) room -= header.size;
    for await (const bytes of content) {
      // A copy, since a view would keep all that was inflated with it.
      kept?.push(new Uint8Array(bytes));
      yield { step: "read", done: 0, total: 1 };
    }
    async function* read(): AsyncGenerator<Uint8Array> {
      yield* kept ?? readAgain(reading, archive, index);
    }
    if (isListed) files.set(path, fileInArchive(archive, path, read));
  }
  return [...files.values()];
}

async function* readAgain(reading: Reading, archive: SourceFile, wanted: number): AsyncGenerator<Uint8Array> {
  for await (const { index, content } of readEntries(reading, archive)) {
    for await (const bytes of content) {
      reading.signal?.throwIfAborted();
      if (index === wanted) yield bytes;
    }
    if (index === wanted) return;
  }
}

interface TarEntry extends Pick<ParsedTarEntry, "header"> {
  index: number;
  /** It must be read to its end before the next entry is asked for. */
  content: AsyncIterable<Uint8Array>;
}

async function* readEntries(reading: Reading, archive: SourceFile): AsyncGenerator<TarEntry> {
  async function* explained<Item>(stream: ReadableStream<Item>): AsyncGenerator<Item> {
    try {
      yield* readStream(stream);
    } catch (error) {
      throw damagedFile(reading.caller, archive, "tar archive", error);
    }
  }

  const { createTarDecoder } = await downloaded("tar archives", import("modern-tar"));
  const chunks = readContent(reading, archive);
  const bytes = streamOf(chunks);
  try {
    let index = 0;
    for await (const { header, body } of explained(bytes.pipeThrough(createTarDecoder({ strict: true })))) {
      yield { index: index++, header, content: explained(body) };
    }
  } finally {
    // Not awaited, since a read may be waiting for a server.
    chunks.return(undefined).catch(() => undefined);
  }
}
