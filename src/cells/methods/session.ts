import type { Supervision } from "../../core/index.js";
import type { Inputs, SpillOptions } from "../../io/index.js";
import type { CellDataSet } from "../data-set.js";
import type { Queue } from "../queue.js";
import type { StepRunner } from "../runner.js";
import type { Study } from "../study.js";

/** What the methods of one data set share. */
export interface Session {
  runner: StepRunner;
  /** A method does its work in here, so that it runs in its turn and stops when the data set is closed. */
  queue: Queue;
  /** The files that were read, which may not be overwritten. */
  read: Inputs;
  /** Where large things wait. */
  spilling: SpillOptions;
  /** Another data set on the same counts, which stay until both are closed. */
  share(study: Study): CellDataSet;
}

/** By data set, for a method that is given another one, and for the commands. */
export const SESSIONS = new WeakMap<object, Session>();

/** For a data set that `openCells` is known to have made. */
export function sessionOf(dataSet: object): Session {
  return SESSIONS.get(dataSet) as Session;
}

/** Makes sure of the kept cells. A source with its own map has been filtered by its author. */
export async function needCells({ runner }: Session, caller: string, supervision: Supervision): Promise<Study> {
  if (!runner.study.isFinished) await runner.need(caller, "filter", supervision);
  return runner.study;
}
