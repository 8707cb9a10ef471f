// The files to choose among in a folder on disk, and the samples below it that are not among them.
import { type Diagnostic, fact, listSome, nodeModule, note, say } from "../../core/index.js";
import { R_ENDING } from "../r/content.js";
import { baseName, fileAtPath, fileName, type SourceFile } from "../source/file.js";
import { filesInFolder, listFolder } from "../source/locate.js";
import { findCandidates, isFromAligner, isStoreName, rFilesAmong } from "./candidates.js";
import { findMatrices } from "./layouts.js";

/** Room for hundreds of runs. It ends a search of somebody's whole disk. */
const MOST_FOLDERS = 10_000;

/** Hidden folders, and Cell Ranger's working files, among which are half-made matrices. */
const NOT_SEARCHED = /^\.|^node_modules$|^[A-Z_]+_CS$/;

/** A folder's `own` files if it holds counts itself, and otherwise those of all its subfolders too. */
export async function searchFolder(caller: string, folder: string, own: SourceFile[]): Promise<SourceFile[]> {
  const hasMatrix = (files: SourceFile[]): boolean => findMatrices(files).length > 0;
  if (hasMatrix(own)) return own;
  // A folder of stores is one of samples, unless matrices lie just below them, as in Cell Ranger's outs.
  const hasStores = own.some(({ name }) => isStoreName(name));
  const { files } = hasStores ? { files: await filesInFolder(caller, folder, 1) } : await walkFolders(caller, folder);
  const countsIn = (some: SourceFile[]): boolean => findCandidates(some).some(({ file }) => !R_ENDING.test(file.name));
  const isOwnEnough = countsIn(own) || (rFilesAmong(own).length > 0 && !countsIn(files));
  return isOwnEnough && !hasMatrix(files) ? own : files;
}

/** Tells of counts below a folder that are not among the files that `searchFolder` gave. */
export async function noteOnUnsearched(caller: string, folder: string, searched: SourceFile[]): Promise<Diagnostic[]> {
  const { files, zarrFolders, isWhole } = await walkFolders(caller, folder);
  const known = new Set(searched.map(({ name }) => name));
  const all = findCandidates(files);
  const hasMatrix = findMatrices(searched).length > 0;
  const others = all
    .filter((candidate) => !known.has(candidate.file.name) && (!hasMatrix || isFromAligner(candidate, all)))
    .map(({ file }) => file.name);
  const notes = noteOnUnopened(zarrFolders);
  if (others.length > 0) {
    const problem = say`Did not read ${{ others }}, further down in ${fileName(folder)}.`;
    notes.push(note("counts-below", problem, "give one as the source to read it"));
  }
  if (!isWhole) {
    const problem = say`Looked for other samples in only ${{ limit: MOST_FOLDERS }} of the folders in ${fileName(folder)}.`;
    notes.push(note("search-cut-short", problem));
  }
  return notes;
}

/** Tells of what lies beside the counts that were read and may be other samples, such as archives or Zarr folders. */
export function noteOnUnopened(others: string[]): Diagnostic[] {
  if (others.length === 0) return [];
  // Quoting would cut a long path short, and it is the end that tells.
  const paths = fact("others", others, listSome(others.map((path) => `"${path}"`)));
  return [note("not-opened", say`Did not look into ${paths}.`, "give one as the source to read it")];
}

interface Walked {
  files: SourceFile[];
  zarrFolders: string[];
  isWhole: boolean;
}

/** The files in and below a folder, the nearest first. It passes over what cannot be listed. */
async function walkFolders(caller: string, root: string): Promise<Walked> {
  const found: SourceFile[][] = [];
  const zarrFolders: string[] = [];
  // Each with the real paths of the folders above it, by which a link that leads in a circle is known.
  const queue = [{ folder: root, above: [] as string[] }];
  for (const { folder, above } of queue) {
    if (found.length === MOST_FOLDERS) return { files: found.flat(), zarrFolders, isWhole: false };
    const real = await nodeModule?.("node:fs/promises")
      .realpath(folder)
      .catch(() => undefined);
    if (real === undefined || above.includes(real)) continue;
    const listed = await listFolder(caller, folder).catch(() => undefined);
    if (!listed) continue;
    found.push(listed.files);
    for (const below of listed.folders) {
      const { name } = fileAtPath(below);
      if (name.endsWith(".zarr")) zarrFolders.push(name);
      else if (!NOT_SEARCHED.test(baseName(name))) queue.push({ folder: below, above: [...above, real] });
    }
  }
  return { files: found.flat(), zarrFolders, isWhole: true };
}
