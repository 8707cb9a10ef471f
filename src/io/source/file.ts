import {
  countOf,
  EigengeneError,
  type ErrorCode,
  fact,
  inCode,
  isMention,
  nodeModule,
  type Phrase,
  say,
  type Words,
  wordsOf,
} from "../../core/index.js";

/** A file, wherever it is kept. */
export interface SourceFile {
  /** Its path or address with `/` between folders, or whatever else messages should call it. */
  name: string;
  /** Its path, its address, or the thing itself. A file in an archive has none. */
  origin?: string | URL | Blob | Uint8Array;
  /** Its bytes as they are stored, from the start. With `mayReuse`, each chunk may overwrite the last. */
  read(signal?: AbortSignal, mayReuse?: boolean): AsyncIterable<Uint8Array>;
}

/** Large, so that what is parsed from one read is worth sharing among threads. */
const READ_BYTES = 2 ** 22;

/** Such a file is read at once, in less time than it takes to hand the work to another thread. */
const SMALL_FILE_BYTES = 2 ** 18;

/** Makes an error about one file. `problem` is whole sentences that follow its name. The usual code is "invalid-file". */
export type Refusal = (problem: Words, remedies?: Words[], code?: ErrorCode) => EigengeneError;

/** The remedy for a file that is cut off or damaged. */
export const COPY_AGAIN = "copy or download it again";

/** The fact `file`, which tells a program which of its files is meant. */
export function fileName(name: string): Phrase {
  return fact("file", name, name);
}

/** The fact `limit`, as in "1,000 rows". */
export function limitOf(limit: number, noun: string): Phrase {
  return fact("limit", limit, countOf(limit, noun));
}

export function refusalOf(caller: string, name: string): Refusal {
  return (problem, remedies, code = "invalid-file") =>
    new EigengeneError(code, caller, say`${fileName(name)} ${problem}`, remedies);
}

/**
 * For a reader that has only some of the options of a table. Remedies that need any other are left out or, with
 * `elsewhere`, told to programmers after those words.
 */
export function offering(refusal: Refusal, options: string[], elsewhere?: string): Refusal {
  const isOffered = (remedy: Words): boolean =>
    [remedy].flat().every((piece) => !isMention(piece) || options.includes(piece.option));
  return (problem, remedies = [], code) => {
    const others = remedies.filter((remedy) => !isOffered(remedy)).map(wordsOf);
    const advice = elsewhere && others.length > 0 ? [inCode(`${elsewhere} ${others.join(", or ")}`)] : [];
    return refusal(problem, [...remedies.filter(isOffered), ...advice], code);
  };
}

/** A fault in a file's content. */
export function invalidFile(
  caller: string,
  { name }: SourceFile,
  problem: Words,
  ...remedies: Words[]
): EigengeneError {
  return refusalOf(caller, name)(problem, remedies);
}

/** For a failure of whatever unpacks a `kind` of file. An error that already says what is wrong stays as it is. */
export function damagedFile(caller: string, file: SourceFile, kind: string, error: unknown, part = ""): EigengeneError {
  if (error instanceof EigengeneError) return error;
  return invalidFile(
    caller,
    file,
    `is a truncated or damaged ${kind} (${part}${(error as Error).message}).`,
    COPY_AGAIN,
  );
}

export function inaccessible(caller: string, name: string, cause: unknown): EigengeneError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const problem = say`${fileName(name)} ${code === "ENOENT" ? "does not exist" : `cannot be read (${message})`}.`;
  return new EigengeneError("file-access", caller, problem, ["check its name and place"], { cause });
}

export function fileAtPath(path: string): SourceFile {
  return {
    name: nodeModule?.("node:path").sep === "\\" ? path.replaceAll("\\", "/") : path,
    origin: path,
    async *read(_, mayReuse): AsyncGenerator<Uint8Array> {
      if (!nodeModule) throw new Error("only Node has paths: pass a File or a URL");
      const fs = nodeModule("node:fs");
      const stats = fs.statSync(path);
      if (stats.isFile() && stats.size <= SMALL_FILE_BYTES) return yield new Uint8Array(fs.readFileSync(path));
      const file = await nodeModule("node:fs/promises").open(path);
      try {
        // New buffers would set off a full collection every few reads.
        const buffer = new Uint8Array(READ_BYTES);
        for (let { bytesRead } = await file.read(buffer); bytesRead > 0; { bytesRead } = await file.read(buffer)) {
          yield mayReuse ? buffer.subarray(0, bytesRead) : buffer.slice(0, bytesRead);
        }
      } finally {
        await file.close();
      }
    },
  };
}

export function fileAtUrl(url: URL): SourceFile {
  return {
    // Without the query, which may hold a token that does not belong in a message.
    name: url.protocol.startsWith("http") ? url.origin + url.pathname : `the ${url.protocol} URL`,
    origin: url,
    async *read(signal): AsyncGenerator<Uint8Array> {
      const { ok, status, body } = await fetch(url, { signal });
      if (ok && body) return yield* readStream(body);
      await body?.cancel();
      throw new Error(`the server answered ${status}`);
    },
  };
}

export function fileOfBlob(blob: Blob): SourceFile {
  const { webkitRelativePath, name } = blob as Partial<File>;
  return { name: webkitRelativePath || name || "the data", origin: blob, read: () => readStream(blob.stream()) };
}

export function fileOfBytes(bytes: Uint8Array): SourceFile {
  return {
    name: "the data",
    origin: bytes,
    async *read(): AsyncGenerator<Uint8Array> {
      yield bytes;
    },
  };
}

export function fileInArchive(archive: SourceFile, path: string, read: SourceFile["read"]): SourceFile {
  return { name: `${archive.name}/${path}`, read };
}

/** The start of a file's name, up to and with its last slash. */
export function folderName(name: string): string {
  return name.slice(0, name.lastIndexOf("/") + 1);
}

export function baseName(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1);
}

/** Safari cannot iterate over a stream by itself. */
export async function* readStream<Item>(stream: ReadableStream<Item>): AsyncGenerator<Item> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

export function streamOf<Item>(items: AsyncIterator<Item>): ReadableStream<Item> {
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await items.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}
