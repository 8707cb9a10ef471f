// The HDF5 library, as h5wasm builds it for browsers. Node runs that same build, since it sees no file but those that
// are mounted here: a link in one file cannot make it read another.
import type { ready } from "h5wasm";
import { couldNotStart, sparingAddresses } from "../../engine/index.js";
import { downloaded } from "../../core/index.js";
import type { OpenFile } from "../source/slices.js";
import { startsDamagedHeap } from "./heap.js";

export type Library = Awaited<typeof ready>;

type Transfer = (stream: unknown, heap: Int8Array, offset: number, length: number, position: number) => number;

/** The parts of Emscripten's file system that its published types leave out. */
interface FileSystem {
  create(path: string): { usedBytes: number; stream_ops: { read: Transfer } };
  getStream(descriptor: number): { stream_ops: { write: Transfer } };
  ErrnoError: new (code: number) => Error;
}

const STANDARD_ERROR = 2;
const EIO = 29;
const FOLDER = "/eigengene";

let loading: Promise<Library> | undefined;
let mounted = 0;

export function loadLibrary(): Promise<Library> {
  loading ??= sparingAddresses(load);
  // A download that failed may succeed next time.
  loading.catch(() => (loading = undefined));
  return loading;
}

async function load(): Promise<Library> {
  const [{ ready }, { lzfPlugin }] = await downloaded(
    "HDF5",
    Promise.all([import("h5wasm"), import("#generated/lzf-plugin")]),
  );
  const library = await ready.catch((cause: unknown) => {
    throw couldNotStart("The HDF5 reader", cause);
  });
  const { FS } = library;
  FS.mkdirTree(`${FOLDER}/plugins`);
  FS.writeFile(`${FOLDER}/plugins/libH5Zlzf.so`, lzfPlugin);
  library.insert_plugin_search_path(`${FOLDER}/plugins`, 0);
  return library;
}

/** Makes a file appear in the library's file system, without copying it, and returns its path there. */
export function mountFile(library: Library, file: OpenFile): string {
  const files = library.FS as unknown as FileSystem;
  const path = `${FOLDER}/${mounted++}`;
  const node = files.create(path);
  const read: Transfer = (_, heap, offset, length, position) => {
    const available = Math.max(0, Math.min(length, file.size - position));
    try {
      const bytes = new Uint8Array(heap.buffer, offset, available);
      file.readInto(bytes, position);
      // Without its signature, the library refuses it.
      if (startsDamagedHeap(file, position, bytes)) bytes.fill(0);
    } catch {
      throw new files.ErrnoError(EIO);
    }
    return available;
  };
  node.usedBytes = file.size;
  node.stream_ops = { ...node.stream_ops, read };
  return path;
}

/**
 * Calls the library, and throws if it complains. Left alone, it prints its complaint and returns what is in its buffer.
 * h5wasm can throw instead, but from within the C code, which then never releases its stack or its handles.
 */
export function checked<Result>(library: Library, call: () => Result): Result {
  const stream = (library.FS as unknown as FileSystem).getStream(STANDARD_ERROR);
  const usual = stream.stream_ops;
  let printed = "";
  const write: Transfer = (_, heap, offset, length) => {
    printed += new TextDecoder().decode(heap.subarray(offset, offset + length));
    return length;
  };
  stream.stream_ops = { ...usual, write };
  try {
    const result = call();
    if (printed === "") return result;
  } catch (error) {
    if (printed === "") throw error;
  } finally {
    stream.stream_ops = usual;
  }
  // It prints a trace for each call that fails. The last line of the first is the cause.
  const [, trace = printed] = printed.split("HDF5-DIAG");
  throw new Error([...trace.matchAll(/\(\): (.*)/g)].at(-1)?.[1] ?? trace.trim());
}
