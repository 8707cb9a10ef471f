// Keeps two runs from using one folder of checkpoints. A claim is an empty staging folder there, whose name tells its process.
import { readdirSync, utimesSync } from "node:fs";
import { basename } from "node:path";
import { createStaging, removeAbandoned, removeStaging, STAGING_NAME } from "../../../io/index.js";

/** A process of another machine cannot be looked up. It shows that it lives by touching its claim. */
const MILLISECONDS_BETWEEN_TOUCHES = 10_000;

/** Long enough for work that never pauses, and short enough for a batch job that is started again on another machine. */
const MILLISECONDS_UNTIL_LAPSED = 120_000;

export class Claim {
  readonly name: string;
  private readonly path: string;
  private readonly timer: NodeJS.Timeout;

  constructor(folder: string) {
    this.path = createStaging(folder);
    this.name = basename(this.path);
    this.timer = setInterval(() => this.touch(), MILLISECONDS_BETWEEN_TOUCHES).unref();
  }

  release(): void {
    clearInterval(this.timer);
    removeStaging(this.path);
  }

  private touch(): void {
    try {
      utimesSync(this.path, new Date(), new Date());
    } catch {
      // If the folder has gone, the next use of a checkpoint says so.
    }
  }
}

/** Whether a live run has claimed the folder, other than by the `own` claim. It removes the claims of dead ones. */
export function isClaimed(folder: string, own?: Claim): boolean {
  removeAbandoned(folder, MILLISECONDS_UNTIL_LAPSED);
  return readdirSync(folder).some((name) => STAGING_NAME.test(name) && name !== own?.name);
}
