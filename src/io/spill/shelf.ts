// Where blocks of counts are kept between passes: in memory up to a budget, and beyond it in a file.
import { EigengeneError, is, leaveOut, nodeModule, type Rules, showBytes } from "../../core/index.js";
import { openPrivateFile, placeInFolder, PRIVATE_PLACE, type SpillFile, type SpillPlace } from "./file.js";

/** Where counts are kept while they are worked on. No result depends on it. */
export interface SpillOptions {
  /**
   * How many bytes of counts to keep in memory, at about two a count. The rest go to a temporary file, in Node and in a
   * browser's worker. Lowering it frees memory, and each pass over the counts then reads more from disk. By default 256
   * MiB, or none of a matrix that is known to be larger.
   */
  spillAfter?: number;
  /**
   * The folder for the temporary file, in Node. By default the system's temporary folder, or `/var/tmp` if that one is
   * in memory.
   */
  spillFolder?: string;
}

export const SPILL_OPTIONS = {
  spillAfter: is.satisfying("a number of bytes, 0 or more", isByteCount).optional(),
  spillFolder: is.string().optional(),
} satisfies Rules<SpillOptions>;

function isByteCount(value: unknown): value is number {
  return typeof value === "number" && value >= 0;
}

/** About 100,000 cells of 1,000 genes each. */
export const USUAL_SPILL_BYTES = 2 ** 28;

/** Bytes on a shelf. */
export interface Shelved {
  length: number;
  /** Copies them to the start of `target`. */
  readInto(target: Uint8Array): void;
}

/** A store of byte strings, which keeps them in memory up to a budget and "spills" the rest to a temporary file. */
export class Shelf {
  /** How many bytes may be in memory. */
  readonly budget: number;
  /** How many more it will take there. */
  private room: number;
  private readonly hasUsualBudget: boolean;
  private readonly caller: string;
  private readonly place: SpillPlace | undefined;
  private readonly held = new Map<Shelved, Uint8Array>();
  private file: SpillFile | undefined;
  private diversion: Pick<Shelf, "put"> | undefined;
  private fileBytes = 0;
  private closed = false;

  /** Without a `place` to spill to, everything stays in memory. */
  constructor(caller: string, place?: SpillPlace, budget?: number) {
    this.caller = caller;
    this.place = place;
    this.budget = place ? (budget ?? USUAL_SPILL_BYTES) : Infinity;
    this.room = this.budget;
    this.hasUsualBudget = budget === undefined;
  }

  /** A shelf that spills wherever this thread can. It must be closed. */
  static async open(caller: string, { spillAfter, spillFolder }: SpillOptions): Promise<Shelf> {
    if (nodeModule) {
      const shelf = new Shelf(caller, placeInFolder(nodeModule, spillFolder), spillAfter);
      // A mistake in the folder's name should not come to light minutes into the reading.
      if (spillFolder !== undefined) shelf.useFile(() => undefined);
      return shelf;
    }
    if (spillFolder !== undefined) {
      throw new EigengeneError("invalid-option", caller, "only Node has folders.", [leaveOut("spillFolder")]);
    }
    // A browser opens files only asynchronously, so this cannot wait until the file is needed.
    const file = await openPrivateFile();
    const shelf = new Shelf(caller, file && { ...PRIVATE_PLACE, open: () => file }, spillAfter);
    shelf.file = file;
    return shelf;
  }

  /** Where a file will be needed anyway, reading all from it costs little, and leaves the memory to the later steps. */
  expect(bytes: number): void {
    if (this.hasUsualBudget && bytes > this.budget) this.room = -Infinity;
  }

  /** What is in memory, and all that is put here from now on, goes to another shelf, such as one that outlasts the process. */
  divert(other: Pick<Shelf, "put">): void {
    this.diversion = other;
    for (const [shelved, bytes] of this.held) {
      const moved = other.put(bytes);
      shelved.readInto = (target) => moved.readInto(target);
      this.held.delete(shelved);
    }
  }

  /** Keeps a copy of `bytes`. */
  put(bytes: Uint8Array): Shelved {
    this.requireOpen();
    if (this.diversion) return this.diversion.put(bytes);
    const { length } = bytes;
    if (length <= this.room) {
      const shelved: Shelved = { length, readInto: (target) => target.set(this.heldFor(shelved)) };
      this.held.set(shelved, bytes.slice());
      this.room -= length;
      return shelved;
    }
    const position = this.fileBytes;
    this.transfer("write", bytes, position);
    this.fileBytes += length;
    return { length, readInto: (target) => this.transfer("read", target.subarray(0, length), position) };
  }

  /** Gives up bytes that will not be read again. Those in the file keep their room until it is closed. */
  discard(shelved: Shelved): void {
    if (this.held.delete(shelved)) this.room += shelved.length;
  }

  /** Frees the memory and removes the file. It may be called again. */
  async close(): Promise<void> {
    const { file } = this;
    this.closed = true;
    this.file = undefined;
    this.held.clear();
    await file?.close();
  }

  /** Otherwise a late use would open a second file, which nothing closes. */
  private requireOpen(): void {
    if (!this.closed) return;
    throw new EigengeneError("aborted", this.caller, "the counts have been released. Read the source again.");
  }

  private heldFor(shelved: Shelved): Uint8Array {
    this.requireOpen();
    return this.held.get(shelved) as Uint8Array;
  }

  /** The system may move fewer bytes than it is asked to, as it does just before a disk is full. */
  private transfer(direction: "read" | "write", bytes: Uint8Array, position: number): void {
    this.requireOpen();
    this.useFile((file) => {
      for (let done = 0; done < bytes.length;) {
        const moved = file[direction](bytes.subarray(done), position + done);
        if (!(moved > 0 && moved <= bytes.length - done)) {
          // In private browsing, Chromium does not throw at its quota, but returns a count that cannot be.
          throw Object.assign(new Error("it was cut short"), { code: direction === "write" ? "ENOSPC" : "EIO" });
        }
        done += moved;
      }
    });
  }

  private useFile(action: (file: SpillFile) => void): void {
    const { name, remedies, open } = this.place as SpillPlace;
    try {
      action((this.file ??= open()));
    } catch (cause) {
      const problem = `counts that do not fit in memory go to a temporary file in ${name}, but ${this.explain(cause)}`;
      throw new EigengeneError("file-access", this.caller, `${problem}.`, remedies, { cause });
    }
  }

  private explain(cause: unknown): string {
    const { code, name, message } = cause as NodeJS.ErrnoException;
    const isFull = code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG" || name === "QuotaExceededError";
    if (isFull) return `there is no space left after ${showBytes(this.fileBytes)}`;
    return code === "ENOENT" ? "that does not exist" : `that cannot be used (${message})`;
  }
}

/** Runs `body` with a shelf, and closes it afterwards, also on a throw. */
export async function withShelf<Result>(
  caller: string,
  options: SpillOptions,
  body: (shelf: Shelf) => Promise<Result>,
): Promise<Result> {
  const shelf = await Shelf.open(caller, options);
  try {
    return await body(shelf);
  } finally {
    await shelf.close();
  }
}
