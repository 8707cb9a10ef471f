// From a sheet's paths to files. A sheet on disk may name anything; one on a server only addresses; and one that was
// handed over as a file only the files that came with it. So an uploaded sheet cannot have a server read its own disk.
import { EigengeneError, parseUrl, say } from "../../core/index.js";
import { node, statsOf } from "../save/node.js";
import {
  baseName,
  fileAtPath,
  fileAtUrl,
  fileName,
  folderName,
  inaccessible,
  type SourceFile,
} from "../source/file.js";
import { placeOf } from "../source/locate.js";

/**
 * The files that a path may stand for, the likeliest first: the file itself or, if it is a folder, those with one of
 * the names `inside`. There is at least one, but only reading can tell whether an address has anything.
 */
export type Locator = (path: string, inside: readonly string[]) => SourceFile[];

export function locatorFor(caller: string, sheet: SourceFile, others: SourceFile[]): Locator {
  const { origin } = sheet;
  const find =
    others.length > 0 || !(origin instanceof URL || typeof origin === "string")
      ? amongFiles(caller, sheet, others)
      : (path: string, inside: readonly string[]): SourceFile[] =>
          origin instanceof URL ? onServer(caller, origin, path, inside) : onDisk(caller, origin, path, inside);
  // A sheet that was made on Windows is read anywhere.
  return (path, inside) => find(path.replaceAll("\\", "/"), inside);
}

/** As `locatorFor`, where a path may stand for any source, a whole folder included. */
export function sourceLocator(
  caller: string,
  sheet: SourceFile,
  others: SourceFile[],
): (path: string) => { source: unknown; identity: string } {
  const { origin } = sheet;
  return (listed) => {
    const path = listed.replaceAll("\\", "/");
    if (others.length > 0 || !(origin instanceof URL || typeof origin === "string")) {
      const inFolder = filesInListedFolder(sheet, others, path);
      const files = inFolder.length > 0 ? inFolder : amongFiles(caller, sheet, others)(path, []);
      return { source: files.map((file) => file.origin), identity: files[0].name };
    }
    const place = origin instanceof URL ? urlFrom(caller, origin, path) : placeFrom(origin, path);
    if (place instanceof URL) return { source: place, identity: place.href };
    if (statsOf(place)) return { source: place, identity: identityOf(fileAtPath(place)) };
    throw inaccessible(caller, place, { code: "ENOENT" });
  };
}

function filesInListedFolder(sheet: SourceFile, others: SourceFile[], path: string): SourceFile[] {
  const folder = `${normalPath(folderName(sheet.name) + path)}/`;
  const exact = others.filter(({ name }) => normalPath(name).startsWith(folder));
  return exact.length > 0 || normalPath(path) === "/"
    ? exact
    : others.filter(({ name }) => normalPath(name).includes(`${normalPath(path)}/`));
}

/** What is alike for all the names of one file. */
export function identityOf({ name, origin }: SourceFile): string {
  if (origin instanceof URL) return origin.href;
  const stats = typeof origin === "string" ? statsOf(origin) : undefined;
  return stats?.ino ? `${stats.dev}:${stats.ino}` : name;
}

function placeFrom(sheet: string, path: string): string | URL {
  const place = placeOf(path) as string | URL;
  const { dirname, isAbsolute, join } = node("node:path");
  return place instanceof URL || isAbsolute(place) ? place : join(dirname(sheet), place);
}

function onDisk(caller: string, sheet: string, path: string, inside: readonly string[]): SourceFile[] {
  const full = placeFrom(sheet, path);
  if (full instanceof URL) return onServer(caller, full, full.href, inside);
  const { join } = node("node:path");
  if (!statsOf(full)?.isDirectory()) return [fileAtPath(full)];
  const found = inside.map((name) => join(full, name)).filter((file) => statsOf(file));
  if (found.length > 0) return found.map(fileAtPath);
  const problem = say`the folder ${fileName(full)} has none of ${{ expected: inside }}.`;
  throw new EigengeneError("file-access", caller, problem, ["list the file itself in the sheet"]);
}

function urlFrom(caller: string, sheet: URL, path: string): URL {
  // In a file's name these are ordinary characters.
  const url = parseUrl(/^[a-z]+:/i.test(path) ? path : path.replace(/[#?]/g, encodeURIComponent), sheet.href);
  if (url?.protocol.startsWith("http")) return url;
  const problem = say`${fileName(path)} is no web address, nor a path from the sheet's.`;
  throw new EigengeneError("file-access", caller, problem, ["correct it"]);
}

function onServer(caller: string, sheet: URL, path: string, inside: readonly string[]): SourceFile[] {
  const url = urlFrom(caller, sheet, path);
  const within = inside.map((name) => new URL(`${url.pathname.replace(/\/$/, "")}/${name}${url.search}`, url));
  return (baseName(url.pathname).includes(".") ? [url, ...within] : [...within, url]).map(fileAtUrl);
}

/** A browser tells only the end of a file's path, and of a file that was chosen alone only its name. */
function amongFiles(caller: string, sheet: SourceFile, others: SourceFile[]): Locator {
  const byName = new Map<string, SourceFile[]>();
  for (const file of others) {
    const name = baseName(file.name).normalize();
    byName.set(name, [...(byName.get(name) ?? []), file]);
  }
  function matches(path: string): SourceFile[] {
    const namesakes = byName.get(baseName(normalPath(path))) ?? [];
    const exact = namesakes.filter(({ name }) => normalPath(name) === normalPath(folderName(sheet.name) + path));
    if (exact.length > 0) return exact;
    return namesakes.filter(
      ({ name }) => normalPath(name).endsWith(normalPath(path)) || normalPath(path).endsWith(normalPath(name)),
    );
  }

  return (path, inside) => {
    const found = [path, ...inside.map((name) => `${path}/${name}`)].map(matches).find(({ length }) => length > 0);
    if (found?.length === 1) return found;
    const problem = found
      ? say`${fileName(path)} could be any of ${{ files: found.map(({ name }) => name) }}.`
      : say`${fileName(path)} is not among the files that came with the sheet.`;
    throw new EigengeneError("file-access", caller, problem, ["give the sheet together with the folder of its files"]);
  };
}

/** A path with one slash before each of its names, and without "." and "..". */
function normalPath(path: string): string {
  const names: string[] = [];
  for (const name of path.normalize().split("/")) {
    if (name === "..") names.pop();
    else if (name !== "." && name !== "") names.push(name);
  }
  return `/${names.join("/")}`;
}
