// From what a user passes to the files that it stands for.
import { EigengeneError, nodeModule, parseUrl, say, show } from "../../core/index.js";
import { bytesOf } from "./bytes.js";
import { fileAtPath, fileAtUrl, fileOfBlob, fileOfBytes, inaccessible, type SourceFile } from "./file.js";

/**
 * A path in Node; a `File`, `Blob`, `URL` or bytes anywhere. A string that starts with `http://` or `https://` is a
 * URL, and in a browser so is any other, relative to the page.
 */
export type SingleSource = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/**
 * A file, a folder, or a list of files such as a file input gives. Those of a list are known by their names or, from a
 * folder input, their paths, and any that are not needed are ignored. The readers of tables take one file.
 */
export type Source = SingleSource | ArrayLike<SingleSource>;

let pageUrl: string | undefined;

/** Tells a worker what a relative URL is relative to. */
export function setBaseUrl(url: string | undefined): void {
  pageUrl = url;
}

/** The path or the URL that a source names, if it is one. */
export function placeOf(source: unknown): string | URL | undefined {
  if (typeof source === "string") {
    const base = nodeModule ? undefined : (pageUrl ?? globalThis.document?.baseURI ?? globalThis.location?.href);
    const isUrl = (base && source) || /^(https?|file):\/\//i.test(source);
    const url = isUrl ? parseUrl(source, base) : undefined;
    return url ? placeOf(url) : source;
  }
  if (!(source instanceof URL)) return undefined;
  return source.protocol === "file:" && !source.host && nodeModule
    ? nodeModule("node:url").fileURLToPath(source)
    : source;
}

function fileOf(caller: string, source: unknown): SourceFile {
  const place = placeOf(source);
  if (place) return place instanceof URL ? fileAtUrl(place) : fileAtPath(place);
  if (source instanceof Blob) return fileOfBlob(source);
  if (source instanceof ArrayBuffer) return fileOfBytes(new Uint8Array(source));
  if (ArrayBuffer.isView(source)) return fileOfBytes(bytesOf(source));
  const message = `a source must be a path, URL, File, Blob, bytes or a list of files, but got ${show(source)}.`;
  throw new EigengeneError("invalid-argument", caller, message);
}

/** The files of a list, or a single source as a list of one. */
export function filesOf(caller: string, source: unknown): SourceFile[] {
  const isList = Array.isArray(source) || (typeof FileList !== "undefined" && source instanceof FileList);
  return (isList ? Array.from(source) : [source]).map((entry) => fileOf(caller, entry));
}

export async function isFolder(caller: string, path: string): Promise<boolean> {
  const stats = await nodeModule?.("node:fs/promises")
    .stat(path)
    .catch((cause: unknown) => {
      throw inaccessible(caller, path, cause);
    });
  if (stats) return stats.isDirectory();
  const problem = say`only Node can read the path ${{ file: path }}.`;
  throw new EigengeneError("invalid-argument", caller, problem, ["pass files or a URL"]);
}

/** What a folder holds. A link may be either kind, so it is in both lists. */
export async function listFolder(caller: string, folder: string): Promise<{ files: SourceFile[]; folders: string[] }> {
  if (!nodeModule) return { files: [], folders: [] };
  const { join } = nodeModule("node:path");
  const entries = await nodeModule("node:fs/promises")
    .readdir(folder, { withFileTypes: true })
    .catch((cause: unknown) => {
      throw inaccessible(caller, folder, cause);
    });
  return {
    files: entries.filter((entry) => !entry.isDirectory()).map(({ name }) => fileAtPath(join(folder, name))),
    folders: entries.filter((entry) => !entry.isFile()).map(({ name }) => join(folder, name)),
  };
}

/** The files in a folder, and in so many levels of subfolders. It passes over any subfolder that cannot be listed. */
export async function filesInFolder(caller: string, folder: string, levels = 0): Promise<SourceFile[]> {
  const { files, folders } = await listFolder(caller, folder);
  const all = [files];
  for (const below of levels > 0 ? folders : []) {
    all.push(await filesInFolder(caller, below, levels - 1).catch(() => []));
  }
  return all.flat();
}
