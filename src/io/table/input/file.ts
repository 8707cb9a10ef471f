// A file that should hold a table: what its first bytes say it is, and its content.
import { EigengeneError } from "../../../core/index.js";
import { type Refusal, refusalOf, type SourceFile } from "../../source/file.js";
import { headOf, readContent, type Reading } from "../../source/content.js";
import { HEAD_BYTES, type TableFormat, tableFormatOf } from "../../source/format.js";
import { filesOf } from "../../source/locate.js";

/** A file that has been opened. It is read only once, so it may be a pipe. */
export interface TableFile {
  caller: string;
  name: string;
  format: TableFormat;
  /** The first bytes, a character for each. */
  head: string;
  /** All the bytes, without any gzip. */
  content: AsyncIterable<Uint8Array>;
  refusal: Refusal;
}

export function onlyFile(caller: string, source: unknown): SourceFile {
  const files = filesOf(caller, source);
  if (files.length === 1) return files[0];
  const message = `the source must be one file, but is a list of ${files.length}.`;
  throw new EigengeneError("invalid-argument", caller, message);
}

/** Opens a file for as long as `read` takes. */
export async function* withTableFile<Step, Result>(
  reading: Reading,
  file: SourceFile,
  read: (opened: TableFile) => AsyncGenerator<Step, Result, void>,
): AsyncGenerator<Step, Result, void> {
  const { caller } = reading;
  const { name } = file;
  const refusal = refusalOf(caller, name);
  const chunks = readContent(reading, file);
  try {
    const first: Uint8Array[] = [];
    let head = "";
    while (head.length < HEAD_BYTES) {
      const next = await chunks.next();
      if (next.done) break;
      first.push(next.value);
      head += headOf(next.value);
    }
    return yield* read({
      caller,
      name,
      format: tableFormatOf(name, head, refusal),
      head,
      content: chain(first, chunks),
      refusal,
    });
  } finally {
    await chunks.return(undefined);
  }
}

export async function* chain<T>(
  first: AsyncIterable<T> | Iterable<T>,
  rest: AsyncIterable<T> | Iterable<T>,
): AsyncGenerator<T> {
  yield* first;
  yield* rest;
}
