// Opens the files that are read in slices: where they lie if that can be done, and otherwise in memory.
import type { AsyncSteps } from "../core/index.js";
import { openHdf5 } from "./hdf5/store.js";
import { readHead, type Reading, readStored } from "./source/content.js";
import { damagedFile, fileInArchive, invalidFile, type SourceFile } from "./source/file.js";
import { openInMemory, openInPlace, sliceInPlace, type Slices, slicesOf } from "./source/slices.js";
import type { Store } from "./store/store.js";
import { findZarrRoot, keysInZip } from "./zarr/keys.js";
import { openZarr } from "./zarr/store.js";
import { CANNOT_OPEN, canOpen, listZip, readEntry, type ZipEntry } from "./zarr/zip.js";

const GZIP = "\x1f\x8b";

async function isInPlace(reading: Reading, file: SourceFile): Promise<boolean> {
  if (file.origin === undefined || file.origin instanceof URL) return false;
  return !(await readHead(readStored(reading, file))).startsWith(GZIP);
}

export async function* openHdf5File(reading: Reading, file: SourceFile): AsyncSteps<Store> {
  const { caller } = reading;
  const opened =
    ((await isInPlace(reading, file)) && openInPlace(caller, file)) || (yield* openInMemory(reading, file));
  return await owning(opened, () => openHdf5(caller, file.name, opened));
}

/** The Zarr store in a zip file, or else its files. */
export async function* openZip(reading: Reading, file: SourceFile): AsyncSteps<Store | SourceFile[]> {
  const { caller } = reading;
  const held = (await isInPlace(reading, file)) ? undefined : slicesOf(yield* openInMemory(reading, file));
  const open = (): Slices => held ?? (sliceInPlace(caller, file) as Slices);

  /** Keeps the archive open only as long as it is read. */
  async function* using<Item>(name: string, read: (zip: Slices) => AsyncIterable<Item>): AsyncGenerator<Item> {
    const zip = open();
    try {
      yield* read(zip);
    } catch (error) {
      throw damagedFile(caller, file, "zip file", error, name);
    } finally {
      zip.close?.();
    }
  }
  function read(path: string, entry: ZipEntry): AsyncIterable<Uint8Array> {
    if (!canOpen(entry)) throw invalidFile(caller, file, `${CANNOT_OPEN}.`, "unzip it");
    return using(`${path}: `, (zip) => readEntry(caller, zip, entry));
  }

  const listed = open();
  const entries = await listZip(listed)
    .catch((error: unknown) => Promise.reject(damagedFile(caller, file, "zip file", error)))
    .finally(() => listed.close?.());
  const root = findZarrRoot([...entries.keys()]);
  if (root === undefined) {
    return [...entries].map(([path, entry]) => fileInArchive(file, path, () => read(path, entry)));
  }
  const zip = open();
  return await owning(zip, () => openZarr(caller, keysInZip(caller, file.name, zip, entries, root)));
}

/** Opens a store that closes its file with itself, or at once if it cannot be opened. */
async function owning(file: { close?(): void }, open: () => Promise<Store>): Promise<Store> {
  try {
    const store = await open();
    const close = (): void => {
      file.close?.();
      store.close?.();
    };
    const { caller, name, absentChunks, isOwn } = store;
    return { caller, name, absentChunks, isOwn, get: (path) => store.get(path), close };
  } catch (error) {
    file.close?.();
    throw error;
  }
}
