import { readOptions, type Supervision, SUPERVISION_OPTIONS } from "../../core/index.js";
import type { Columns } from "../../io/index.js";
import { needCells, type Session } from "./session.js";

export function columnsMethod(session: Session): (options?: Supervision) => Promise<Columns> {
  return async (options) =>
    session.queue.add("columns", readOptions("columns", options, SUPERVISION_OPTIONS), async (supervision) =>
      structuredClone((await needCells(session, "columns", supervision)).columns()),
    );
}
