// What a command may lend an analysis: a folder that outlasts the process, and other machines.
import type { AsyncSteps } from "../core/index.js";
import type { Shelf, StudyRequest } from "../io/index.js";
import type { Executor } from "./passes/pass.js";

export interface Checkpoints {
  /** Says that the run is a large one, and gives the shelf for its counts. It may be called again. */
  begin(): Pick<Shelf, "put">;
  /** The value of the work that has this name: as an earlier run has left it, or else worked out and, in a large run, kept. */
  remember<Value>(name: string, work: () => AsyncSteps<Value>): AsyncSteps<Value>;
}

export interface Workplace extends Pick<StudyRequest, "readElsewhere"> {
  checkpoints?: Checkpoints;
  /** It needs the checkpoints' shelf, from which other machines can read. */
  executor?: Executor;
}
