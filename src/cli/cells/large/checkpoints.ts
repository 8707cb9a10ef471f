// What a large run has finished, kept in a folder inside --out, so that the same command goes on where it was killed.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { version } from "#generated/version";
import type { Checkpoints } from "../../../cells/index.js";
import { type AsyncSteps, EigengeneError, fact, say } from "../../../core/index.js";
import { pathIn } from "../folder.js";
import { Claim, isClaimed } from "./claim.js";
import { Parcels } from "./parcels.js";
import { CheckpointStore, type StoreFile } from "./store.js";

export const CHECKPOINTS_NAME = "eigengene-checkpoints";

/** Says which run the folder is of. */
const KEY_NAME = "run.sha256";

const STEP_ENDING = ".step";
export const COUNTS_ENDING = ".counts";

/** Any other file in the folder is somebody else's. */
const OWN_NAME = /\.(step|counts|pieces|task|done|draft)$/;

/** The same for two runs only if they would give the same results. Nothing tells whether what an address gives has changed. */
export function keyOfRun(inputs: (string | URL)[], options: object): string {
  const files = inputs.map((place) => {
    if (place instanceof URL) return randomUUID();
    const stats = statSync(place, { bigint: true, throwIfNoEntry: false });
    return [place, stats?.size, stats?.mtimeNs, stats?.ctimeNs].map(String);
  });
  const stated = Object.entries(options).toSorted(([a], [b]) => (a < b ? -1 : 1));
  return createHash("sha256").update(JSON.stringify({ version, files, stated })).digest("hex");
}

export class CheckpointFolder implements Checkpoints {
  readonly store: CheckpointStore;
  /** Whether an earlier run with this key had finished a step. */
  readonly isResumed: boolean;
  private readonly key: string;
  private readonly parcels: Parcels;
  private counts: StoreFile | undefined;
  private claim: Claim | undefined;

  /** Another run's checkpoints stay until this one needs the folder or has succeeded, since it may yet be refused. */
  constructor(out: string, key: string) {
    this.key = key;
    this.store = new CheckpointStore(pathIn(out, CHECKPOINTS_NAME));
    this.parcels = new Parcels(this.store);
    this.requireFree();
    const names = this.names();
    if (names.length > 0 && !names.includes(KEY_NAME)) {
      throw this.refusal("is where a run keeps its checkpoints, but it holds other files.", "move it");
    }
    this.isResumed =
      names.some((name) => name.endsWith(STEP_ENDING)) && readFileSync(this.store.pathOf(KEY_NAME), "utf8") === key;
    if (this.isResumed) this.begin();
  }

  get isInUse(): boolean {
    return this.counts !== undefined;
  }

  /** Whether this run has left anything that a later one could go on from. */
  get hasSteps(): boolean {
    return this.isInUse && this.names().some((name) => name.endsWith(STEP_ENDING));
  }

  begin(): StoreFile {
    if (this.counts) return this.counts;
    this.store.guarded(() => {
      mkdirSync(this.store.folder, { recursive: true });
      this.claim ??= new Claim(this.store.folder);
    });
    // Asked after the claim, so that of two runs that start together at most one goes on.
    this.requireFree();
    const lasts = (name: string): boolean => name.endsWith(STEP_ENDING) || name.endsWith(COUNTS_ENDING);
    this.removeFiles((name) => !this.isResumed || !lasts(name));
    if (!this.isResumed) this.store.guarded(() => writeFileSync(this.store.pathOf(KEY_NAME), this.key));
    return (this.counts = this.store.create(randomUUID() + COUNTS_ENDING));
  }

  async *remember<Value>(name: string, work: () => AsyncSteps<Value>): AsyncSteps<Value> {
    const file = name + STEP_ENDING;
    if (this.isResumed && this.store.sizeOf(file)) return this.parcels.read(file) as Value;
    const value = yield* work();
    if (!this.counts) return value;
    this.counts.flush();
    this.parcels.write(file, value, true);
    return value;
  }

  /** Leaves the folder for a later run, if that could go on from it. */
  close(): void {
    if (this.isInUse && !this.hasSteps) this.remove();
    else this.release();
  }

  /** It leaves alone those of a run that has started since this one, which needed none. */
  remove(): void {
    this.release();
    if (this.isOthers()) return;
    this.removeFiles(() => true);
    if (this.names().join() === KEY_NAME) this.store.guarded(() => rmSync(this.store.folder, { recursive: true }));
  }

  private release(): void {
    this.counts?.close();
    this.counts = undefined;
    this.store.close();
    this.claim?.release();
    this.claim = undefined;
  }

  private isOthers(): boolean {
    const { folder } = this.store;
    return existsSync(folder) && this.store.guarded(() => isClaimed(folder, this.claim));
  }

  private requireFree(): void {
    if (!this.isOthers()) return;
    this.release();
    const problem = "is in use by another run. One that was killed on another machine holds it for two more minutes.";
    throw this.refusal(problem, "wait for that");
  }

  private refusal(problem: string, remedy: string): EigengeneError {
    const folder = fact("file", this.store.folder, JSON.stringify(this.store.folder));
    return new EigengeneError("file-access", "cells", say`${folder} ${problem}`, [remedy, "choose another --out"]);
  }

  /** The file of the key stays, but is emptied first: if this is cut short, the folder is still known, and is of no run. */
  private removeFiles(isChosen: (name: string) => boolean): void {
    const names = this.names().filter((name) => OWN_NAME.test(name) && isChosen(name));
    if (names.some((name) => name.endsWith(STEP_ENDING))) {
      this.store.guarded(() => writeFileSync(this.store.pathOf(KEY_NAME), ""));
    }
    for (const name of names) this.store.remove(name);
  }

  private names(): string[] {
    return existsSync(this.store.folder) ? this.store.guarded(() => readdirSync(this.store.folder)) : [];
  }
}
