// The files of a Zarr store by their keys, in a folder, a list of files, a zip archive or on a server.
import type { RangeQuery } from "zarrita";
import { nodeModule } from "../../core/index.js";
import { fileAtPath, folderName, type SourceFile } from "../source/file.js";
import { type Slices, sliceInPlace } from "../source/slices.js";
import { invalidStore } from "../store/store.js";
import { CANNOT_OPEN, canOpen, openEntry, type ZipEntry } from "./zip.js";

/** Keys are paths from the root of the store, with no slash in front. */
export interface Keys {
  name: string;
  get(key: string, range?: RangeQuery): Promise<Uint8Array | undefined>;
  /** What is directly in a folder, whose key ends in a slash unless it is the root. A server cannot say. */
  list?(folder: string): Promise<string[]>;
}

/** A group has one of these files, in version 3 and in version 2. */
export const GROUP_FILES = ["zarr.json", ".zgroup"];

/** The folder of the outermost group among these paths. */
export function findZarrRoot(paths: string[]): string | undefined {
  const roots = paths.flatMap((path) => {
    const folder = folderName(path);
    return GROUP_FILES.includes(path.slice(folder.length)) ? [folder] : [];
  });
  return roots.sort((a, b) => a.length - b.length)[0];
}

export function entriesIn(folder: string, paths: string[]): string[] {
  const within = paths.filter((path) => path.startsWith(folder));
  return [...new Set(within.map((path) => path.slice(folder.length).split("/", 1)[0]))].filter(Boolean);
}

export function bounds(range: RangeQuery | undefined, size: number): [position: number, length: number] {
  if (!range) return [0, size];
  return "offset" in range
    ? [range.offset, range.length]
    : [Math.max(0, size - range.suffixLength), range.suffixLength];
}

async function readRange(caller: string, file: SourceFile, range?: RangeQuery): Promise<Uint8Array | undefined> {
  const slices = sliceInPlace(caller, file);
  try {
    return await slices?.read(...bounds(range, slices.size));
  } finally {
    slices?.close?.();
  }
}

export function keysInFolder(caller: string, folder: string): Keys {
  const fs = nodeModule?.("node:fs");
  return {
    name: folder,
    async get(key, range) {
      const path = `${folder}/${key}`;
      return fs?.existsSync(path) ? readRange(caller, fileAtPath(path), range) : undefined;
    },
    list: async (key) => fs?.readdirSync(`${folder}/${key}`) ?? [],
  };
}

/** Files whose names are paths, as a folder input gives them. */
export function keysOfFiles(caller: string, files: SourceFile[], root: string): Keys {
  const byName = new Map(files.map((file) => [file.name, file]));
  return {
    name: root.slice(0, -1) || "the data",
    async get(key, range) {
      const file = byName.get(root + key);
      return file && readRange(caller, file, range);
    },
    list: async (folder) => entriesIn(root + folder, [...byName.keys()]),
  };
}

export function keysInZip(
  caller: string,
  name: string,
  zip: Slices,
  entries: Map<string, ZipEntry>,
  root: string,
): Keys {
  const paths = [...entries.keys()];
  // The chunks of a shard are asked for one after another, and it should not be inflated for each.
  let last: { key: string; opening: Promise<Slices> } | undefined;
  return {
    name,
    async get(key, range) {
      const entry = entries.get(root + key);
      if (!entry) return undefined;
      if (!canOpen(entry)) throw invalidStore({ caller, name }, CANNOT_OPEN, "unzip it");
      if (last?.key !== key) last = { key, opening: openEntry(caller, zip, entry) };
      const { size, read } = await last.opening;
      return read(...bounds(range, size));
    },
    list: async (folder) => entriesIn(root + folder, paths),
  };
}
