// Changes to a set of files that happen together or not at all.
import { EigengeneError } from "../../core/index.js";
import type { Destination } from "./destination.js";
import { systemCode, node, orElse, statsOf } from "./node.js";
import type { Content } from "./saver.js";
import { createStaging, removeStaging } from "./staging.js";
import type { FileStats } from "./stats.js";

const COPY_BYTES = 2 ** 22;

/** `stage` writes a file beside its place. `moveIn` and `remove` are synchronous, so that no interrupt comes between two. */
export class Replacement {
  /** The staging folder in each folder that is written to. */
  private readonly stagings = new Map<string, string>();
  private readonly createdFolders: string[] = [];
  private readonly undoings: (() => void)[] = [];
  private names = 0;

  /** Returns where the content is kept until `moveIn`. */
  async stage({ path, existing }: Destination, content: Content, signal?: AbortSignal): Promise<string> {
    const staged = this.nameBeside(path);
    await writeNewFile(staged, existing ? 0o600 : 0o666, content, signal);
    return staged;
  }

  moveIn(staged: string, path: string): void {
    const fs = node("node:fs");
    const existing = statsOf(path);
    if (!existing) {
      fs.renameSync(staged, path);
      this.undoings.push(() => fs.unlinkSync(path));
      return;
    }
    const earlier = this.nameBeside(path);
    if (existing.nlink === 1n && takeOwnerAndMode(staged, existing)) {
      keepAs(earlier, path);
      this.undoings.push(() => fs.renameSync(earlier, path));
      fs.renameSync(staged, path);
    } else {
      // Only the file itself can keep its other names, or an owner that this user cannot give to a new one.
      fs.copyFileSync(path, earlier);
      this.undoings.push(() => overwrite(path, earlier));
      overwrite(path, staged);
    }
  }

  remove(path: string): void {
    const fs = node("node:fs");
    const earlier = this.nameBeside(path);
    fs.renameSync(path, earlier);
    this.undoings.push(() => fs.renameSync(earlier, path));
  }

  /** Keeps the changes. */
  finish(): void {
    for (const staging of this.stagings.values()) removeStaging(staging);
  }

  /** Puts everything back, as when Windows will not replace one of the files because a spreadsheet has it open. */
  undo(caller: string): void {
    try {
      for (const undo of this.undoings.reverse()) undo();
    } catch (cause) {
      const kept = `The earlier files are in ${[...this.stagings.values()].join(" and ")}, until the next run`;
      const message = `the files can be neither replaced nor put back (${systemCode(cause)}). ${kept}.`;
      throw new EigengeneError("file-access", caller, message, [], { cause });
    }
    this.finish();
    // A folder stays if somebody else has put a file there since.
    for (const folder of this.createdFolders.reverse()) orElse(() => node("node:fs").rmdirSync(folder), undefined);
  }

  private nameBeside(path: string): string {
    const { dirname, join } = node("node:path");
    const folder = dirname(path);
    this.createFolder(folder);
    const staging = this.stagings.get(folder) ?? createStaging(folder);
    this.stagings.set(folder, staging);
    return join(staging, `${this.names++}.partial`);
  }

  private createFolder(folder: string): void {
    const parent = node("node:path").dirname(folder);
    if (statsOf(folder) || parent === folder) return;
    this.createFolder(parent);
    // Recursive only so that it is no error if another run has just made it.
    if (node("node:fs").mkdirSync(folder, { recursive: true })) this.createdFolders.push(folder);
  }
}

/** Each piece is made while the system writes the one before. Node's `writeFile` would take turns. */
async function writeNewFile(path: string, mode: number, content: Content, signal?: AbortSignal): Promise<void> {
  const file = await node("node:fs/promises").open(path, "wx", mode);
  async function write(bytes: Uint8Array): Promise<void> {
    for (let done = 0; done < bytes.length;) done += (await file.write(bytes, done)).bytesWritten;
  }
  let writing = Promise.resolve();
  try {
    for await (const piece of content) {
      await writing;
      signal?.throwIfAborted();
      writing = write(typeof piece === "string" ? Buffer.from(piece) : piece);
      // A failure is thrown where it is awaited.
      writing.catch(() => undefined);
    }
    await writing;
  } finally {
    await file.close();
  }
}

/** Says whether that was allowed. */
function takeOwnerAndMode(staged: string, { uid, gid, mode }: FileStats): boolean {
  const fs = node("node:fs");
  try {
    fs.chownSync(staged, Number(uid), Number(gid));
    fs.chmodSync(staged, Number(mode & 0o7777n));
    return true;
  } catch {
    return false;
  }
}

/** By a second link where the file system has them, so that the path is never without a file. */
function keepAs(earlier: string, path: string): void {
  const fs = node("node:fs");
  try {
    fs.linkSync(path, earlier);
  } catch {
    fs.renameSync(path, earlier);
  }
}

/** Not `copyFile`, which changes the target's mode and deletes it on a failure. */
function overwrite(path: string, source: string): void {
  const fs = node("node:fs");
  const buffer = new Uint8Array(COPY_BYTES);
  const from = fs.openSync(source, "r");
  try {
    const to = fs.openSync(path, "r+");
    try {
      for (let read = fs.readSync(from, buffer); read > 0; read = fs.readSync(from, buffer)) {
        fs.writeFileSync(to, buffer.subarray(0, read));
      }
      fs.ftruncateSync(to, fs.fstatSync(from).size);
    } finally {
      fs.closeSync(to);
    }
  } finally {
    fs.closeSync(from);
  }
}
