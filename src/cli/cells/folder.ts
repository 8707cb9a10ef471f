// The folder that `eigengene cells` writes to, which may hold an earlier run's results and the data too.
import { createHash } from "node:crypto";
import { createReadStream, existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { EigengeneError, fact, isRecord, say } from "../../core/index.js";
import { type Inputs, isInput, Saver } from "../../io/index.js";
import { usageError } from "../messages.js";
import { STANDARD_OUTPUT } from "../standard-streams.js";
import { type Checksums, FILE_NAMES, type Files, H5AD_NAME, INTEGRATED_NAME, RECORD_NAME } from "./files.js";

/** Replaces the folder's results. The record is made last, from the checksums of the other files. */
type WriteResults = (files: Files, record: (checksums: Checksums) => string) => Promise<void>;

/** Refuses, before the work, a folder where the results could not be written, or would lie beside stale ones. */
export async function prepareFolder(
  folder: string,
  read: Inputs,
  withH5ad: boolean,
  signal: AbortSignal,
): Promise<WriteResults> {
  if (folder === "") throw usageError("--out is empty. Name a folder for the results.");
  function prepare(names: string[]): Promise<Saver> {
    const outputs = [...names, RECORD_NAME].map((name) => ({ place: pathIn(folder, name), option: "--out" }));
    return Saver.prepare("cells", [...outputs, STANDARD_OUTPUT], {
      ...read,
      isResult: (path) => FILE_NAMES.includes(basename(path)) && readRunRecord(dirname(path)) !== undefined,
      createFolders: true,
    });
  }
  await prepare([...FILE_NAMES.filter((name) => name !== RECORD_NAME), ...(withH5ad ? [H5AD_NAME] : [])]);
  const findStale = async (): Promise<string[]> => (withH5ad ? [] : staleH5ad(folder, read, signal));
  await findStale();

  return async (files, record) => {
    const checksums: Checksums = {};
    async function* summed(name: string): AsyncGenerator<string | Uint8Array> {
      const hash = createHash("sha256");
      for await (const piece of files[name]) {
        hash.update(piece);
        yield piece;
      }
      checksums[name] = hash.digest("hex");
    }
    function* recorded(): Generator<string> {
      yield record(checksums);
    }
    // Looked for again, since somebody may have changed the file during the analysis.
    const stale = await findStale();
    if (!files[INTEGRATED_NAME] && readRunRecord(folder)?.files?.[INTEGRATED_NAME]) {
      stale.push(pathIn(folder, INTEGRATED_NAME));
    }
    const names = Object.keys(files);
    await (await prepare(names)).save([...names.map(summed), recorded()], signal, stale);
  };
}

/** Not `join`, which would cancel a ".." against a name that may be a link. */
export function pathIn(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

/** The AnnData file that a run without `--h5ad` must remove, if there is one. It refuses one that may be somebody's work. */
async function staleH5ad(folder: string, read: Inputs, signal: AbortSignal): Promise<string[]> {
  const path = pathIn(folder, H5AD_NAME);
  if (!existsSync(path)) return [];
  function refuse(reason: string, remedies = ["move or delete it"]): never {
    const file = fact("file", path, JSON.stringify(path));
    const problem = say`${file} would not match the new results, and is not removed since ${reason}.`;
    throw new EigengeneError("file-access", "cells", problem, [...remedies, "choose another --out"]);
  }

  const record = readRunRecord(folder);
  const listed = record?.files?.[H5AD_NAME];
  if (await isInput(statSync(path, { bigint: true }), read)) {
    // Data that merely have this name are no result. A record without a list leaves that open.
    if (!record || (record.files && listed === undefined)) return [];
    refuse("it is the input", []);
  }
  if (listed === undefined) refuse(`no ${RECORD_NAME} there lists it`);
  const stats = lstatSync(path);
  if (!stats.isFile()) refuse("it is a link, or no plain file");
  if ((stats.mode & 0o222) === 0) refuse("it is read-only");
  const checksum = await fileChecksum(path, signal).catch(() => refuse("it cannot be read"));
  if (checksum !== listed) refuse("it was changed after the last run");
  return [path];
}

/** The last run's record, if the folder has one. Another program's file of that name is none. */
function readRunRecord(folder: string): { files?: Record<string, unknown> } | undefined {
  const path = pathIn(folder, RECORD_NAME);
  try {
    const record: unknown = statSync(path).isFile() && JSON.parse(readFileSync(path, "utf8"));
    if (!isRecord(record) || !("pcaVariance" in record)) return undefined;
    return isRecord(record.files) ? { files: record.files } : {};
  } catch {
    return undefined;
  }
}

async function fileChecksum(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for await (const bytes of createReadStream(path, { signal, highWaterMark: 2 ** 22 })) hash.update(bytes as Buffer);
  return hash.digest("hex");
}
