// Whether a file is one that a job reads. Files are compared by identity, since one file can have many names.
import { findCandidates, isFromAligner } from "../folder/candidates.js";
import { type SampleChoice, chooseCandidate } from "../folder/choose.js";
import { isPartOfLayout } from "../folder/layouts.js";
import { standsForMatrix } from "../folder/list.js";
import { searchFolder } from "../folder/search.js";
import type { SourceFile } from "../source/file.js";
import { filesInFolder, isFolder, placeOf } from "../source/locate.js";
import { findZarrRoot } from "../zarr/keys.js";
import { isSameFile, node, orElse, statsOf } from "./node.js";
import type { FileStats } from "./stats.js";

export interface Inputs extends SampleChoice {
  /** What the job reads: sources as a reader takes them, or descriptors. Any file in a folder among them counts. */
  inputs?: readonly unknown[];
  /** Tells the results of an earlier run from the data in such a folder, since they are often kept together. */
  isResult?: (path: string) => boolean;
}

/** How many levels of subfolders a Zarr store has, down to a layer's chunks. It also ends a circle of links. */
const STORE_DEPTH = 8;

/** Nobody sees the errors of the search: what cannot be listed or chosen is left for the reader to complain of. */
const CALLER = "isInput";

export async function isInput(
  file: FileStats | undefined,
  { inputs = [], isResult, ...choice }: Inputs,
): Promise<boolean> {
  if (!file?.isFile()) return false;
  for (const input of inputs.flat()) {
    const place = typeof input === "number" ? input : placeOf(input);
    if (place === undefined || place instanceof URL) continue;
    if (isSameFile(file, statsOf(place))) return true;
    const others = typeof place === "string" ? await filesReadWith(place, choice).catch(() => []) : [];
    if (others.some(({ name }) => isSameFile(file, statsOf(name)) && !isResult?.(name))) return true;
  }
  return false;
}

/** Every file and address that the job reads. It refuses a source that is not there. */
export async function placesRead(caller: string, { inputs = [], ...choice }: Inputs): Promise<(string | URL)[]> {
  const places: (string | URL)[][] = [];
  for (const place of inputs.flat().flatMap((input) => placeOf(input) ?? [])) {
    const isPlain = place instanceof URL || !(await isFolder(caller, place));
    const others = place instanceof URL ? [] : await filesReadWith(place, choice).catch(() => []);
    places.push(
      isPlain ? [place] : [],
      others.map(({ name }) => name),
    );
  }
  return places.flat();
}

async function filesReadWith(path: string, choice: SampleChoice): Promise<SourceFile[]> {
  if (!statsOf(path)?.isDirectory()) {
    // One file of a Zarr store or of a matrix stands for the rest.
    const folder = node("node:path").dirname(path);
    if (findZarrRoot([path]) !== undefined) return filesInFolder(CALLER, folder, STORE_DEPTH);
    return standsForMatrix(path)
      ? (await filesInFolder(CALLER, folder)).filter(({ name }) => isPartOfLayout(name))
      : [];
  }
  const own = await filesInFolder(CALLER, path);
  if (findZarrRoot(own.map(({ name }) => name)) !== undefined) return filesInFolder(CALLER, path, STORE_DEPTH);
  const files = await searchFolder(CALLER, path, own);
  const unread = orElse(() => analysesAmong(files, choice), []);
  return files.filter(({ name }) => !unread.includes(name));
}

/** The AnnData files that the reader passes over for an aligner's own matrix. */
function analysesAmong(files: SourceFile[], choice: SampleChoice): string[] {
  const all = findCandidates(files);
  if (!isFromAligner(chooseCandidate(CALLER, all, choice).chosen, all)) return [];
  const others = all.filter((candidate) => !isFromAligner(candidate, all));
  return others.map(({ file }) => file.name).filter((name) => /\.h5ad$/i.test(name));
}
