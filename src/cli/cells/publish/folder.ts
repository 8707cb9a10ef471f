// The folder of a site. Only files that an earlier run wrote are ever replaced or removed, and no folder that holds another.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { EigengeneError, fact, isRecord, say } from "../../../core/index.js";
import { createStaging, type Inputs, removeStaging, Saver } from "../../../io/index.js";
import { DATA_FILES, type Manifest, MANIFEST_NAME } from "../../../site/index.js";
import { usageError } from "../../messages.js";
import { packageFiles } from "../../package-files.js";
import { pathIn } from "../folder.js";
import type { WriteFile } from "./data.js";

const CALLER = "publish";
const DATA_FOLDER = /^data-[\da-f]{12}$/;

/** Writes the data by `fill`, and then puts the site in place of any earlier one. After a failure that one is as it was. */
type WriteSite = (
  contents: Omit<Manifest, "data" | "checksums">,
  fill: (write: WriteFile) => Promise<void>,
  signal: AbortSignal,
) => Promise<{ files: number; bytes: number }>;

/** Refuses, before the work, a folder that is somebody else's or cannot be written. */
export async function prepareSite(folder: string, read: Inputs): Promise<WriteSite> {
  if (folder === "") throw usageError("--out is empty. Name a folder for the site.");
  const page = packageFiles("build/site");
  const outputs = [...page.keys(), MANIFEST_NAME].map((name) => ({ place: pathIn(folder, name), option: "--out" }));
  const saver = await Saver.prepare(CALLER, outputs, { ...read, createFolders: true });
  await inPlainWords(folder, async () => earlierData(folder, page));

  return (contents, fill, signal) =>
    inPlainWords(folder, async () => {
      const isNew = fs.mkdirSync(folder, { recursive: true }) !== undefined;
      const root = fs.realpathSync.native(folder);
      const staging = createStaging(root);
      try {
        const { data, names, bytes } = await stageData(staging, fill);
        // Looked at again, since the work may have taken minutes.
        const earlier = earlierData(folder, page);
        const checksums = Object.fromEntries([...page].map(([name, content]) => [name, checksumOf(content)]));
        const files = [
          ...page.values(),
          Buffer.from(JSON.stringify({ ...contents, data, checksums } satisfies Manifest)),
        ];
        let stale: string | undefined = data;
        try {
          fs.mkdirSync(join(root, data), { recursive: true });
          for (const name of names) fs.renameSync(join(staging, name), join(root, data, name));
          await saver.save(
            files.map((content) => [content]),
            signal,
          );
          stale = earlier;
        } finally {
          if (stale !== undefined && data !== earlier) removeData(join(root, stale));
        }
        return { files: names.length + files.length, bytes: files.reduce((sum, { length }) => sum + length, bytes) };
      } finally {
        removeStaging(staging);
        if (isNew) removeIfEmpty(root);
      }
    });
}

async function stageData(
  staging: string,
  fill: (write: WriteFile) => Promise<void>,
): Promise<{ data: string; names: string[]; bytes: number }> {
  const hash = createHash("sha256");
  const names: string[] = [];
  let bytes = 0;
  await fill((name, content) => {
    fs.writeFileSync(join(staging, name), content);
    hash.update(name).update(content);
    names.push(name);
    bytes += content.length;
  });
  return { data: `data-${hash.digest("hex").slice(0, 12)}`, names, bytes };
}

/** The data folder of the site that is there, if there is one. Hidden files, such as git's, leave a folder empty. */
function earlierData(folder: string, page: Map<string, Buffer>): string | undefined {
  const present = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => !name.startsWith(".")) : [];
  if (present.length === 0) return undefined;
  const manifest = readManifest(folder);
  if (!manifest) {
    throw refusal(folder, "holds files, and is no site that this command wrote", "choose a new or empty folder");
  }
  for (const name of present.filter((name) => page.has(name))) {
    const path = pathIn(folder, name);
    if (checksumOf(fs.readFileSync(path)) === manifest.checksums[name]) continue;
    throw refusal(
      path,
      "was changed after the site was written, and would be lost",
      "move it away or choose another --out",
    );
  }
  return manifest.data;
}

function readManifest(folder: string): Manifest | undefined {
  try {
    const manifest: Manifest = JSON.parse(fs.readFileSync(pathIn(folder, MANIFEST_NAME), "utf8"));
    return DATA_FOLDER.test(manifest.data) && isRecord(manifest.checksums) ? manifest : undefined;
  } catch {
    return undefined;
  }
}

function removeData(folder: string): void {
  if (!fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    if (entry.isFile() && DATA_FILES.pattern.test(entry.name)) fs.unlinkSync(join(folder, entry.name));
  }
  removeIfEmpty(folder);
}

function removeIfEmpty(folder: string): void {
  if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}

function checksumOf(content: Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

function refusal(path: string, reason: string, remedy: string): EigengeneError {
  return new EigengeneError("file-access", CALLER, say`${fact("file", path, JSON.stringify(path))} ${reason}.`, [
    remedy,
  ]);
}

/** A full disk is no fault of this program, and needs no stack trace. */
async function inPlainWords<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? refusal(folder, `cannot be written (${message})`, "put that right or choose another --out") : error;
  }
}
