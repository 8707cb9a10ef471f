// What the methods that ask about groups of cells have in common.
import type { Factor, Supervision } from "../../core/index.js";
import { contextOf } from "../context.js";
import { groupsBy } from "../questions/groups.js";
import type { Context } from "../step.js";
import { needCells, type Session } from "./session.js";

/** The name of the clusters that stand, unless the source has an annotation of that name. */
export const CLUSTERS = "cluster";

/** The study as it stands now. */
export function contextNow({ runner }: Session, caller: string): Context {
  return contextOf(runner.study, caller, true);
}

/** Makes sure of the kept cells, and of the clusters if those are the groups, as they are by default. */
export async function needGroups(
  session: Session,
  caller: string,
  given: string | undefined,
  supervision: Supervision,
): Promise<Factor> {
  const { runner } = session;
  // The numbers that the user has seen are those of the clusters that stand, not of an earlier analysis in the source.
  const standing = given === undefined && runner.study.clusterColumn();
  if (standing) return groupsBy({ ...contextNow(session, caller), column: () => standing }, CLUSTERS);
  const by = given ?? CLUSTERS;
  if (by === CLUSTERS && !Object.hasOwn(runner.study.source.cellData, by)) {
    await runner.need(caller, "cluster", supervision);
  } else {
    // A mistyped name is found out before the filter runs.
    contextNow(session, caller).column(by);
    await needCells(session, caller, supervision);
  }
  return groupsBy(contextNow(session, caller), by);
}
