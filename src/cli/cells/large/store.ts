// The folder in which a large run keeps its counts and its checkpoints, and through which it speaks with its workers.
// A file there is written once, from start to end, and only read afterwards.
import { closeSync, fsyncSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { EigengeneError, fact, say } from "../../../core/index.js";
import type { Shelved } from "../../../io/index.js";
import { pathIn } from "../folder.js";

/** Where some bytes are. It means the same to every process that has the folder. */
export interface ByteRange {
  file: string;
  position: number;
  length: number;
}

export class StoredBytes implements Shelved {
  readonly length: number;
  readonly place: ByteRange;
  private readonly store: CheckpointStore;

  constructor(store: CheckpointStore, place: ByteRange) {
    this.store = store;
    this.place = place;
    this.length = place.length;
  }

  readInto(target: Uint8Array): void {
    this.store.read(this.place, target);
  }
}

/** A shelf whose bytes outlast the process. */
export interface StoreFile {
  put(bytes: Uint8Array): StoredBytes;
  /** Returns once all that was put is on the disk, where a cut in the power leaves it, and other machines find it. */
  flush(): void;
  close(): void;
}

/** The system moves less than 2 GiB at a time. */
const MOST_BYTES_AT_ONCE = 2 ** 30;

const FULL = ["there is no space left", "free some", "choose another --out"];

/** By the system's code: the reason, and then the remedies. */
const FAILURES: Record<string, string[] | undefined> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  ENOENT: ["a file has gone", "delete that folder to start afresh"],
};

export class CheckpointStore {
  readonly folder: string;
  /** Blocks are read in order, and a study may have more files than a process may keep open. */
  private reading: { file: string; descriptor: number } | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Until it is closed, the file has the name `draft`. */
  create(file: string, draft = file): StoreFile {
    const descriptor = this.guarded(() => openSync(this.pathOf(draft), "wx"));
    let position = 0;
    return {
      put: (bytes) => {
        for (let done = 0; done < bytes.length; done += MOST_BYTES_AT_ONCE) {
          this.guarded(() => writeFileSync(descriptor, bytes.subarray(done, done + MOST_BYTES_AT_ONCE)));
        }
        position += bytes.length;
        return new StoredBytes(this, { file, position: position - bytes.length, length: bytes.length });
      },
      flush: () => this.guarded(() => fsyncSync(descriptor)),
      close: () =>
        this.guarded(() => {
          closeSync(descriptor);
          if (draft !== file) renameSync(this.pathOf(draft), this.pathOf(file));
        }),
    };
  }

  read({ file, position, length }: ByteRange, target: Uint8Array): void {
    this.guarded(() => {
      if (this.reading?.file !== file) {
        this.close();
        this.reading = { file, descriptor: openSync(this.pathOf(file), "r") };
      }
      for (let done = 0; done < length;) {
        const wanted = Math.min(length - done, MOST_BYTES_AT_ONCE);
        const moved = readSync(this.reading.descriptor, target, done, wanted, position + done);
        if (moved === 0) throw new Error(`${file} is cut short`);
        done += moved;
      }
    });
  }

  /** Nothing for a file that is not there. */
  sizeOf(file: string): number | undefined {
    return this.guarded(() => statSync(this.pathOf(file), { throwIfNoEntry: false })?.size);
  }

  remove(file: string): void {
    this.guarded(() => rmSync(this.pathOf(file), { force: true }));
  }

  /** It can be used again afterwards. */
  close(): void {
    if (this.reading) closeSync(this.reading.descriptor);
    this.reading = undefined;
  }

  pathOf(file: string): string {
    return pathIn(this.folder, file);
  }

  /** Gives a failure of the file system the folder's name, and the way out. */
  guarded<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (cause) {
      if (cause instanceof EigengeneError) throw cause;
      const { code, message } = cause as NodeJS.ErrnoException;
      const folder = fact("file", this.folder, JSON.stringify(this.folder));
      const [reason, ...remedies] = FAILURES[code ?? ""] ?? [message, "delete that folder to start afresh"];
      const problem = say`the checkpoints in ${folder} cannot be used: ${reason}.`;
      throw new EigengeneError("file-access", "cells", problem, remedies, { cause });
    }
  }
}
